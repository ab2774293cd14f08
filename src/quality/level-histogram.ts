import { floatBits } from "../dsp/tables.ts";

/** A frame below -110 dB is digital silence, which says nothing about the noise under the speech. */
const LEAST_POWER = 1e-11;
/** A float's exponent and the next two bits are a logarithmic scale with steps of about 0.75 dB. */
const BIN_SHIFT = 21;
const FIRST_BIN = floatBits(LEAST_POWER) >>> BIN_SHIFT;
const BINS = 288;

function binOf(power: number): number {
  return Math.max(0, Math.min(BINS - 1, (floatBits(power) >>> BIN_SHIFT) - FIRST_BIN));
}

/** The powers of a clip's frames, in constant memory. Thresholds can be chosen once the whole clip is known. */
export class LevelHistogram {
  /** How many frames are not digital silence. */
  frames = 0;
  readonly #counts = new Uint32Array(BINS);
  readonly #powers = new Float64Array(BINS);
  readonly #firstFrames = new Uint32Array(BINS);
  readonly #lastFrames = new Uint32Array(BINS);
  #lowest = BINS;
  #highest = -1;

  reset(): void {
    this.#counts.fill(0);
    this.frames = 0;
    this.#lowest = BINS;
    this.#highest = -1;
  }

  add(frame: number, power: number): void {
    if (!(power >= LEAST_POWER)) return;
    const bin = binOf(power);
    const count = this.#counts[bin] as number;
    if (count === 0) {
      this.#firstFrames[bin] = frame;
      this.#powers[bin] = 0;
      this.#lowest = Math.min(this.#lowest, bin);
      this.#highest = Math.max(this.#highest, bin);
    }
    this.#counts[bin] = count + 1;
    this.#powers[bin] = (this.#powers[bin] as number) + power;
    this.#lastFrames[bin] = frame;
    this.frames++;
  }

  /** The power that `share` of the frames stay below, or 0 if there are none. */
  quantile(share: number): number {
    let left = share * this.frames;
    for (let bin = this.#lowest; bin <= this.#highest; bin++) {
      const count = this.#counts[bin] as number;
      left -= count;
      if (left <= 0) return (this.#powers[bin] as number) / count;
    }
    return 0;
  }

  /** The frames that reach `power`: their mean power, the first, and the one after the last. */
  above(power: number): { mean: number; start: number; end: number } {
    let frames = 0;
    let total = 0;
    let start = Infinity;
    let end = 0;
    for (let bin = binOf(power); bin <= this.#highest; bin++) {
      if (this.#counts[bin] === 0) continue;
      frames += this.#counts[bin] as number;
      total += this.#powers[bin] as number;
      start = Math.min(start, this.#firstFrames[bin] as number);
      end = Math.max(end, (this.#lastFrames[bin] as number) + 1);
    }
    return { mean: total / Math.max(1, frames), start, end };
  }
}
