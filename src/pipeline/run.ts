import type { Catalogue } from "../corpus/catalogue.ts";
import type { TargetNeeds } from "../export/export-run.ts";
import type { Settings } from "../options/settings.ts";
import type { Executor } from "./work/unit.ts";
import type { Workspace } from "./workspace.ts";

export interface ProgressEvent {
  /** What is being done, in words for a person. */
  readonly stage: string;
  /** What `done` and `total` count. Seconds are seconds of audio. */
  readonly unit: "rows" | "files" | "seconds" | "MB" | "steps";
  readonly done: number;
  /** Undefined while it is not known. */
  readonly total?: number;
  /** Given once, when a scheduler has the run and a signal would stop only the waiting. It says how to stop the jobs. */
  readonly handedOver?: string;
}

/** What only a program can give, besides the options. */
export interface RunControls {
  /** Stops the run. Its finished work is kept, and the earlier output stays as it was. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((event: ProgressEvent) => void) | undefined;
}

/** What the stages of one run share. The data itself is in the catalogue's tables. */
export interface Run {
  readonly settings: Settings;
  readonly targets: TargetNeeds[];
  readonly catalogue: Catalogue;
  readonly workspace: Workspace;
  readonly executor: Executor;
  readonly signal: AbortSignal | undefined;
  /** Also the place where a run that was told to stop does so. */
  readonly onProgress: (event: ProgressEvent) => void;
  /** Called once `recordings` is made. An estimate cuts the corpus down to a sample here. */
  readonly afterHeaders?: () => Promise<void>;
  /** Sentences for the summary on how the run went about things. */
  readonly notes: string[];
  /** A recipe's own rule, which sets `split` in `utterances` in place of `--split`. */
  readonly chooseSplits?: (catalogue: Catalogue) => Promise<void>;
}
