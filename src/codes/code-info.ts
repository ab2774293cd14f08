/**
 * - `fault`: the data is broken, and the utterance is rejected.
 * - `filter`: the utterance is left out because the user's options ask for it.
 * - `warning`, `note`: findings on an utterance that is kept.
 */
export type Severity = "fault" | "filter" | "warning" | "note";

export interface CodeInfo {
  readonly severity: Severity;
  /** What is wrong, as a short phrase. */
  readonly meaning: string;
  /** The next step, as a sentence. */
  readonly hint: string;
}

export type CodeTable = Readonly<Record<string, CodeInfo>>;
