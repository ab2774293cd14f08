import { CHUNK_SAMPLES } from "./fingerprint.ts";
import { qualityKernels } from "./kernels.ts";

/** The greatest 16-bit sample. Lossy decoders overshoot it where the original was flat. */
const FULL_SCALE = 32767 / 32768;
/** Dither that was added after the clipping leaves a flat top this uneven: three steps of 16 bits. */
const DITHER = 3 / 32768;
/** In quiet audio the tolerance is held to this share of the peak, or round tops would pass for flat ones. */
const MAX_TOLERANCE = 0.002;

/** Counts the samples that repeat a clip's extreme value on one side of zero, at whatever level that is. */
export class FlatTops {
  count = 0;
  readonly #sign: number;
  #top = 0;
  #level = 0;

  constructor(sign: 1 | -1) {
    this.#sign = sign;
  }

  reset(): void {
    this.count = this.#top = this.#level = 0;
  }

  /** `extreme` is the greatest sample of the chunk at `address`, or the least for the negative side. */
  add(address: number, extreme: number): void {
    const top = Math.min(FULL_SCALE, this.#sign * extreme);
    if (!(top > this.#level)) return;
    const level = top - Math.min(DITHER, top * MAX_TOLERANCE);
    if (level > this.#top) {
      this.count = 0;
      this.#top = top;
      this.#level = level;
    }
    this.count += qualityKernels.countPairsAbove(address, CHUNK_SAMPLES, this.#sign, this.#level);
  }
}
