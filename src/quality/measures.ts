/** Columns of `corpus.parquet` that the scan measures, with their SQL types. docs/quality.md defines them. */
export const MEASURE_COLUMNS = {
  level_db: "DOUBLE",
  peak_db: "DOUBLE",
  clipping: "DOUBLE",
  dc_offset: "DOUBLE",
  leading_silence: "DOUBLE",
  trailing_silence: "DOUBLE",
  snr_db: "DOUBLE",
  bandwidth_hz: "DOUBLE",
  start_db: "DOUBLE",
  end_db: "DOUBLE",
} as const;

export type Measures = Readonly<Record<keyof typeof MEASURE_COLUMNS, number>>;

/** The level reported for digital silence. */
const FLOOR_DB = -200;
/** As long as a weak consonant, which can lie below the threshold of silence. */
const TRIM_MARGIN_SECONDS = 0.2;

export function decibels(power: number): number {
  return power > 0 ? Math.round(100 * Math.max(FLOOR_DB, 10 * Math.log10(power))) / 100 : FLOOR_DB;
}

/** The samples to keep when silence is trimmed. A clip that is silent throughout is kept whole. */
export function speechSpan(measures: Measures, numSamples: number, sampleRate: number): { start: number; end: number } {
  const spare = (seconds: number): number => Math.max(0, Math.round((seconds - TRIM_MARGIN_SECONDS) * sampleRate));
  const start = spare(measures.leading_silence);
  const end = numSamples - spare(measures.trailing_silence);
  return start < end ? { start, end } : { start: 0, end: numSamples };
}
