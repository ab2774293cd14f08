import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the built command. */
export function speechprep(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

export function readLines(path: string) {
  return readFileSync(path, "utf8").split("\n").slice(0, -1);
}

export function readJsonLines(path: string) {
  return readLines(path).map((line) => JSON.parse(line));
}

export function readJson(path: string) {
  return JSON.parse(readFileSync(path, "utf8"));
}
