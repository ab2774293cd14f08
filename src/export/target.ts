import type { Code } from "../codes/index.ts";
import type { ExportSettings, TargetNeeds } from "./export-run.ts";
import type { LabelRule } from "./label-rules.ts";
import type { NameRule } from "./names.ts";
import type { TargetCorpus } from "./target-corpus.ts";
import type { TargetOutput } from "./target-output.ts";
import type { VocabularyForm } from "./vocabulary.ts";

/** One of a trainer's default limits. */
export interface Limit {
  readonly code: Code;
  /** The trainer's own name for what sets it. */
  readonly setting: string;
  /** What is wrong with an utterance, and what the trainer does: `longer than 20 s: skipped`. */
  readonly message: string;
  /** An SQL condition on the corpus's rows. */
  readonly when: string;
}

type Needs = Omit<TargetNeeds, "name">;

/** A target says what it needs and can hold, and formats files. */
export interface Target {
  needs(settings: ExportSettings): Needs | Promise<Needs>;
  /** Columns of `ExportRun.utterances` that it reads, beyond those that every target gets. */
  readonly columns?: readonly string[];
  /** Its rows keep the order of the sources. Otherwise they are in byte order of the id. */
  readonly keepsOrder?: boolean;
  readonly ids?: NameRule;
  readonly speakers?: NameRule;
  readonly labels?: LabelRule;
  /** Names in its folder that a split cannot have. */
  readonly takenNames?: readonly string[];
  readonly vocabulary?: VocabularyForm;
  limits?(corpus: TargetCorpus): readonly Limit[] | Promise<readonly Limit[]>;
  write(output: TargetOutput): Promise<void>;
}

/** What one of a trainer's limits does to the corpus. */
export interface TrainerDrop extends Omit<Limit, "when"> {
  readonly utterances: number;
  readonly seconds: number;
}

export interface VocabularyReport {
  readonly units: string;
  /** Special tokens included. */
  readonly size: number;
  /** It is the list of `--vocab`. */
  readonly given: boolean;
  /** Over all splits. */
  readonly tokens: number;
  readonly unknownTokens: number;
  /** The most frequent tokens that it lacks, each with the ids of a few utterances. */
  readonly unknown: readonly { readonly token: string; readonly count: number; readonly examples: string[] }[];
}

export interface TargetReport {
  readonly name: string;
  /** Only the limits that some utterance passes. */
  readonly drops: readonly TrainerDrop[];
  readonly vocabulary?: VocabularyReport;
  readonly notes: readonly string[];
}
