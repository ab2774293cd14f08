import { Rejection } from "../base/errors.ts";
import type { ByteSource } from "../storage/store.ts";
import { type Decoder, HeaderReader, hasText } from "./decoder.ts";
import { isFlacFrame, openFlac, openFlacFrames } from "./flac.ts";
import { openWav } from "./wav.ts";

/** Recognises audio by its content, and reads its header. */
export async function openDecoder(source: ByteSource): Promise<Decoder> {
  const header = new HeaderReader(source);
  const head = await header.peek(0, 16);
  if (head.length === 0) throw new Rejection("empty-audio", "the file has no bytes");
  if (hasText(head, "fLaC")) return openFlac(header, 0);
  if (isFlacFrame(head)) return openFlacFrames(header, 0);
  const decoder = hasText(head, "WAVE", 8) ? await openWav(header) : undefined;
  if (!decoder) throw new Rejection("not-audio", "the file is not WAV or FLAC");
  return decoder;
}
