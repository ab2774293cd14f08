import type { Catalogue } from "../corpus/catalogue.ts";

/** Columns of `corpus.parquet` that set the label against the audio, with their SQL types. */
export const TEXT_MEASURE_COLUMNS = { speaking_rate: "DOUBLE" } as const;

/** Makes `text_measures` from a view of the kept utterances and their measures. */
export async function assessQuality(catalogue: Catalogue, view: string): Promise<void> {
  await catalogue.run(`CREATE OR REPLACE TABLE text_measures AS
    SELECT seq, round(length(text) / duration, 2) AS speaking_rate FROM ${view}`);
}
