export const WAV_HEADER_BYTES = 44;
const SIZES_CHUNK_BYTES = 36;
const UNKNOWN = 0xffffffff;

/** The header of a 16-bit PCM file: 44 bytes, or the 80 of RF64 when the samples do not fit in 4 GiB. */
export function wavHeader(sampleRate: number, channels: number, numSamples: number): Buffer {
  const dataBytes = 2 * channels * numSamples;
  const long = dataBytes + WAV_HEADER_BYTES - 8 >= UNKNOWN;
  const header = Buffer.alloc(WAV_HEADER_BYTES + (long ? SIZES_CHUNK_BYTES : 0));
  const riffBytes = header.length - 8 + dataBytes;
  header.write(long ? "RF64" : "RIFF");
  header.writeUInt32LE(long ? UNKNOWN : riffBytes, 4);
  header.write("WAVE", 8);
  if (long) {
    header.write("ds64", 12);
    header.writeUInt32LE(SIZES_CHUNK_BYTES - 8, 16);
    header.writeBigUInt64LE(BigInt(riffBytes), 20);
    header.writeBigUInt64LE(BigInt(dataBytes), 28);
    header.writeBigUInt64LE(BigInt(numSamples), 36);
  }
  const format = header.length - 32;
  header.write("fmt ", format);
  header.writeUInt32LE(16, format + 4);
  header.writeUInt16LE(1, format + 8);
  header.writeUInt16LE(channels, format + 10);
  header.writeUInt32LE(sampleRate, format + 12);
  header.writeUInt32LE(2 * channels * sampleRate, format + 16);
  header.writeUInt16LE(2 * channels, format + 20);
  header.writeUInt16LE(16, format + 22);
  header.write("data", format + 24);
  header.writeUInt32LE(long ? UNKNOWN : dataBytes, format + 28);
  return header;
}
