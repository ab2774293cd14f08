import { type ArrayType, allocate, release } from "../kernels/memory.ts";
import { dsp } from "./kernels.ts";

/** Cleared arrays in kernel memory that are released together. */
export class Arena {
  #blocks: ArrayBufferView[] = [];

  zeros<View extends Float32Array | Float64Array | Uint32Array>(type: ArrayType<View>, length: number): View {
    const block = allocate(type, length);
    dsp.clearFloats(block.byteOffset, block.byteLength / 4);
    this.#blocks.push(block);
    return block;
  }

  /** Copies `values` in, and returns their address. */
  table(type: ArrayType<Float32Array | Float64Array | Uint32Array>, values: ArrayLike<number>): number {
    const block = this.zeros(type, values.length);
    block.set(values);
    return block.byteOffset;
  }

  release(): void {
    for (const block of this.#blocks.splice(0)) release(block);
  }
}
