import { Rejection } from "../base/errors.ts";
import { Scratch } from "../kernels/memory.ts";
import type { AudioBlock } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";
import { planesOf } from "./decoder.ts";

/** Floats on the 32-bit integer scale exist. Anything larger is damage, and would overflow sums of squares. */
const FLOAT_LIMIT = 2 ** 32;

/** Reads and checks floats in kernel memory. `target` may be `source`, and needs room for three more. */
export function decodeFloats(source: number, count: number, width: number, bigEndian: boolean, target: number): void {
  if (!decodeKernels().decodeFloats(source, count, width, bigEndian, FLOAT_LIMIT, target)) {
    throw new Rejection("non-finite-samples", "a sample is not a number, or is far beyond full scale");
  }
}

/** Splits interleaved samples in kernel memory into a block. */
export function deinterleave(
  samples: Float32Array,
  count: number,
  channels: number,
  room: Scratch<Float32Array>,
): AudioBlock {
  if (channels === 1) return [samples.subarray(0, count)];
  const stride = (count + 3) & ~3;
  const planes = planesOf(room.take(stride * channels), channels, stride, count);
  for (const [channel, plane] of planes.entries()) {
    decodeKernels().deinterleave(samples.byteOffset, count, channels, channel, plane.byteOffset);
  }
  return planes;
}

/** Collects what a library decodes, in its own memory, into a block in kernel memory. */
export class BlockBuilder {
  readonly #planes: Scratch<Float32Array>[];
  length = 0;

  constructor(channels: number) {
    this.#planes = Array.from({ length: channels }, () => new Scratch(Float32Array));
  }

  append(count: number, planeOf: (channel: number) => Float32Array): void {
    for (const [channel, plane] of this.#planes.entries()) {
      plane.take(this.length + count + 3).set(planeOf(channel), this.length);
    }
    this.length += count;
  }

  /** Empties the builder, and returns the samples from `start` to `end`. */
  take(start = 0, end = this.length): AudioBlock {
    const { length } = this;
    this.length = 0;
    return this.#planes.map((plane) => {
      const samples = plane.take(length + 3);
      decodeFloats(samples.byteOffset, length, 4, false, samples.byteOffset);
      return samples.subarray(start, end);
    });
  }

  release(): void {
    for (const plane of this.#planes) plane.release();
  }
}
