import { once } from "node:events";
import { type Pack, pack } from "tar-stream";
import { chunksOf, type FileRange } from "./file-range.ts";

/** The adjacent files of one utterance. */
export interface TarMember {
  readonly files: readonly { readonly name: string; readonly text?: string; readonly range?: FileRange }[];
}

async function fill(archive: Pack, members: readonly TarMember[]): Promise<void> {
  for (const { files } of members) {
    for (const { name, text = "", range } of files) {
      const size = range?.bytes ?? Buffer.byteLength(text);
      const entry = archive.entry({ name, size, mtime: new Date(0) });
      for await (const chunk of range ? chunksOf(range) : [Buffer.from(text)]) {
        if (!entry.write(chunk)) await once(entry, "drain");
      }
      entry.end(undefined);
      await once(entry, "close");
    }
  }
  archive.finalize();
}

export function tarBytes(members: readonly TarMember[]): AsyncIterable<Uint8Array> {
  const archive = pack();
  fill(archive, members).catch((error) => archive.destroy(error));
  return archive as AsyncIterable<Uint8Array>;
}
