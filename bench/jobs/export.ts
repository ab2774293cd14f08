import { hoursOf, WAV } from "../support/inputs.ts";
import { type Job, OUT, onEachCore, peerScript, prepareSide } from "../support/job.ts";

/** WAV goes in and comes out, which spares the peers any encoding. */
function shards(target: string, title: string, peer: string, ...options: string[]): Job {
  return {
    name: target,
    title: `10 h of WAV to ${title}`,
    target: "2x",
    sides() {
      const { root, share } = hoursOf(10, WAV);
      return [
        prepareSide(root, target, ...options),
        onEachCore(peer, (index) => [...peerScript("write_shards.py"), target, share(index), `${OUT}/${index}`]),
      ];
    },
  };
}

export const jobs: Job[] = [
  shards("webdataset", "WebDataset shards", "Lhotse"),
  shards("lhotse-shar", "Lhotse Shar", "Lhotse"),
  // `datasets` copies the files without decoding them.
  shards("hf", "Parquet, `--headers-only`", "datasets", "--headers-only"),
];
