import { Arena } from "./arena.ts";
import { kaiser } from "./kaiser.ts";
import { dsp } from "./kernels.ts";
import { SampleQueue } from "./sample-queue.ts";
import { tabulate } from "./tables.ts";

const TAPS = 16;
const PHASES = 1024;
const BETA = 14.2;
/** How many times its Nyquist rate a signal must be sampled at for so short a filter to be exact enough. */
export const OVERSAMPLING = 2.4;

let sharedTable: number | undefined;

/** A windowed sinc: for each phase its taps, then their differences to the next phase. */
function tapTable(): number {
  if (sharedTable !== undefined) return sharedTable;
  const peak = kaiser(0, BETA);
  const tap = (phase: number, index: number): number => {
    const time = index - (TAPS / 2 - 1) - phase / PHASES;
    return time === 0 ? 1 : ((Math.sin(Math.PI * time) / (Math.PI * time)) * kaiser(time / (TAPS / 2), BETA)) / peak;
  };
  const taps = tabulate((PHASES + 1) * TAPS, (at) => tap(Math.floor(at / TAPS), at % TAPS));
  const table = new Arena().zeros(Float32Array, 2 * PHASES * TAPS);
  for (let at = 0; at < PHASES * TAPS; at++) {
    const slot = 2 * at - (at % TAPS);
    table[slot] = taps[at] as number;
    table[slot + TAPS] = (taps[at + TAPS] as number) - (taps[at] as number);
  }
  sharedTable = table.byteOffset;
  return sharedTable;
}

/** Reads an oversampled signal at steps of exactly `step / denominator` samples. */
export class Interpolator {
  readonly input = new SampleQueue();
  readonly #step: number;
  readonly #denominator: number;
  readonly #table = tapTable();
  /** Where the next output's first tap is in `input`, times the denominator. */
  #position = 0;

  constructor(step: number, denominator: number) {
    this.#step = step;
    this.#denominator = denominator;
    this.reset();
  }

  /** How many input samples the first `outputs` outputs need. */
  inputLength(outputs: number): number {
    return Math.ceil((outputs * this.#step) / this.#denominator) + TAPS;
  }

  /** Moves all that `input` allows to `output`, but at most `limit` samples. */
  drain(output: SampleQueue, limit: number): void {
    const { input } = this;
    const reach = (input.length - TAPS + 1) * this.#denominator - this.#position;
    const count = Math.min(limit, Math.ceil(reach / this.#step));
    if (count <= 0) return;
    dsp.interpolate(
      input.address,
      this.#position,
      this.#step,
      this.#denominator,
      this.#table,
      PHASES,
      output.extend(count),
      count,
    );
    const next = this.#position + count * this.#step;
    this.#position = next % this.#denominator;
    input.drop((next - this.#position) / this.#denominator);
  }

  reset(): void {
    const lead = TAPS / 2 - 1;
    this.input.drop(this.input.length);
    dsp.clearFloats(this.input.extend(lead), lead);
    this.#position = 0;
  }
}
