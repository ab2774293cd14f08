import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { prepare } from "../../src/index.ts";
import { readJsonLines } from "../support/command.ts";
import { folderWith, writeFiles } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";

export interface Row {
  id: string;
  speaker?: string;
  text?: string;
  seconds?: number;
  /** Rows with one seed have the same audio. */
  seed?: number;
  bytes?: Uint8Array;
}

function seedOf(id: string) {
  return createHash("md5").update(id).digest().readUInt16LE();
}

/** Writes a Kaldi directory with its audio. */
export function kaldiFolder(rows: Row[], folder = folderWith()) {
  const lines = (value: (row: Row) => string) => rows.map((row) => `${row.id} ${value(row)}\n`).join("");
  const audio = rows.map(({ id, seconds = 0.25, seed = seedOf(id), bytes }) => [
    `${id}.wav`,
    bytes ?? voiceWav(seconds, { seed }),
  ]);
  return writeFiles(folder, {
    ...Object.fromEntries(audio),
    "wav.scp": lines(({ id }) => join(folder, `${id}.wav`)),
    text: lines(({ id, text = `words of ${id}` }) => text),
    ...(rows.some(({ speaker }) => speaker) && { utt2spk: lines(({ speaker }) => speaker) }),
  });
}

export function speakers(count: number, each: number, first = 0): Row[] {
  return Array.from({ length: count * each }, (_, index) => {
    const speaker = `s${String(first + Math.floor(index / each)).padStart(2, "0")}`;
    return { id: `${speaker}-${index % each}`, speaker };
  });
}

export async function parquetRows(path: string) {
  const instance = await DuckDBInstance.create();
  const reader = await (await instance.connect()).runAndReadAll("FROM read_parquet($1)", [path]);
  instance.closeSync();
  const plain = (value) => (typeof value === "bigint" ? Number(value) : value);
  return reader
    .getRowObjectsJS()
    .map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, plain(value)])));
}

/** Prepares for `kaldi`, unless the options say otherwise, and reads the outputs back. */
export async function prepared(sources: string | string[], options = {}) {
  const summary = await prepare({ sources: [sources].flat(), to: ["kaldi"], out: folderWith(), jobs: 1, ...options });
  const rows = await parquetRows(join(summary.out, "corpus.parquet"));
  const rejections = readJsonLines(join(summary.out, "rejected.jsonl"));
  return {
    summary,
    out: summary.out,
    rows,
    rejections,
    byId: Object.fromEntries(rows.map((row) => [row.id, row])),
    codes: Object.fromEntries(rejections.map(({ id, code }) => [id, code])),
  };
}

/** A hash of each file in a folder, apart from the working state. */
export function snapshot(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => !name.startsWith(".speechprep") && statSync(join(folder, name)).isFile(),
  );
  const hash = (name: string) =>
    createHash("md5")
      .update(readFileSync(join(folder, name)))
      .digest("hex");
  return Object.fromEntries(names.sort().map((name) => [name.replaceAll(sep, "/"), hash(name)]));
}

/** The samples of a plain 16-bit WAV file, interleaved. */
export function wavSamples(path: string) {
  const bytes = readFileSync(path);
  const data = bytes.subarray(bytes.indexOf("data") + 8);
  return Int16Array.from({ length: data.length / 2 }, (_, index) => data.readInt16LE(2 * index));
}
