import { Rejection } from "../base/errors.ts";
import type { ByteSource } from "../storage/store.ts";
import type { AudioLocation, AudioReader } from "./audio-types.ts";
import { openDecoder } from "./formats.ts";
import { asRejection, openRange } from "./sources.ts";

/** Opens audio of any kind, reading only its header. Every fault of the data is a `Rejection`. */
export async function openAudio(location: AudioLocation): Promise<AudioReader> {
  let source: ByteSource | undefined;
  try {
    source = await openRange(location.path, location.offset, location.length);
    const opened = source;
    const decoder = await openDecoder(source);
    const { info } = decoder;
    if (info.numSamples === 0 && !info.estimated) throw new Rejection("empty-audio", "the file has no samples");
    return {
      info,
      bytes: source.size,
      version: source.version,
      read: () => decoder.read(),
      seek: decoder.seek?.bind(decoder),
      close() {
        decoder.close();
        opened.close();
      },
    };
  } catch (error) {
    source?.close();
    throw asRejection(error, location.path);
  }
}
