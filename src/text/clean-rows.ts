import type { TextCleaner, TextRemark } from "./cleaner.ts";

export const EXAMPLES = 3;

export type TextRow = readonly [seq: number, text: string, language: string | null];

/** A row that changed, was rejected or has warnings. `text` is absent where it is as it was. */
interface Outcome extends Partial<TextRemark> {
  readonly seq: number;
  readonly text: string | undefined;
  readonly warnings: readonly TextRemark[] | undefined;
}

/** How many rows a step changed, and the first of them. */
interface Tally {
  readonly step: string;
  utterances: number;
  readonly examples: { readonly seq: number; readonly before: string; readonly after: string }[];
}

function count(tally: Tally, seq: number, before: string, after: string): void {
  tally.utterances++;
  const { examples } = tally;
  if (seq > (examples[EXAMPLES - 1]?.seq ?? Number.POSITIVE_INFINITY)) return;
  examples.push({ seq, before, after });
  examples.sort((left, right) => left.seq - right.seq).splice(EXAMPLES);
}

/** Cleans some rows of a corpus, given in any order. */
export function cleanRows(clean: TextCleaner, rows: readonly TextRow[]): (Outcome | Tally)[] {
  const outcomes: Outcome[] = [];
  const tallies = new Map<string, Tally>(clean.steps.map((step) => [step, { step, utterances: 0, examples: [] }]));
  for (const [seq, raw, language] of rows) {
    const { text, changes, warnings, rejection } = clean(raw, language);
    if (rejection) {
      outcomes.push({ seq, text, warnings: undefined, ...rejection });
      continue;
    }
    if (text !== raw || warnings.length > 0) {
      outcomes.push({ seq, text: text === raw ? undefined : text, warnings: warnings[0] && warnings });
    }
    for (const change of changes) {
      // A step may be listed twice.
      if (changes.find(({ step }) => step === change.step) !== change) continue;
      count(tallies.get(change.step) as Tally, seq, change.before, change.after);
    }
  }
  return [...outcomes, ...tallies.values()];
}
