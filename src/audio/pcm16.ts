import { decodeKernels } from "./decode-kernels.ts";

/**
 * Scales by `gain`, rounds to the nearest 16-bit value and saturates. `rounded` gets the result on the ±1 scale, and
 * may be `samples` itself. All arrays are in kernel memory. Returns how many samples lay beyond ±1.
 */
export function quantise(samples: Float32Array, gain: number, pcm: Int16Array, rounded: Float32Array): number {
  return decodeKernels().quantise(samples.byteOffset, samples.length, gain, pcm.byteOffset, rounded.byteOffset);
}

/** Interleaves the planes into `target`, which is in kernel memory like them, and returns it. */
export function interleave<Target extends ArrayBufferView>(planes: readonly Int16Array[], target: Target): Target {
  for (const [channel, plane] of planes.entries()) {
    decodeKernels().interleave16(plane.byteOffset, plane.length, planes.length, channel, target.byteOffset);
  }
  return target;
}
