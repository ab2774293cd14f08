import type { Arena } from "./arena.ts";
import { dsp } from "./kernels.ts";

/** Kernels read whole vectors, and what they read must be finite. */
const OVERREAD = 4;

export interface Framing {
  readonly length: number;
  readonly hop: number;
  /** How far before the stream's first value the first frame starts. */
  readonly lead: number;
  /** The index of the value that stands in for one outside a stream of `total` values. Without it, zeros do. */
  readonly standIn?: ((index: number, total: number) => number) | undefined;
}

/**
 * Cuts a stream of floats into overlapping frames. Batches are counted from the start of the stream, so nothing
 * downstream can depend on how the stream arrived. A whole batch is readable even if fewer frames count.
 */
export class Framer {
  readonly #framing: Framing;
  readonly #batch: number;
  readonly #onBatch: (address: number, frames: number) => void;
  readonly #buffer: Float32Array;
  readonly #tail: Float32Array;
  /** One frame more than a batch, which keeps at hand the values that the end of the stream mirrors. */
  readonly #capacity: number;
  #filled = 0;
  #framesDone = 0;
  #leadIsFilled = false;

  constructor(framing: Framing, batch: number, arena: Arena, onBatch: (address: number, frames: number) => void) {
    this.#framing = framing;
    this.#batch = batch;
    this.#onBatch = onBatch;
    this.#capacity = batch * framing.hop + framing.length;
    this.#buffer = arena.zeros(Float32Array, this.#capacity + OVERREAD);
    this.#tail = arena.zeros(Float32Array, framing.length + framing.hop);
    this.reset();
  }

  /** How many values have been pushed. */
  get total(): number {
    return this.#bufferStart + this.#filled;
  }

  get #bufferStart(): number {
    return this.#framesDone * this.#framing.hop - this.#framing.lead;
  }

  push(address: number, count: number): void {
    const buffer = this.#buffer.byteOffset;
    // A negative lead skips the start of the stream.
    let done = Math.min(count, Math.max(0, -this.#filled));
    this.#filled += done;
    while (done < count) {
      if (done >= this.#filled) done = this.#readInPlace(address, done, count);
      const taken = Math.min(count - done, this.#capacity - this.#filled);
      dsp.copyFloats(address + done * 4, buffer + this.#filled * 4, taken);
      this.#filled += taken;
      done += taken;
      if (this.#filled < this.#capacity) return;
      this.#fillLead();
      this.#onBatch(buffer, this.#batch);
      this.#framesDone += this.#batch;
      this.#filled = this.#framing.length;
      dsp.copyFloats(buffer + (this.#capacity - this.#filled) * 4, buffer, this.#filled);
    }
  }

  /** Pads the stream until it has given `frames` frames in all, and starts a new one. */
  end(frames: number): void {
    if (frames > this.#framesDone) {
      const { length, hop, lead } = this.#framing;
      const missing = Math.max(0, (frames - 1) * hop + length - lead - this.total);
      this.#fillLead();
      this.#fillOutside(this.#tail, this.total, missing);
      this.push(this.#tail.byteOffset, missing);
      dsp.clearFloats(this.#buffer.byteOffset + this.#filled * 4, this.#capacity - this.#filled);
      this.#onBatch(this.#buffer.byteOffset, frames - this.#framesDone);
    }
    this.reset();
  }

  reset(): void {
    this.#filled = this.#framing.lead;
    this.#framesDone = 0;
    this.#leadIsFilled = false;
  }

  /** When all that is buffered is still in the caller's block, whole batches need no copy. Returns where to go on. */
  #readInPlace(address: number, done: number, count: number): number {
    const last = count - this.#capacity - OVERREAD;
    let start = done - this.#filled;
    if (start > last) return done;
    for (; start <= last; start += this.#batch * this.#framing.hop) {
      this.#onBatch(address + start * 4, this.#batch);
      this.#framesDone += this.#batch;
    }
    this.#filled = 0;
    return start;
  }

  #fillLead(): void {
    const { lead } = this.#framing;
    if (lead > 0 && !this.#leadIsFilled) this.#fillOutside(this.#buffer, -lead, lead);
    this.#leadIsFilled = true;
  }

  #fillOutside(target: Float32Array, firstIndex: number, count: number): void {
    const { standIn } = this.#framing;
    if (!standIn) {
      dsp.clearFloats(target.byteOffset, count);
      return;
    }
    const total = this.total;
    const start = this.#bufferStart;
    for (let index = 0; index < count; index++) {
      target[index] = this.#buffer[standIn(firstIndex + index, total) - start] as number;
    }
  }
}
