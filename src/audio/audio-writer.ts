import type { AudioWriter } from "./audio-types.ts";
import { createFlacWriter } from "./flac-writer.ts";
import { createWavWriter } from "./wav-writer.ts";

/** Starts a 16-bit file at a local path, whose folder must exist. */
export async function createAudioWriter(
  path: string,
  format: "wav" | "flac",
  sampleRate: number,
  channels: number,
): Promise<AudioWriter> {
  return (format === "flac" ? createFlacWriter : createWavWriter)(path, sampleRate, channels);
}
