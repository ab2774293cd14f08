import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { Scratch } from "../kernels/memory.ts";
import { type Bounds, boundsOf, compress, compressedHeader, plainHeader } from "./kaldi-matrix.ts";

const COLUMN_HEADER_BYTES = 8;

const column = new Scratch(Float32Array);

/** The features of a recording that is too long to hold, kept in a file. It gives the bytes of `encodeMatrix`. */
export class SpooledMatrix {
  rows = 0;
  readonly #path: string;
  readonly #descriptor: number;
  readonly #columns: number;
  readonly #compressed: boolean;
  readonly #blocks: { readonly firstRow: number; readonly rows: number }[] = [];
  #bounds: Bounds = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

  constructor(path: string, columns: number, compressed: boolean) {
    this.#path = path;
    this.#descriptor = openSync(path, "w+");
    this.#columns = columns;
    this.#compressed = compressed;
  }

  /** Takes whole rows. Compression goes by column, so for that each block is stored by column. */
  append(values: Float32Array): void {
    const rows = values.length / this.#columns;
    let stored = values;
    if (this.#compressed) {
      const [least, greatest] = boundsOf(values);
      this.#bounds = [Math.min(least, this.#bounds[0]), Math.max(greatest, this.#bounds[1])];
      stored = column.take(values.length);
      for (let row = 0, from = 0; row < rows; row++) {
        for (let to = row; to < stored.length; to += rows) stored[to] = values[from++] as number;
      }
    }
    writeFileSync(this.#descriptor, stored);
    this.#blocks.push({ firstRow: this.rows, rows });
    this.rows += rows;
  }

  /** The ark entry, in pieces that the caller may keep. */
  *pieces(): Generator<Uint8Array> {
    const columns = this.#columns;
    if (!this.#compressed) {
      yield plainHeader("FM", this.rows, columns);
      for (const { firstRow, rows } of this.#blocks) {
        yield new Uint8Array(this.#read(new Float32Array(rows * columns), firstRow * columns).buffer);
      }
      return;
    }
    yield compressedHeader(this.#bounds, this.rows, columns);
    // All the headers come before the first value.
    for (let index = 0; index < columns; index++) yield this.#compressColumn(index).slice(0, COLUMN_HEADER_BYTES);
    for (let index = 0; index < columns; index++) yield this.#compressColumn(index).slice(COLUMN_HEADER_BYTES);
  }

  close(): void {
    closeSync(this.#descriptor);
    rmSync(this.#path, { force: true });
  }

  #read(target: Float32Array, firstValue: number): Float32Array {
    readSync(this.#descriptor, target, 0, target.byteLength, firstValue * Float32Array.BYTES_PER_ELEMENT);
    return target;
  }

  #compressColumn(index: number): Uint8Array {
    const values = column.take(this.rows);
    for (const { firstRow, rows } of this.#blocks) {
      this.#read(values.subarray(firstRow, firstRow + rows), firstRow * this.#columns + index * rows);
    }
    return compress(values, this.rows, 1, this.#bounds);
  }
}
