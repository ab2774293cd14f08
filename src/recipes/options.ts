import * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { numeric, option, positiveInteger } from "../options/values.ts";

// Each stand-in takes its script's own flags, under their own names.

function path(fallback: string, description: string) {
  return option(z.string().min(1).default(fallback), { description, value: "PATH" });
}

const shared = {
  encoding: option(z.string().optional(), { description: "the encoding of the text files", value: "NAME" }),
  force: option(z.boolean().default(false), { description: "go on even if most of the earlier data is gone" }),
};

export const createDataOptions = {
  annotation_path: path("dataset/annotation/", "the folder of AUDIO<TAB>TEXT lists"),
  manifest_prefix: path("dataset/", "the folder for the manifests"),
  is_change_frame_rate: option(z.union([z.boolean(), z.stringbool()]).default(true), {
    description: "write 16 kHz copies of audio at other rates",
    value: "BOOL",
  }),
  max_test_manifest: option(positiveInteger.default(10_000), {
    description: "the most test lines to draw",
    value: "N",
  }),
  count_threshold: option(numeric(z.int().min(0)).default(2), {
    description: "the least count of a character in the vocabulary",
    value: "N",
  }),
  vocab_path: path("dataset/zh_vocab.txt", "the vocabulary to write"),
  num_workers: option(numeric(z.int().min(0)).default(8), { description: "the most worker threads", value: "N" }),
  manifest_paths: option(z.string().min(1).optional(), {
    description: "the manifest for the vocabulary and statistics (default: manifest.train under the prefix)",
    value: "PATH",
  }),
  num_samples: option(numeric(z.int().refine((count) => count !== 0, "expected a count, or -1")).default(1_000_000), {
    description: "the most utterances for the statistics; -1 takes all",
    value: "N",
  }),
  output_path: path("./dataset/mean_std.npz", "the statistics to write"),
  text: option(z.string().default("han-only"), { description: "how transcripts are cleaned", value: "PRESET" }),
  ...shared,
};

const sampleRate = z
  .union([
    z
      .string()
      .regex(/^\d+k$/i)
      .transform((text) => 1000 * Number.parseInt(text, 10)),
    numeric(),
  ])
  .pipe(z.int().min(1000));

export const frontEndOptions = {
  fs: option(sampleRate.optional(), { description: "the front end's sample rate (default: 16000)", value: "HZ" }),
  n_mels: option(positiveInteger.optional(), { description: "its mel bins (default: 80)", value: "N" }),
  frame_shift: option(numeric(z.number().positive()).optional(), {
    description: "its step (default: 10)",
    value: "MS",
  }),
  lfr_m: option(positiveInteger.optional(), { description: "frames stacked into one (default: 1)", value: "N" }),
  lfr_n: option(positiveInteger.optional(), { description: "frames between stacks (default: 1)", value: "N" }),
};

export const prepareDataOptions = {
  data_dir: option(z.string().min(1), { description: "the folder that holds the sets", value: "DIR" }),
  train_set: option(z.string().min(1), { description: "the training set's folder in it", value: "NAME" }),
  dev_set: option(z.string().min(1).optional(), { description: "the validation set's folder in it", value: "NAME" }),
  valid_set: option(z.string().min(1).optional(), { description: "the same as --dev_set", value: "NAME" }),
  dataset_type: option(z.enum(["small", "large"]).default("small"), {
    description: "small writes speech_shape; large writes slices and data.list",
    value: "TYPE",
  }),
  speech_length_min: option(numeric().default(-1), { description: "the shortest speech to keep", value: "MS" }),
  speech_length_max: option(numeric().default(-1), { description: "the longest speech to keep", value: "MS" }),
  nj: option(positiveInteger.default(100), { description: "the number of slices, and the most threads", value: "N" }),
  train_shape_file: option(z.string().optional(), { description: "given: no shapes are computed", value: "FILE" }),
  config: option(z.string().optional(), { description: "a training YAML file with frontend_conf", value: "FILE" }),
  ...frontEndOptions,
  keep_case: option(z.boolean().default(false), { description: "do not lowercase the text" }),
  ...shared,
};

export const dataPrepOptions = shared;

export type Given<Shape extends z.ZodRawShape> = z.input<z.ZodObject<Shape>>;
export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export function parseRecipeOptions<Shape extends z.ZodRawShape>(shape: Shape, given: unknown): Parsed<Shape> {
  const parsed = z.strictObject(shape).safeParse(given);
  if (parsed.success) return parsed.data as Parsed<Shape>;
  const problems = parsed.error.issues.map(({ path: [name], message }) =>
    name === undefined ? message : `--${String(name)}: ${message.replace(/^.*received undefined$/, "it is required")}`,
  );
  throw new UsageError(problems.join("\n"), "Add --help to see what the recipe takes.");
}
