import { modulo } from "../dsp/fft.ts";
import { dsp } from "../dsp/kernels.ts";
import { Scratch, view } from "../kernels/memory.ts";

/** Kaldi's automatic method gives columns their own headers only above this. */
const MAX_TWO_BYTE_ROWS = 8;

const copies = new Scratch(Float32Array);
const work = new Scratch(Float32Array);
const payloads = new Scratch(Uint8Array);

/** An ark entry from its binary marker on: `FM`, or `CM` and `CM2` as Kaldi picks them. `values` is row-major, in any memory. */
export function encodeMatrix(values: Float32Array, rows: number, columns: number, compressed: boolean): Uint8Array {
  return compressed && rows * columns > 0
    ? encodeCompressed(values, rows, columns)
    : encodePlain("FM", values, rows, columns);
}

/** An ark entry of type `DM`, as CMVN statistics are stored. */
export function encodeDoubleMatrix(values: Float64Array, rows: number, columns: number): Uint8Array {
  return encodePlain("DM", values, rows, columns);
}

export function plainHeader(token: string, rows: number, columns: number): Buffer {
  const sizes = Buffer.alloc(10, 4);
  // Kaldi refuses a matrix that has columns but no rows.
  sizes.writeInt32LE(columns > 0 ? rows : 0, 1);
  sizes.writeInt32LE(rows > 0 ? columns : 0, 6);
  return Buffer.concat([Buffer.from(`\0B${token} `), sizes]);
}

function encodePlain(token: string, values: Float32Array | Float64Array, rows: number, columns: number): Uint8Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, rows * columns * values.BYTES_PER_ELEMENT);
  return entry(plainHeader(token, rows, columns), bytes);
}

/** The least and the greatest value of a matrix. */
export type Bounds = readonly [number, number];

export function boundsOf(values: Float32Array): Bounds {
  const found = work.take(2);
  dsp.findBounds(inKernelMemory(values).byteOffset, values.length, found.byteOffset);
  return [found[0] as number, found[1] as number];
}

function rangeOf([minimum, maximum]: Bounds): number {
  return Math.fround(maximum - minimum || 1 + Math.abs(minimum));
}

export function compressedHeader(bounds: Bounds, rows: number, columns: number): Buffer {
  const fields = Buffer.alloc(16);
  fields.writeFloatLE(bounds[0], 0);
  fields.writeFloatLE(rangeOf(bounds), 4);
  fields.writeInt32LE(rows, 8);
  fields.writeInt32LE(columns, 12);
  return Buffer.concat([Buffer.from(rows <= MAX_TWO_BYTE_ROWS ? "\0BCM2 " : "\0BCM "), fields]);
}

/** What follows the header, valid until the next call: for `CM`, each column's eight bytes, then each column's values. */
export function compress(values: Float32Array, rows: number, columns: number, bounds: Bounds): Uint8Array {
  const count = rows * columns;
  const address = inKernelMemory(values).byteOffset;
  const [minimum, range] = [bounds[0], rangeOf(bounds)];
  const twoByte = rows <= MAX_TWO_BYTE_ROWS;
  const length = twoByte ? 2 * count : 8 * columns + count;
  // The kernels write whole vectors.
  const payload = payloads.take(length + 16);
  if (twoByte) dsp.writeKeys(address, count, minimum, range, 0x8000, payload.byteOffset);
  else
    dsp.compressColumns(
      address,
      rows,
      columns,
      minimum,
      range,
      work.take(5 * (rows + 16)).byteOffset,
      payload.byteOffset,
    );
  return payload.subarray(0, length);
}

function encodeCompressed(values: Float32Array, rows: number, columns: number): Uint8Array {
  const bounds = boundsOf(values.subarray(0, rows * columns));
  return entry(compressedHeader(bounds, rows, columns), compress(values, rows, columns, bounds));
}

function inKernelMemory(values: Float32Array): Float32Array {
  if (values.buffer === view(Uint8Array, 0, 0).buffer) return values;
  const copy = copies.take(values.length);
  copy.set(values);
  return copy;
}

function entry(prefix: Uint8Array, payload: Uint8Array): Uint8Array {
  // A copy out of shared memory goes byte by byte unless both sides are aligned alike.
  const skip = modulo(payload.byteOffset - prefix.length, 8);
  const bytes = Buffer.allocUnsafeSlow(skip + prefix.length + payload.length)
    .fill(0, 0, skip)
    .subarray(skip);
  bytes.set(prefix);
  bytes.set(payload, prefix.length);
  return bytes;
}
