import { Scratch, view } from "../kernels/memory.ts";
import { dsp } from "./kernels.ts";

/** Kernels write whole vectors, so up to this many floats past what they were asked for. */
const SPILL = 3;

/** Samples in kernel memory that are added at the end and dropped from the start. */
export class SampleQueue {
  readonly #scratch = new Scratch(Float32Array);
  #capacity = 0;
  #address = 0;
  #length = 0;

  get address(): number {
    return this.#address;
  }

  get length(): number {
    return this.#length;
  }

  /** Makes room for `count` more samples, and returns their address. */
  extend(count: number): number {
    this.#length += count;
    if (this.#length > this.#capacity) {
      this.#capacity = this.#length;
      this.#address = this.#scratch.take(this.#length + SPILL).byteOffset;
    }
    return this.#address + (this.#length - count) * 4;
  }

  drop(count: number): void {
    this.#length -= count;
    dsp.copyFloats(this.#address + count * 4, this.#address, this.#length);
  }

  /** Empties the queue. The view of its first `count` samples is valid until the next `extend`. */
  take(count = this.#length): Float32Array {
    this.#length = 0;
    return view(Float32Array, this.#address, count);
  }

  release(): void {
    this.#scratch.release();
    this.#capacity = this.#address = this.#length = 0;
  }
}
