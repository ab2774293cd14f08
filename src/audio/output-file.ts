import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { Scratch } from "../kernels/memory.ts";

const BUFFER_BYTES = 1 << 20;

/** A file whose header is known only at the end. One that fits in the buffer costs a single write. */
export class OutputFile {
  readonly #path: string;
  readonly #headerBytes: number;
  readonly #buffer = new Scratch(Uint8Array);
  #descriptor: number | undefined;
  #held: number;
  #written = 0;

  constructor(path: string, headerBytes: number) {
    this.#path = path;
    this.#descriptor = openSync(path, "w+");
    this.#headerBytes = headerBytes;
    this.#held = headerBytes;
  }

  /** Room in kernel memory for the next bytes. `advance` then says how many were used. */
  reserve(bytes: number): Uint8Array {
    if (this.#held >= BUFFER_BYTES) this.#flush();
    return this.#buffer.take(this.#held + bytes).subarray(this.#held);
  }

  advance(bytes: number): void {
    this.#held += bytes;
  }

  #writeAt(bytes: Uint8Array, position: number): void {
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.#descriptor as number, bytes, done, bytes.length - done, position + done);
    }
  }

  #flush(): void {
    this.#writeAt(this.#buffer.take(this.#held), this.#written);
    this.#written += this.#held;
    this.#held = 0;
  }

  #moveBody(distance: number): void {
    for (let end = this.#written; end > this.#headerBytes; end -= BUFFER_BYTES) {
      const piece = this.#buffer.take(Math.min(BUFFER_BYTES, end - this.#headerBytes));
      readSync(this.#descriptor as number, piece, 0, piece.length, end - piece.length);
      this.#writeAt(piece, end - piece.length + distance);
    }
    this.#written += distance;
  }

  /** Returns the size of the file. A header that is longer than planned costs a second pass over it. */
  finish(header: Uint8Array): number {
    const inBuffer = this.#written === 0 && header.length === this.#headerBytes;
    if (inBuffer) this.#buffer.take(this.#held).set(header);
    this.#flush();
    if (header.length > this.#headerBytes) this.#moveBody(header.length - this.#headerBytes);
    if (!inBuffer) this.#writeAt(header, 0);
    this.#close();
    return this.#written;
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    this.#buffer.release();
    if (descriptor !== undefined) closeSync(descriptor);
  }

  /** Removes the file, finished or not. */
  abort(): void {
    this.#close();
    rmSync(this.#path, { force: true });
  }
}
