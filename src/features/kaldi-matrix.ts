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

function encodePlain(token: string, values: Float32Array | Float64Array, rows: number, columns: number): Uint8Array {
  const sizes = Buffer.alloc(10, 4);
  // Kaldi refuses a matrix that has columns but no rows.
  sizes.writeInt32LE(columns > 0 ? rows : 0, 1);
  sizes.writeInt32LE(rows > 0 ? columns : 0, 6);
  return entry(
    token,
    sizes,
    new Uint8Array(values.buffer, values.byteOffset, rows * columns * values.BYTES_PER_ELEMENT),
  );
}

function encodeCompressed(values: Float32Array, rows: number, columns: number): Uint8Array {
  const count = rows * columns;
  const address = inKernelMemory(values).byteOffset;
  const scratch = work.take(5 * (rows + 16));
  dsp.findBounds(address, count, scratch.byteOffset);
  const minimum = scratch[0] as number;
  const range = Math.fround((scratch[1] as number) - minimum || 1 + Math.abs(minimum));

  const header = Buffer.alloc(16);
  header.writeFloatLE(minimum, 0);
  header.writeFloatLE(range, 4);
  header.writeInt32LE(rows, 8);
  header.writeInt32LE(columns, 12);

  const twoByte = rows <= MAX_TWO_BYTE_ROWS;
  const length = twoByte ? 2 * count : 8 * columns + count;
  // The kernels write whole vectors.
  const payload = payloads.take(length + 16);
  if (twoByte) dsp.writeKeys(address, count, minimum, range, 0x8000, payload.byteOffset);
  else dsp.compressColumns(address, rows, columns, minimum, range, scratch.byteOffset, payload.byteOffset);
  return entry(twoByte ? "CM2" : "CM", header, payload.subarray(0, length));
}

function inKernelMemory(values: Float32Array): Float32Array {
  if (values.buffer === view(Uint8Array, 0, 0).buffer) return values;
  const copy = copies.take(values.length);
  copy.set(values);
  return copy;
}

function entry(token: string, header: Uint8Array, payload: Uint8Array): Uint8Array {
  const prefix = Buffer.concat([Buffer.from(`\0B${token} `), header]);
  // A copy out of shared memory goes byte by byte unless both sides are aligned alike.
  const skip = (((payload.byteOffset - prefix.length) % 8) + 8) % 8;
  const bytes = Buffer.allocUnsafeSlow(skip + prefix.length + payload.length)
    .fill(0, 0, skip)
    .subarray(skip);
  bytes.set(prefix);
  bytes.set(payload, prefix.length);
  return bytes;
}
