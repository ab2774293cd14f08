import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { random, voiceWav } from "../../test/support/signals.ts";
import { input, librispeechClips, WAV } from "../support/inputs.ts";
import { type Job, OUT, peerScript, prepareSide } from "../support/job.ts";

const SEGMENTS = 1_000_000;
const PER_RECORDING = 100;
const PER_SPEAKER = 500;
const SECONDS = 3;
const WORDS = 12;

function writeShuffled(path: string, count: number, seed: number, lineOf: (index: number) => string): void {
  const next = random(seed);
  const lines = Array.from({ length: count }, (_, index) => ({ line: `${lineOf(index)}\n`, place: next() }));
  lines.sort((left, right) => left.place - right.place);
  writeFileSync(path, lines.map(({ line }) => line).join(""));
}

function shuffledDirectory(folder: string): void {
  const words = librispeechClips(WAV).flatMap(({ text }) => text.split(" "));
  const padded = (prefix: string, number: number): string => prefix + String(Math.floor(number)).padStart(7, "0");
  const speaker = (index: number): string => padded("s", index / PER_SPEAKER);
  const recording = (index: number): string => padded("r", index / PER_RECORDING);
  const id = (index: number): string => `${speaker(index)}-${padded("u", index)}`;
  const [train, audio] = [join(folder, "train"), join(folder, "audio")];
  for (const made of [train, audio]) mkdirSync(made);
  writeFileSync(join(folder, "long.wav"), voiceWav(PER_RECORDING * SECONDS));

  const recordings = SEGMENTS / PER_RECORDING;
  writeShuffled(join(train, "wav.scp"), recordings, 1, (index) => {
    const path = join(audio, `${padded("r", index)}.wav`);
    linkSync(join(folder, "long.wav"), path);
    return `${padded("r", index)} ${path}`;
  });
  writeShuffled(join(train, "reco2dur"), recordings, 2, (index) => `${padded("r", index)} ${PER_RECORDING * SECONDS}`);
  writeShuffled(join(train, "utt2spk"), SEGMENTS, 3, (index) => `${id(index)} ${speaker(index)}`);
  writeShuffled(join(train, "segments"), SEGMENTS, 4, (index) => {
    const start = (index % PER_RECORDING) * SECONDS;
    return `${id(index)} ${recording(index)} ${start.toFixed(2)} ${(start + SECONDS - 0.25).toFixed(2)}`;
  });
  writeShuffled(join(train, "text"), SEGMENTS, 5, (index) => {
    const first = (index * WORDS) % (words.length - WORDS);
    return `${id(index)} ${words.slice(first, first + WORDS).join(" ")}`;
  });
}

export const jobs: Job[] = [
  {
    name: "kaldi-million",
    title: "a shuffled Kaldi directory of 1,000,000 segments to `kaldi`, `--headers-only`",
    target: "4x",
    slow: true,
    sides() {
      const train = join(input("kaldi-million", shuffledDirectory), "train");
      return [
        prepareSide(train, "kaldi", "--headers-only"),
        { name: "Lhotse", processes: [[...peerScript("lhotse_import.py"), "kaldi", train, OUT, "1"]] },
      ];
    },
  },
];
