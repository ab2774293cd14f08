import { Arena } from "./arena.ts";
import { BlockResampler, type Ratio } from "./block-resampler.ts";
import { isFftLength } from "./fft.ts";
import { Interpolator, OVERSAMPLING } from "./interpolator.ts";
import { dsp } from "./kernels.ts";
import { resampledLength } from "./resampled-length.ts";
import { SampleQueue } from "./sample-queue.ts";

/** Beyond this, blocks that hold whole periods of the ratio get too long. */
const MAX_RATIO_TERM = 1500;
const MAX_DIRECT_UPSAMPLING = 64;

/** Converts mono audio between two whole rates, with no shift in time. Views are valid until the next call. */
export class Resampler {
  readonly #fromRate: number;
  readonly #toRate: number;
  readonly #arena = new Arena();
  readonly #output = new SampleQueue();
  readonly #blocks: BlockResampler | undefined;
  /** For ratios that no pair of transforms fits: the blocks then only filter and oversample. */
  readonly #interpolator: Interpolator | undefined;
  #samplesIn = 0;
  #samplesOut = 0;

  constructor(fromRate: number, toRate: number) {
    this.#fromRate = fromRate;
    this.#toRate = toRate;
    if (fromRate === toRate) return;
    const cutoff = Math.min(fromRate, toRate) / fromRate / 2;
    let ratio = exactRatio(fromRate, toRate);
    if (!ratio) {
      ratio = simpleRatioAbove(2 * cutoff * OVERSAMPLING);
      this.#interpolator = new Interpolator(fromRate * ratio.up, toRate * ratio.down);
    }
    this.#blocks = new BlockResampler(ratio, cutoff, this.#arena, this.#interpolator?.input ?? this.#output);
  }

  push(samples: Float32Array): Float32Array {
    if (this.#blocks) this.#blocks.push(samples);
    else dsp.copyFloats(samples.byteOffset, this.#output.extend(samples.length), samples.length);
    this.#interpolator?.drain(this.#output, Infinity);
    this.#samplesIn += samples.length;
    this.#samplesOut += this.#output.length;
    return this.#output.take();
  }

  /** Returns the rest, which brings the total to `resampledLength`, and starts a new utterance. */
  flush(): Float32Array {
    const total = resampledLength(this.#samplesIn, this.#fromRate, this.#toRate);
    const left = total - this.#samplesOut;
    this.#blocks?.end(this.#interpolator?.inputLength(total) ?? total);
    this.#interpolator?.drain(this.#output, left);
    this.reset();
    return this.#output.take(left);
  }

  reset(): void {
    this.#blocks?.reset();
    this.#interpolator?.reset();
    this.#samplesIn = 0;
    this.#samplesOut = 0;
  }

  release(): void {
    this.#arena.release();
    this.#output.release();
    this.#interpolator?.input.release();
  }
}

function exactRatio(fromRate: number, toRate: number): Ratio | undefined {
  const common = greatestCommonDivisor(fromRate, toRate);
  const up = toRate / common;
  const down = fromRate / common;
  const fits = Math.max(up, down) <= MAX_RATIO_TERM && up <= down * MAX_DIRECT_UPSAMPLING && isFftLength(up * down);
  return fits ? { up, down } : undefined;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A ratio of at least `least` whose transforms are quick. */
function simpleRatioAbove(least: number): Ratio {
  const down = 2 ** Math.ceil(Math.log2(3 / least));
  return { up: Math.ceil(least * down), down };
}
