import { hasText } from "./decoder.ts";

/** The size of the ID3v2 tag that `bytes` start with, or 0. */
export function leadingTagBytes(bytes: Buffer): number {
  if (!hasText(bytes, "ID3") || bytes.length < 10) return 0;
  const body = bytes.subarray(6, 10).reduce((size, byte) => (size << 7) | (byte & 127), 0);
  const hasFooter = bytes.readUInt8(5) & 16;
  return body + (hasFooter ? 20 : 10);
}

/** The size of the ID3 or APE tag that `bytes` start with, or 0. */
export function tagBytes(bytes: Buffer): number {
  if (hasText(bytes, "APETAGEX") && bytes.length >= 32) return 32 + bytes.readUInt32LE(12);
  return hasText(bytes, "TAG") ? 128 : leadingTagBytes(bytes);
}
