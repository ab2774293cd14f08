import * as z from "zod";
import type { Code } from "../codes/index.ts";
import type { Verdict } from "../corrections/decision.ts";
import { MEASURE_NAMES, type MeasureName } from "../report/measure-list.ts";

// What the page and the server say to each other. The page imports only the types.

const rowNumber = z.int().min(0);

export const filterSchema = z.strictObject({
  search: z.string().max(1000).default(""),
  /** `flagged`: kept, with a finding. */
  status: z.enum(["", "kept", "flagged", "rejected"]).default(""),
  code: z.string().default(""),
  split: z.string().default(""),
  decision: z.enum(["", "none", "any", "corrected", "accept", "reject", "stale"]).default(""),
  sort: z.enum(["", "id", "speaker", ...MEASURE_NAMES]).default(""),
  descending: z.boolean().default(false),
  /** The last row of the page before. Unlike an offset, it stays right when decisions take rows out of the filter. */
  after: rowNumber.optional(),
});

export type Filter = z.output<typeof filterSchema>;

/** A part that is left out stays as it is, and null clears it. */
export const changeSchema = z.strictObject({
  seq: rowNumber,
  text: z
    .string()
    .regex(/\S/, "a label cannot be empty; reject the utterance instead")
    .regex(/^\P{Cs}*$/u, "it holds half of a character")
    .nullish(),
  verdict: z.enum(["accept", "reject"]).nullish(),
});

export type Change = z.output<typeof changeSchema>;

export const rowSchema = z.strictObject({ seq: rowNumber });

export interface Tally {
  readonly decided: number;
  /** Decisions that the output does not have yet, and ones that it has but that were cleared. */
  readonly pending: number;
  readonly notApplied: number;
}

export interface Overview {
  /** Rows are numbered anew when `prepare` runs again, so each request names the version that it means. */
  readonly version: string;
  readonly name: string;
  readonly splits: readonly string[];
  readonly codes: readonly { readonly code: Code; readonly count: number }[];
  readonly measures: readonly MeasureName[];
  readonly hasHypotheses: boolean;
  readonly tally: Tally;
}

export interface RowDecision {
  readonly correction: string | null;
  readonly verdict: Verdict | null;
  /** Why the decision on this row is not applied. */
  readonly stale: string | null;
}

export interface ListedRow extends RowDecision {
  readonly seq: number;
  /** The `seq` of the row that a speed-perturbed one was made from, or else its own. */
  readonly origin: number;
  readonly id: string;
  readonly speaker: string | null;
  readonly split: string;
  /** The cleaned text, and the correction that it was made from, if any. */
  readonly text: string;
  readonly appliedCorrection: string | null;
  readonly rawText: string | null;
  readonly hypothesis: string | null;
  readonly code: Code | null;
  readonly findings: readonly Code[];
  readonly duration: number | null;
  /** In the column that the list is sorted by, where that is a measure. */
  readonly value: number | null;
}

export interface Page {
  readonly total: number;
  readonly more: boolean;
  readonly rows: readonly ListedRow[];
}

/** The columns of the catalogue that the review reads of one row. */
export interface StoredRow extends Readonly<Partial<Record<MeasureName, number | null>>> {
  readonly id: string;
  readonly code?: Code;
  readonly message?: string | null;
  readonly raw_text: string | null;
  readonly audio: string | null;
  readonly access: string | null;
  readonly channel: number | null;
  readonly sample_rate: number | null;
  readonly start_sample: number | null;
  readonly num_samples: number | null;
  readonly whole: boolean | null;
  readonly source_audio: string | null;
  readonly source_rate: number | null;
  readonly source_start: number | null;
  readonly source_end: number | null;
  readonly source_file: string | null;
  readonly source_line: number | null;
}

export interface Decided {
  readonly origin: number;
  readonly id: string;
  readonly decision: RowDecision;
  readonly tally: Tally;
}
