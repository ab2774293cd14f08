import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { decompress } from "fzstd";
import { type AsyncBuffer, type Compressors, type FileMetaData, parquetMetadataAsync, parquetRead } from "hyparquet";
import { Rejection } from "../base/errors.ts";
import type { ByteSource } from "../storage/store.ts";
import type { AudioSource } from "./audio-source.ts";

/** How much of a row group is read at once, where an offset index lets pages be read singly. */
const BATCH_BYTES = 1 << 25;

const compressors: Compressors = {
  GZIP: (input, maxOutputLength) => gunzipSync(input, { maxOutputLength }),
  BROTLI: (input, maxOutputLength) => brotliDecompressSync(input, { maxOutputLength }),
  ZSTD: (input, length) => decompress(input, new Uint8Array(length)),
};

interface Batch {
  readonly key: string;
  readonly metadata: FileMetaData;
  readonly firstRow: number;
  readonly cells: readonly unknown[];
}

/** Rows are asked for in order, so a thread keeps those that came with the last one. */
let held: Batch | undefined;

function bufferOf(file: ByteSource): AsyncBuffer {
  return {
    byteLength: file.size,
    async slice(start, end = file.size) {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, file.size) - start));
      // Wrapped, so that a fault of the disk or the network is not taken for damage.
      await file.read(bytes, start).catch((cause) => Promise.reject(new ReadFailure("", { cause })));
      return bytes.buffer;
    },
  };
}

class ReadFailure extends Error {}

/** The rows that are best read together with `row`. */
function rowsAround({ row_groups }: FileMetaData, column: string, row: number): [number, number] {
  let start = 0;
  for (const group of row_groups) {
    const rows = Number(group.num_rows);
    if (row < start + rows) {
      const paged = group.columns.some(
        (chunk) => chunk.meta_data?.path_in_schema[0] === column && chunk.offset_index_offset,
      );
      const batch = Math.ceil((rows * BATCH_BYTES) / Number(group.total_byte_size));
      return paged ? [row, Math.min(row + batch, start + rows)] : [start, start + rows];
    }
    start += rows;
  }
  throw new Error(`it has only ${start} rows`);
}

async function readBatch(source: ByteSource, key: string, column: string, row: number): Promise<Batch> {
  const file = bufferOf(source);
  const metadata = held?.key === key ? held.metadata : await parquetMetadataAsync(file);
  held = undefined;
  const [rowStart, rowEnd] = rowsAround(metadata, column, row);
  let cells: unknown[] = [];
  await parquetRead({
    ...{ file, metadata, columns: [column], rowStart, rowEnd, compressors, utf8: false, useOffsetIndex: true },
    onComplete(rows: unknown[][]) {
      cells = rows.map(([cell]) => cell);
    },
  });
  return { key, metadata, firstRow: rowStart, cells };
}

/** The column holds encoded files, or structs with one under `bytes`. Rows count from 0, through the whole file. */
export async function openCell(file: ByteSource, path: string, column: string, row: number): Promise<AudioSource> {
  const key = [path, file.version, column].join("\0");
  let batch = held;
  if (batch?.key !== key || row < batch.firstRow || row >= batch.firstRow + batch.cells.length) {
    batch = undefined;
    try {
      held = batch = await readBatch(file, key, column, row);
    } catch (error) {
      if (error instanceof ReadFailure) throw error.cause;
      throw new Rejection("corrupt-audio", `row ${row} of ${path} cannot be read: ${(error as Error).message}`);
    }
  }
  const cell = batch.cells[row - batch.firstRow];
  const bytes = cell instanceof Uint8Array ? cell : (cell as { bytes?: unknown } | null | undefined)?.bytes;
  if (!(bytes instanceof Uint8Array)) {
    throw new Rejection("missing-audio", `row ${row} of ${path} holds no audio in the column ${column}`);
  }
  return {
    size: bytes.length,
    version: file.version,
    async read(target, position) {
      const part = bytes.subarray(position, position + target.length);
      target.set(part);
      return part.length;
    },
    close: () => file.close(),
  };
}
