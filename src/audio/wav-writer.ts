import type { AudioWriter } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";
import { OutputFile } from "./output-file.ts";
import { WAV_HEADER_BYTES, wavHeader } from "./wav-header.ts";

export function createWavWriter(path: string, sampleRate: number, channels: number): AudioWriter {
  const file = new OutputFile(path, WAV_HEADER_BYTES);
  let numSamples = 0;
  return {
    write(planes) {
      const count = (planes[0] as Int16Array).length;
      const target = file.reserve(2 * channels * count);
      for (const [channel, plane] of planes.entries()) {
        decodeKernels().interleave16(plane.byteOffset, count, channels, channel, target.byteOffset);
      }
      file.advance(target.length);
      numSamples += count;
    },
    finish: async () => file.finish(wavHeader(sampleRate, channels, numSamples)),
    abort: () => file.abort(),
  };
}
