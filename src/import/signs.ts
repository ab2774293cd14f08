// How each built-in kind of source is recognised, without loading its reader.
import { childPath } from "../storage/paths.ts";
import { AUDIO_EXTENSION } from "./file-names.ts";
import type { Source } from "./importer.ts";
import { entriesOf, entryPath, headLines } from "./source.ts";

const LIST_LINE = new RegExp(`^(?![{[])[^\\t|]*?${AUDIO_EXTENSION}"? *(\\s|$)`, "i");

export const CHAPTER_TRANSCRIPT = /^(\d+)[-_](\d+)\.trans\.(txt|tsv)$/i;

export function kaldi(source: Source): boolean {
  return entryPath(source, "wav.scp", "file") !== undefined;
}

async function holdsChapters(folder: Pick<Source, "path" | "entries">, depth: number): Promise<boolean> {
  if (folder.entries.some(({ name }) => CHAPTER_TRANSCRIPT.test(name))) return true;
  const numbered = folder.entries.filter(({ name, kind }) => kind === "folder" && /^\d+$/.test(name));
  for (const { name } of depth > 0 ? numbered.slice(0, 3) : []) {
    const path = childPath(folder.path, name);
    if (await holdsChapters({ path, entries: await entriesOf(path).catch(() => []) }, depth - 1)) return true;
  }
  return false;
}

/** A subset, reader or chapter. The root is found as a folder of subsets. */
export function librispeech(source: Source): Promise<boolean> {
  return holdsChapters(source, 2);
}

export function list(source: Source): boolean {
  const lines = headLines(source);
  const listed = lines.filter((line) => LIST_LINE.test(line));
  return listed.length * 2 >= lines.length && listed.some((line) => /\s\S/.test(line.trim()));
}
