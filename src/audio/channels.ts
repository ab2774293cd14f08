import type { AudioBlock } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";

/** Writes the mean of the channels to `target`, which is in kernel memory and may be the first channel. */
export function mixChannels(block: AudioBlock, target: Float32Array): void {
  let sum = block[0] as Float32Array;
  const count = sum.length;
  if (block.length === 1) target.set(sum);
  for (let channel = 1; channel < block.length; channel++) {
    const scale = channel === block.length - 1 ? 1 / block.length : 1;
    const added = block[channel] as Float32Array;
    decodeKernels().addChannel(sum.byteOffset, added.byteOffset, count, scale, target.byteOffset);
    sum = target;
  }
}

/** Scales a block in place. */
export function amplify(block: AudioBlock, factor: number): AudioBlock {
  for (const { byteOffset, length } of block) {
    decodeKernels().addChannel(byteOffset, byteOffset, length, factor / 2, byteOffset);
  }
  return block;
}
