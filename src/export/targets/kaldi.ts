import { KALDI_LABELS, writeDataDirectories } from "../kaldi/data-directory.ts";
import { shorterThan } from "../limits.ts";
import { ONE_WORD } from "../names.ts";
import { command } from "../readme.ts";
import type { Target } from "../target.ts";

/** SQL for the value in `wav.scp`. Kaldi hands a value that ends in a bar to the shell. */
function wavEntry(path: string): string {
  const word = String.raw`if(regexp_matches(${path}, '^[\w@%+=:,./-]+$'), ${path},
    '''' || replace(${path}, '''', '''\''''') || '''')`;
  return String.raw`CASE WHEN format = 'flac16' THEN 'flac -c -d -s ' || ${word} || ' |'
    WHEN regexp_matches(${path}, '\pZ|(:\d+|[|\]])$') THEN 'cat ' || ${word} || ' |' ELSE ${path} END`;
}

export const kaldi: Target = {
  needs: () => ({
    audio: { rate: 16000, formats: ["wav16", "flac16"], segments: true, unusablePath: String.raw`\p{Cc}` },
  }),
  ids: ONE_WORD,
  speakers: ONE_WORD,
  labels: KALDI_LABELS,
  limits: () => [shorterThan(0.1, "extract-segments --min-segment-length", "NOT whole AND duration < 0.1")],
  async write(output) {
    await writeDataDirectories(output, { audio: wavEntry(output.audioPath()), values: {} });
    output.readme(
      "Data for Kaldi",
      command("utils/validate_data_dir.sh --no-feats", ["", output.path(output.split("train").name)]),
    );
  },
};
