import type { Catalogue } from "../corpus/catalogue.ts";
import { type Columns, literal } from "../corpus/sql.ts";
import { FINDING_COLUMNS, type FindingRow } from "../corpus/tables.ts";
import { type CleanerSettings, createTextCleaner } from "./cleaner.ts";

/** `cleaned`: the rows of `imported` whose text changed, or that are rejected for their text. */
const CLEANED_COLUMNS = { seq: "BIGINT", text: "VARCHAR", code: "VARCHAR", message: "VARCHAR" } satisfies Columns;
const EXAMPLES = 3;

export interface TextChange {
  readonly step: string;
  readonly utterances: number;
  readonly examples: readonly { readonly id: string; readonly before: string; readonly after: string }[];
}

interface Tally {
  utterances: number;
  lastSeq: number;
  readonly examples: { readonly seq: number; readonly before: string; readonly after: string }[];
}

function count(tally: Tally, seq: number, before: string, after: string): void {
  // A step may be listed twice.
  if (tally.lastSeq === seq) return;
  tally.lastSeq = seq;
  tally.utterances++;
  const { examples } = tally;
  if (seq > (examples[EXAMPLES - 1]?.seq ?? Number.POSITIVE_INFINITY)) return;
  examples.push({ seq, before, after });
  examples.sort((left, right) => left.seq - right.seq).splice(EXAMPLES);
}

async function withIds(catalogue: Catalogue, tallies: ReadonlyMap<string, Tally>): Promise<TextChange[]> {
  const used = [...tallies].filter(([, tally]) => tally.utterances > 0);
  if (used.length === 0) return [];
  const seqs = used.flatMap(([, tally]) => tally.examples.map((example) => example.seq));
  const rows = await catalogue.all<{ seq: number; id: string }>(`SELECT seq, id FROM imported WHERE seq IN (${seqs})`);
  const ids = new Map(rows.map((row) => [row.seq, row.id]));
  return used.map(([step, { utterances, examples }]) => ({
    step,
    utterances,
    examples: examples.map(({ seq, before, after }) => ({ id: ids.get(seq) as string, before, after })),
  }));
}

/** Makes the table `cleaned` from `imported`, adds to `findings`, and returns the steps that changed something. */
export async function cleanTexts(catalogue: Catalogue, settings: CleanerSettings): Promise<TextChange[]> {
  const clean = await createTextCleaner(settings);
  const cleaned = await catalogue.newTable("cleaned", CLEANED_COLUMNS);
  const findings = catalogue.writer<FindingRow>("findings", FINDING_COLUMNS);
  const tallies = new Map<string, Tally>(
    clean.steps.map((step) => [step, { utterances: 0, lastSeq: -1, examples: [] }]),
  );

  const candidates = `SELECT seq, raw_text, language FROM imported
    WHERE code IS NULL AND regexp_matches(raw_text, ${literal(clean.trigger)})`;
  for await (const rows of catalogue.batches<{ seq: number; raw_text: string; language: string | null }>(candidates)) {
    for (const { seq, raw_text, language } of rows) {
      const { text, changes, warnings, rejection } = clean(raw_text, language);
      if (rejection || text !== raw_text) cleaned.add({ seq, text, ...rejection });
      if (rejection) continue;
      for (const warning of warnings) findings.add({ seq, ...warning });
      for (const { step, before, after } of changes) count(tallies.get(step) as Tally, seq, before, after);
    }
  }
  await cleaned.finish();
  await findings.finish();
  return withIds(catalogue, tallies);
}
