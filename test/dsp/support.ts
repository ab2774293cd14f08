import fc from "fast-check";
import { Resampler } from "../../src/dsp/resampler.ts";
import { createFeatureExtractor } from "../../src/features/extractor.ts";
import { Scratch } from "../../src/kernels/memory.ts";
import { random } from "../support/signals.ts";

const staging = new Scratch(Float32Array);

/** Block sizes to cycle through: tiny, middling and larger than any batch. */
export const blockSizes = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 3000 }), fc.integer({ min: 3000, max: 40_000 })),
  { minLength: 1, maxLength: 5 },
);

/** Hands over the samples in kernel memory. NaN lies on both sides of each block, so that a stray read shows. */
export function inBlocks(samples: Float32Array, sizes: number[], take: (block: Float32Array) => void) {
  for (let start = 0, turn = 0; start < samples.length; turn++) {
    const part = samples.subarray(start, start + sizes[turn % sizes.length]);
    const block = staging
      .take(part.length + 17)
      .fill(Number.NaN)
      .subarray(1, 1 + part.length);
    block.set(part);
    take(block);
    start += part.length;
  }
}

export function joined(parts: ArrayLike<number>[]) {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

export function noise(length: number, seed = 0, amplitude = 0.5) {
  const next = random(seed);
  return Float32Array.from({ length }, () => amplitude * (2 * next() - 1));
}

export function sine(hertz: number, amplitude: number, seconds: number, rate: number) {
  return new Float32Array(Math.round(seconds * rate)).map(
    (_, index) => amplitude * Math.sin((2 * Math.PI * hertz * index) / rate),
  );
}

export function largestDifference(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  let largest = actual.length === expected.length ? 0 : Infinity;
  for (let at = 0; at < actual.length; at++) largest = Math.max(largest, Math.abs(actual[at] - expected[at]));
  return largest;
}

export function resampleWith(resampler: Resampler, samples: Float32Array, sizes = [65536]) {
  const parts = [];
  inBlocks(samples, sizes, (block) => parts.push(resampler.push(block).slice()));
  return joined([...parts, resampler.flush()]);
}

export function resample(samples: Float32Array, from: number, to: number) {
  const resampler = new Resampler(from, to);
  const result = resampleWith(resampler, samples);
  resampler.release();
  return result;
}

/** Returns a function that gives a clip's rows and sums, always with the same extractor. */
export function featuresOf(spec, rate = 16000) {
  let parts = [];
  const extractor = createFeatureExtractor(spec, rate, (rows) => parts.push(rows.slice()));
  return (samples: Float32Array, sizes = [65536]) => {
    parts = [];
    extractor.begin(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);
    inBlocks(samples, sizes, (block) => extractor.push(block));
    return { ...extractor.end(), rows: joined(parts), dimension: extractor.dimension };
  };
}

/** Pools the sums of several clips. */
export function moments(clips: { frames: number; sums: ArrayLike<number>; squares: ArrayLike<number> }[]) {
  const frames = clips.reduce((total, clip) => total + clip.frames, 0);
  const pooled = (key) =>
    Array.from(clips[0].sums, (_, column) => clips.reduce((total, clip) => total + clip[key][column], 0) / frames);
  const mean = pooled("sums");
  return {
    mean,
    deviation: pooled("squares").map((square, column) => Math.sqrt(Math.max(0, square - mean[column] ** 2))),
  };
}

/** The sums of a row-major matrix, in double precision. */
export function sumsOf(rows: ArrayLike<number>, dimension: number) {
  const sums = new Float64Array(dimension);
  const squares = new Float64Array(dimension);
  for (let at = 0; at < rows.length; at++) {
    sums[at % dimension] += rows[at];
    squares[at % dimension] += rows[at] ** 2;
  }
  return { frames: rows.length / dimension, sums, squares };
}
