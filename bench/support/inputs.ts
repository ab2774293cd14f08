import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run, sample } from "../../conformance/support/peers.ts";
import { readLines } from "../../test/support/command.ts";
import { BENCH_FOLDER, CORES, remove } from "./job.ts";

/** Builds an input folder once, and returns its path. */
export function input(name: string, build: (folder: string) => void): string {
  const folder = join(BENCH_FOLDER, name);
  const done = `${folder}.done`;
  if (!existsSync(done)) {
    remove(folder);
    mkdirSync(folder, { recursive: true });
    build(folder);
    writeFileSync(done, "");
  }
  return folder;
}

export interface Clip {
  readonly path: string;
  readonly text: string;
  readonly seconds: number;
}

export interface Encoding {
  readonly extension: string;
  /** sox's options for the output, and its effects. */
  readonly format?: readonly string[];
  readonly effects?: readonly string[];
}

export const FLAC: Encoding = { extension: "flac" };
export const WAV: Encoding = { extension: "wav" };

/** The LibriSpeech samples in one encoding. */
export function librispeechClips({ extension, format = [], effects = [] }: Encoding): Clip[] {
  const folder = input(["clips", extension, ...format, ...effects].join("_"), (made) => {
    const root = sample("librispeech", "LibriSpeech");
    const transcripts = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".trans.txt"),
    );
    const clips = transcripts.sort().flatMap((name) =>
      readLines(join(root, name)).map((line) => {
        const [id = "", ...words] = line.split(" ");
        const [source, path] = [join(root, dirname(name), `${id}.flac`), join(made, `${id}.${extension}`)];
        if (extension === "flac" && format.length + effects.length === 0) copyFileSync(source, path);
        else run("sox", ["-R", "-G", source, ...format, path, ...effects]);
        return { path, text: words.join(" "), seconds: Number(run("soxi", ["-D", path])) };
      }),
    );
    writeFileSync(join(made, "clips.json"), JSON.stringify(clips));
  });
  return JSON.parse(readFileSync(join(folder, "clips.json"), "utf8"));
}

/** The clips in turn, again and again, up to a number of files or hours. */
export function repeated(
  clips: readonly Clip[],
  { files = Number.POSITIVE_INFINITY, hours = Number.POSITIVE_INFINITY },
): Clip[] {
  const chosen: Clip[] = [];
  for (let seconds = 0; chosen.length < files && seconds < 3600 * hours; ) {
    const clip = clips[chosen.length % clips.length] as Clip;
    chosen.push(clip);
    seconds += clip.seconds;
  }
  return chosen;
}

const CHAPTER_LENGTH = 50;

/** Links clips into a LibriSpeech tree with the one subset `train-clean-100`, and returns their ids and paths. */
export function writeLibrispeech(root: string, clips: readonly Clip[]): [id: string, path: string][] {
  const written: [string, string][] = [];
  const speakers = new Set<string>();
  for (let first = 0; first < clips.length; first += CHAPTER_LENGTH) {
    const chapter = first / CHAPTER_LENGTH;
    const reader = 1000 + Math.floor(chapter / 2);
    const folder = join(root, "train-clean-100", String(reader), String(chapter));
    mkdirSync(folder, { recursive: true });
    const lines = clips.slice(first, first + CHAPTER_LENGTH).map(({ path, text }, index) => {
      const id = `${reader}-${chapter}-${String(index).padStart(4, "0")}`;
      const link = join(folder, basename(path).replace(/^[^.]+/, id));
      if (!existsSync(link)) linkSync(path, link);
      written.push([id, link]);
      return `${id} ${text}\n`;
    });
    writeFileSync(join(folder, `${reader}-${chapter}.trans.txt`), lines.join(""));
    speakers.add(`${reader} | F | train-clean-100 | 25.00 | Reader\n`);
  }
  writeFileSync(join(root, "SPEAKERS.TXT"), [...speakers].join(""));
  return written;
}

export interface Corpus {
  /** The LibriSpeech tree, which is what speechprep gets. */
  readonly root: string;
  /** Peers get their work ready-made: a `wav.scp` for each core. */
  share(index: number): string;
}

export function corpus(name: string, clips: () => readonly Clip[]): Corpus {
  const folder = input(`${name}-${CORES}`, (made) => {
    const lines = writeLibrispeech(join(made, "LibriSpeech"), clips()).map(([id, path]) => `${id} ${path}\n`);
    for (let share = 0; share < CORES; share++) {
      writeFileSync(join(made, `${share}.scp`), lines.filter((_, index) => index % CORES === share).join(""));
    }
  });
  return { root: join(folder, "LibriSpeech"), share: (index) => join(folder, `${index}.scp`) };
}

export function hoursOf(hours: number, encoding: Encoding): Corpus {
  const name = [`${hours}h`, encoding.extension, ...(encoding.format ?? [])].join("_");
  return corpus(name, () => repeated(librispeechClips(encoding), { hours }));
}
