import { once } from "node:events";
import { type Pack, pack } from "tar-stream";
import { CLIP_BYTES, readingAhead } from "../../storage/files.ts";
import { chunksOf, type FileRange, wholeFile } from "./file-range.ts";

/** It holds `text`, the bytes of `range`, or the audio of `decode` as WAV. */
interface TarFile {
  readonly name: string;
  readonly text?: string;
  readonly range?: FileRange;
  readonly decode?: FileRange;
}

/** The adjacent files of one utterance. */
type TarMember = readonly TarFile[];

async function add(archive: Pack, { name, text, range, decode }: TarFile): Promise<void> {
  const made = decode ? await (await import("./as-wav.ts")).asWav(decode) : Buffer.from(text ?? "");
  const entry = archive.entry({ name, size: range?.bytes ?? made.length, mtime: new Date(0) });
  for await (const chunk of range ? chunksOf(range) : [made]) {
    if (!entry.write(chunk)) await once(entry, "drain");
  }
  entry.end(undefined);
  await once(entry, "close");
}

async function fill(archive: Pack, members: readonly TarMember[]): Promise<void> {
  const ahead = readingAhead(members.flat(), ({ range }) => wholeFile(range), CLIP_BYTES);
  for await (const file of ahead) await add(archive, file);
  archive.finalize();
}

export function tarBytes(members: readonly TarMember[]): AsyncIterable<Uint8Array> {
  const archive = pack();
  fill(archive, members).catch((error) => archive.destroy(error));
  return archive as AsyncIterable<Uint8Array>;
}
