import { UsageError } from "../base/errors.ts";
import type { ExportSettings, TargetNeeds } from "./export-run.ts";
import type { Target } from "./target.ts";

export interface NamedTarget extends Target {
  /** What `--to` takes, and the name of the target's folder. */
  readonly name: string;
  readonly description: string;
}

type Entry = readonly [description: string, load: () => Promise<Target>];

const targets = new Map<string, Entry>(
  Object.entries({
    kaldi: ["Kaldi data directories", async () => (await import("./targets/kaldi.ts")).kaldi],
    funasr: ["FunASR lists, shapes, tokens and am.mvn", async () => (await import("./targets/funasr.ts")).funasr],
    deepspeech: [
      "PaddlePaddle-DeepSpeech manifests, vocabulary and mean_std.npz",
      async () => (await import("./targets/deepspeech.ts")).deepspeech,
    ],
    wenet: ["WeNet raw lists, units and global_cmvn", async () => (await import("./targets/wenet.ts")).wenet],
  }),
);

/** Adds a target that `to` can then name. */
export function registerTarget(target: NamedTarget): void {
  const { name, description } = target;
  if (!/^[a-z][a-z\d-]*$/.test(name)) {
    throw new UsageError(`"${name}" cannot name a target.`, "Use small letters, digits and dashes, a letter first.");
  }
  if (targets.has(name) || name === "audio") throw new UsageError(`The name ${name} is taken.`, "Choose another.");
  targets.set(name, [description, async () => target]);
}

export function listTargets(): { name: string; description: string }[] {
  return [...targets].map(([name, [description]]) => ({ name, description }));
}

export async function loadTarget(name: string): Promise<Target> {
  const entry = targets.get(name);
  if (entry) return entry[1]();
  throw new UsageError(`There is no target named "${name}".`, `Choose from ${[...targets.keys()].join(", ")}.`);
}

export async function targetNeeds(name: string, settings: ExportSettings): Promise<TargetNeeds> {
  return { ...(await loadTarget(name)).needs(settings), name };
}
