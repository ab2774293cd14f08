import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { prepare } from "../../src/index.ts";
import { kaldiFolder, snapshot, speakers } from "../pipeline/support.ts";
import { CLI } from "../support/command.ts";
import { folderWith } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";

/** Every third clip needs converting, and one is no audio at all. */
export function mixedRows(count: number, seconds: number, first = 0) {
  const rows = speakers(count / 2, 2, first).map((row, index) => ({
    ...row,
    bytes: voiceWav(seconds, { seed: 2 * first + index, rate: index % 3 === 0 ? 8000 : 16000 }),
  }));
  return [...rows, { id: "s99-bad", speaker: "s99", bytes: Buffer.from("not audio") }];
}

/** A job with copies, statistics, feature archives and shards. */
export function mixedJob(source = kaldiFolder(mixedRows(16, 4)), out = join(folderWith(), "out")) {
  const options = { sources: [source], out, to: "kaldi,wenet,webdataset", features: "fbank" as const, shardSize: 5 };
  const args = [source, "--out", out, "--to", options.to, "--features", "fbank", "--shard-size", "5"];
  return { source, out, options, args };
}

/** The files of an undisturbed run, which is then removed. */
export async function cleanRun({ options, out }: ReturnType<typeof mixedJob>) {
  await prepare(options);
  const files = snapshot(out);
  rmSync(out, { recursive: true });
  return files;
}

/** Starts the command. `ended` gives its status or signal, and what it printed. */
export function start(args: string[], env = process.env, cwd?: string) {
  const child = spawn(process.execPath, [CLI, ...args], { env, cwd });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (chunk) => {
      printed[name] += chunk;
    });
  }
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, ...printed }));
  return { child, printed, ended };
}

/** An environment in which the calls that match `only` go wrong from the `at`th on; see faults.cjs. */
export function withFault(settings: { fault?: string; at?: number; only?: string }, env = process.env) {
  const counter = join(folderWith({ counter: "" }), "counter");
  const preload = JSON.stringify(fileURLToPath(new URL("faults.cjs", import.meta.url)));
  const SPEECHPREP_FAULT = JSON.stringify({ counter, at: 1, ...settings });
  return { counter, env: { ...env, NODE_OPTIONS: `--require ${preload}`, SPEECHPREP_FAULT } };
}

/** Runs `prepare`, and gives the amount of work that each stage had left to do. */
export async function workDone(options: Parameters<typeof prepare>[0]) {
  const work = { decoded: 0, packed: 0 };
  const kinds = { "Decoding audio": "decoded", "Packing audio": "packed" };
  const onProgress = ({ stage, done, total }) => {
    if (done === 0 && kinds[stage]) work[kinds[stage]] += total;
  };
  await prepare({ ...options, onProgress });
  return work;
}
