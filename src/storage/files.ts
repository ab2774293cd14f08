import { Readable } from "node:stream";
import { byteOrder } from "../base/order.ts";
import { localStore } from "./local-store.ts";
import type { ByteSource, Entry, EntryKind, Store } from "./store.ts";

const STREAM_CHUNK_BYTES = 1 << 20;

function storeFor(_path: string): Store {
  return localStore;
}

export function openFile(path: string): Promise<ByteSource> {
  return storeFor(path).open(path);
}

export function kindOf(path: string): Promise<EntryKind | undefined> {
  return storeFor(path).kindOf(path);
}

/** A folder's entries in byte order, so that no result depends on the order of the directory. */
export async function listFolder(folder: string): Promise<Entry[]> {
  return (await storeFor(folder).list(folder)).sort((left, right) => byteOrder(left.name, right.name));
}

/** A whole file, or its first `limit` bytes. */
export async function readBytes(path: string, limit = Number.POSITIVE_INFINITY): Promise<Buffer> {
  const source = await openFile(path);
  try {
    const bytes = Buffer.allocUnsafe(Math.min(source.size, limit));
    return bytes.subarray(0, await source.read(bytes, 0));
  } finally {
    source.close();
  }
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  const source = await openFile(path);
  try {
    for (let position = 0; position < source.size; position += STREAM_CHUNK_BYTES) {
      const chunk = Buffer.allocUnsafe(Math.min(STREAM_CHUNK_BYTES, source.size - position));
      yield chunk.subarray(0, await source.read(chunk, position));
    }
  } finally {
    source.close();
  }
}

export function streamFile(path: string): Readable {
  return Readable.from(chunksOf(path), { objectMode: false });
}
