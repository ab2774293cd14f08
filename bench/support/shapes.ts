import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../conformance/support/peers.ts";
import { type Clip, type Corpus, corpus, FLAC, input, librispeechClips, repeated } from "./inputs.ts";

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

export const hundredFiles = (): Corpus => corpus("100", () => repeated(librispeechClips(FLAC), { files: 100 }));
export const oneSecondClips = (): Corpus => corpus("clips", shortClips);
export const oneLongFile = (): Corpus => corpus("long-1", () => tenHourFiles(1));
export const threeLongFiles = (): Corpus => corpus("long-3", () => tenHourFiles(3));

/** A table that cuts one ten-hour file into ten-second utterances. */
export function segmentedLongFile(): string {
  const folder = input("long-segments", (made) => {
    const path = tenHourFiles(1)[0]?.path;
    const rows = Array.from({ length: 3600 }, (_, index) => `${path},${10 * index},${10 * index + 10},A FEW WORDS\n`);
    writeFileSync(join(made, "train.csv"), `audio,start,end,text\n${rows.join("")}`);
  });
  return join(folder, "train.csv");
}
