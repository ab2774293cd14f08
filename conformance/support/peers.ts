import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

/** Where `conformance/setup.sh` installs the peers. */
export const PEERS = process.env.SPEECHPREP_PEERS ?? join(homedir(), ".cache", "speechprep");

/** A path in the folder of real recordings. A check without its reference fails; it does not skip. */
export function sample(...parts: string[]) {
  const folder = process.env.SPEECHPREP_SAMPLES;
  if (!folder) throw new Error("Set SPEECHPREP_SAMPLES to the folder of real recordings; see docs/testing.md.");
  const path = resolve(folder, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; see docs/testing.md.`);
  return path;
}

/** The environment with Kaldi's programs on the path, after the system's own `flac` and `sox`. */
export const peerEnvironment = {
  ...process.env,
  PATH: [process.env.PATH, join(PEERS, "kaldi", "bin")].join(delimiter),
  LC_ALL: "C.UTF-8",
};

/** Runs a peer and returns its output. A failure throws, with the peer's error output. */
export function run(program: string, args: string[], options: { input?: string | Uint8Array; cwd?: string } = {}) {
  return execFileSync(program, args, { env: peerEnvironment, maxBuffer: 1 << 30, stdio: "pipe", ...options });
}

export function pythonProgram(environment = "python") {
  return join(PEERS, environment, "bin", "python");
}

/** Runs a Python driver, and parses the JSON on the last line that it prints. */
export function python(script: string, args: string[], environment = "python") {
  return JSON.parse(
    run(pythonProgram(environment), [script, ...args])
      .toString()
      .trimEnd()
      .split("\n")
      .at(-1) ?? "",
  );
}
