import { Fingerprint } from "./fingerprint.ts";

/** Columns of `corpus.parquet` that the scan measures, with their SQL types. */
export const MEASURE_COLUMNS = { level_db: "DOUBLE", peak_db: "DOUBLE" } as const;

export type Measures = Readonly<Record<keyof typeof MEASURE_COLUMNS, number>>;

/** The level reported for digital silence. */
const FLOOR_DB = -200;

export function decibels(power: number): number {
  return Math.round(100 * Math.max(FLOOR_DB, 10 * Math.log10(power))) / 100;
}

/** Measures one mono utterance after another. */
export class QualityMeter {
  readonly #fingerprint = new Fingerprint();

  begin(_sampleRate: number): void {
    this.#fingerprint.reset();
  }

  push(samples: Float32Array): void {
    this.#fingerprint.push(samples);
  }

  end(): Measures {
    return { level_db: decibels(this.#fingerprint.meanSquare), peak_db: decibels(this.#fingerprint.peak ** 2) };
  }
}
