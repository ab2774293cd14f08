import { kernels } from "./instance.ts";

interface MemoryKernels {
  readonly memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  release(pointer: number): void;
}

export interface ArrayType<View> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
}

/** Vector loops may read, but never write, this far past the end of a block. */
const SLACK_BYTES = 64;

export function view<View>(type: ArrayType<View>, pointer: number, length: number): View {
  return new type(kernels<MemoryKernels>().memory.buffer, pointer, length);
}

/** An uncleared array in kernel memory. Its `byteOffset` is its pointer, and it stays valid when the memory grows. */
export function allocate<View>(type: ArrayType<View>, length: number): View {
  return view(type, kernels<MemoryKernels>().allocate(length * type.BYTES_PER_ELEMENT + SLACK_BYTES), length);
}

export function release(block: ArrayBufferView): void {
  kernels<MemoryKernels>().release(block.byteOffset);
}

/** A reusable array in kernel memory that grows on demand. */
export class Scratch<View extends Float32Array | Float64Array | Int32Array | Int16Array | Uint8Array> {
  #block: View | undefined;
  readonly #type: ArrayType<View>;

  constructor(type: ArrayType<View>) {
    this.#type = type;
  }

  /** Earlier contents are kept, but earlier views are void once it has had to grow. */
  take(length: number): View {
    const old = this.#block;
    if (old && old.length >= length) return old.subarray(0, length) as View;
    const block = allocate(this.#type, Math.max(length, Math.ceil((old?.length ?? 0) * 1.5)));
    if (old) {
      block.set(old);
      release(old);
    }
    this.#block = block;
    return block.subarray(0, length) as View;
  }

  release(): void {
    if (this.#block) release(this.#block);
    this.#block = undefined;
  }
}
