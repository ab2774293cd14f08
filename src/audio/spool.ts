import { createWriteStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { temporaryFolder } from "../storage/temporary-folder.ts";

export interface Spool {
  readonly path: string;
  remove(): void;
}

/** Keeps a stream in a private temporary file, so that it can be read in any order and costs no memory. */
export async function spool(chunks: AsyncIterable<Uint8Array>): Promise<Spool> {
  const folder = temporaryFolder();
  const path = join(folder, "audio");
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  try {
    await pipeline(chunks, createWriteStream(path));
    return { path, remove };
  } catch (error) {
    remove();
    throw error;
  }
}
