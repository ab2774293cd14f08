import * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { audioOptions } from "./audio-options.ts";
import { checkLabelOptions, labelOptions } from "./label-options.ts";
import { jobOptions, runOptions } from "./run-options.ts";
import { selectionOptions } from "./selection-options.ts";
import { sourceOptions } from "./source-options.ts";
import { targetOptions } from "./target-options.ts";
import { textOptions } from "./text-options.ts";

/** Every option, under its heading in `--help`. */
export const optionGroups = {
  Job: jobOptions,
  Sources: sourceOptions,
  Audio: audioOptions,
  Text: textOptions,
  "Labels and long recordings": labelOptions,
  "Splits and selection": selectionOptions,
  Targets: targetOptions,
  Running: runOptions,
};

const settingsSchema = z.strictObject({
  ...jobOptions,
  ...sourceOptions,
  ...audioOptions,
  ...textOptions,
  ...labelOptions,
  ...selectionOptions,
  ...targetOptions,
  ...runOptions,
});

/** Options as users give them: the command's flags in camel case. */
export type Options = z.input<typeof settingsSchema>;

/** Options once checked, with their defaults filled in. */
export type Settings = z.output<typeof settingsSchema>;

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

const HELP_HINT = "`speechprep prepare --help` lists the options.";

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) return `Unknown option: ${issue.keys.join(", ")}`;
  const [key = "", ...rest] = issue.path.map(String);
  if (key === "sources") return "No source is given: name at least one folder or file to read";
  const place = [flagName(key), ...rest.filter((part) => !/^\d+$/.test(part))].join(" ");
  return `${place}: ${issue.message}`;
}

function checkCombinations(settings: Settings): void {
  const { minDuration = 0, maxDuration = Number.POSITIVE_INFINITY } = settings;
  if (minDuration > maxDuration) throw new UsageError("--min-duration is above --max-duration.", "Swap the two.");
  if (settings.features && settings.to.length > 0 && !settings.to.includes("kaldi")) {
    throw new UsageError("Only the kaldi target stores --features.", "Add kaldi to --to.");
  }
  if (settings.executor === undefined && (settings.sbatch || settings.sbatchMerge)) {
    throw new UsageError("--sbatch and --sbatch-merge are for a run on Slurm.", "Add --executor slurm.");
  }
  if (!settings.headersOnly) return;
  const decoding = (["speed", "loudness", "trimSilence", "features"] as const).find((key) => settings[key]);
  if (decoding) {
    throw new UsageError(`${flagName(decoding)} needs the audio to be decoded.`, "Leave out --headers-only.");
  }
}

export function parseSettings(options: unknown): Settings {
  const parsed = settingsSchema.safeParse(options);
  if (!parsed.success) throw new UsageError(parsed.error.issues.map(describeIssue).join("\n"), HELP_HINT);
  checkCombinations(parsed.data);
  checkLabelOptions(parsed.data);
  return { ...parsed.data, to: [...new Set(parsed.data.to)] };
}

/** Options that may lean on a config file. Those given here win over its own. */
export type JobOptions = Partial<Options> & { readonly config?: string | undefined };

export async function combineOptions({ config, ...given }: JobOptions): Promise<Partial<Options>> {
  const stored = config === undefined ? {} : await (await import("./config-file.ts")).readConfigFile(config);
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...stored, ...Object.fromEntries(defined) };
}

export async function resolveSettings(options: JobOptions): Promise<Settings> {
  return parseSettings(await combineOptions(options));
}

/** The settings that decide what is written. */
export function outputSettings(settings: Settings): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !(key in runOptions) && key !== "out"));
}
