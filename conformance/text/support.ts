import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readLines } from "../../test/support/command.ts";
import { folderWith } from "../../test/support/folders.ts";
import { librispeech } from "../support/librispeech.ts";
import { python, sample } from "../support/peers.ts";

export function here(name: string) {
  return fileURLToPath(new URL(name, import.meta.url));
}

export function peer(job: string, lines: string[], argument: string) {
  return python(here("peers.py"), [job, join(folderWith({ lines: lines.join("\n") }), "lines"), argument]);
}

function filesIn(folder: string, ending: string) {
  const names = readdirSync(sample(folder), { recursive: true }).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => sample(folder, name));
}

const withoutId = (line: string) => line.replace(/^\S+\s+/, "").trim();

export function englishTranscripts() {
  return librispeech().map(({ text }) => text);
}

export function mandarinTranscripts() {
  const thchs = filesIn("thchs30", ".trn").map((path) => readLines(path)[0] ?? "");
  return [
    ...readLines(sample("kaldi/aishell_sample/text")).map(withoutId),
    ...thchs.filter((line) => /\p{sc=Han}/u.test(line)),
  ];
}
