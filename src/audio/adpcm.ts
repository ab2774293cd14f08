import { Rejection } from "../base/errors.ts";
import { decodeKernels } from "./decode-kernels.ts";
import type { SampleCoding } from "./pcm-decoder.ts";

/** Four-bit IMA or Microsoft ADPCM. A block starts with one or two plain samples, and the last may be short. */
export function adpcmCoding(kind: "ima" | "microsoft", packetBytes: number, channels: number): SampleCoding {
  function samplesInBlock(bytes: number): number {
    if (kind === "ima") return Math.max(0, 8 * Math.floor(bytes / (4 * channels)) - 7);
    return bytes < 7 * channels ? 0 : Math.floor((2 * bytes) / channels) - 12;
  }
  const blockSamples = samplesInBlock(packetBytes);
  if (blockSamples === 0) throw new Rejection("corrupt-audio", `the ADPCM blocks have only ${packetBytes} bytes`);
  return {
    packetBytes,
    samplesIn: (bytes) => Math.floor(bytes / packetBytes) * blockSamples + samplesInBlock(bytes % packetBytes),
    decode(packets, _count, target) {
      const decodeBlock = kind === "ima" ? decodeKernels().decodeImaBlock : decodeKernels().decodeMicrosoftBlock;
      for (let block = 0; block * packetBytes < packets.length; block++) {
        const count = samplesInBlock(Math.min(packetBytes, packets.length - block * packetBytes));
        const place = target.byteOffset + 4 * block * blockSamples * channels;
        if (count > 0 && !decodeBlock(packets.byteOffset + block * packetBytes, count, channels, place)) {
          throw new Rejection("corrupt-audio", "an ADPCM block is damaged");
        }
      }
    },
  };
}
