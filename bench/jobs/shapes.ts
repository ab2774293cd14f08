import { join } from "node:path";
import { run } from "../../conformance/support/peers.ts";
import { fbankPeers } from "../support/feature-peers.ts";
import { type Clip, type Corpus, corpus, FLAC, input, librispeechClips, repeated } from "../support/inputs.ts";
import { type Job, OUT, ours, prepareSide } from "../support/job.ts";

const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

function shortClips(): Clip[] {
  const clips = librispeechClips({ extension: "wav", effects: ["trim", "0.5", "1"] });
  return repeated(clips, { files: 200_000 }).map((clip) => ({ ...clip, text: clip.text.split(" ", 3).join(" ") }));
}

function tenHourFiles(count: number): Clip[] {
  const folder = input("ten-hours", (made) => {
    const paths = librispeechClips(FLAC).map(({ path }) => path);
    run("sox", [...paths, join(made, "long.flac"), "repeat", "18", "trim", "0", "36000"]);
  });
  return Array.from({ length: count }, () => ({
    path: join(folder, "long.flac"),
    text: "A LONG TALK",
    seconds: 36_000,
  }));
}

function shape(name: string, title: string, target: string, build: () => Corpus, slow?: true): Job {
  return {
    name,
    title: `${title} to \`wenet\`, with statistics`,
    target,
    slow,
    sides() {
      // Kaldi would hold a whole recording and its features in memory.
      const peers = fbankPeers(build()).filter((side) => side.name !== "Kaldi" || !name.startsWith("long"));
      return [prepareSide(build().root, "wenet"), ...peers];
    },
  };
}

const hundredFiles = (): Corpus => corpus("100", () => repeated(librispeechClips(FLAC), { files: 100 }));

const oneLongFile = (): Corpus => corpus("long-1", () => tenHourFiles(1));

export const jobs: Job[] = [
  shape("small", "100 FLAC files", "2x, 1 s", hundredFiles),
  shape("clips", "200,000 one-second WAV files", "2x", () => corpus("clips", shortClips), true),
  shape("long", "Three ten-hour FLAC files", "2x", () => corpus("long-3", () => tenHourFiles(3)), true),
  shape("long-one", "One ten-hour FLAC file", "2x, 600 MB", oneLongFile, true),
  {
    name: "long-features",
    title: "One ten-hour FLAC file to an 80-bin fbank archive",
    target: "600 MB",
    slow: true,
    sides: () => [prepareSide(oneLongFile().root, "kaldi", "--features", "fbank", "--num-mel-bins", "80")],
  },
  {
    name: "small-library",
    title: "The 100 files through the library",
    target: "1 s",
    sides() {
      const options = JSON.stringify({ sources: [hundredFiles().root], to: ["wenet"], out: OUT });
      const program = `import { prepare } from ${JSON.stringify(LIBRARY)}; await prepare(${options});`;
      return [{ name: "speechprep", processes: [[process.execPath, "--input-type=module", "--eval", program]] }];
    },
  },
  { name: "help", title: "`speechprep prepare --help`", target: "0.15 s", sides: () => [ours("prepare", "--help")] },
];
