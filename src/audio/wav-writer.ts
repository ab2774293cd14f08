import type { AudioWriter } from "./audio-types.ts";
import { OutputFile } from "./output-file.ts";
import { interleave } from "./pcm16.ts";
import { WAV_HEADER_BYTES, wavHeader } from "./wav-header.ts";

export function createWavWriter(path: string, sampleRate: number, channels: number): AudioWriter {
  const file = new OutputFile(path, WAV_HEADER_BYTES);
  let numSamples = 0;
  return {
    write(planes) {
      const count = (planes[0] as Int16Array).length;
      file.advance(interleave(planes, file.reserve(2 * channels * count)).length);
      numSamples += count;
    },
    finish: async () => file.finish(wavHeader(sampleRate, channels, numSamples)),
    abort: () => file.abort(),
  };
}
