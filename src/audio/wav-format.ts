import { Rejection } from "../base/errors.ts";
import { adpcmCoding } from "./adpcm.ts";
import { checkLayout } from "./decoder.ts";
import { type PcmKind, pcmCoding, type SampleCoding } from "./pcm-decoder.ts";

export interface WavFormat {
  readonly sampleRate: number;
  readonly channels: number;
  readonly coding: SampleCoding;
  /** The best `AudioFormat` that a file with these samples can have. */
  readonly grade: "wav16" | "wav" | "other";
}

const INTEGER = 1;
const EXTENSIBLE = 0xfffe;
const MPEG = new Set([0x50, 0x55]);
const ADPCM_KINDS: Readonly<Record<number, "ima" | "microsoft">> = { 2: "microsoft", 17: "ima" };
const PCM_TYPES: Readonly<Record<number, PcmKind["type"]>> = { 1: "signed", 3: "float", 6: "a-law", 7: "mu-law" };

/** Reads the body of a `fmt ` chunk. Undefined for a coding that is left to ffmpeg. */
export function readWavFormat(chunk: Buffer, bigEndian: boolean): WavFormat | "mpeg" | undefined {
  if (chunk.length < 16) throw new Rejection("corrupt-audio", `the fmt chunk has only ${chunk.length} bytes`);
  const field = (at: number, bytes: number): number =>
    bigEndian ? chunk.readUIntBE(at, bytes) : chunk.readUIntLE(at, bytes);
  const extensible = field(0, 2) === EXTENSIBLE && chunk.length >= 28;
  const tag = extensible ? field(24, 4) : field(0, 2);
  const channels = field(2, 2);
  const sampleRate = field(4, 4);
  const blockBytes = field(12, 2);
  const bits = field(14, 2);
  if (MPEG.has(tag)) return "mpeg";
  checkLayout(sampleRate, channels);
  const adpcm = ADPCM_KINDS[tag];
  if (adpcm && bits === 4 && !bigEndian) {
    return { sampleRate, channels, coding: adpcmCoding(adpcm, blockBytes, channels), grade: "wav" };
  }
  const type = PCM_TYPES[tag];
  if (!type) return undefined;

  const used = Math.ceil(bits / 8);
  // ALSA keeps 24 bits in the low end of four bytes. Any other block size that disagrees is a writer's slip.
  const width = tag === INTEGER && bits === 24 && blockBytes === 4 * channels ? 4 : used;
  const known = type === "float" ? bits === 32 || bits === 64 : tag === INTEGER ? used >= 1 && used <= 8 : bits === 8;
  if (!known) throw new Rejection("corrupt-audio", `the header gives ${bits}-bit ${type} samples`);
  const stored = tag === INTEGER && width === 1 ? "unsigned" : type;
  const coding = pcmCoding({ type: stored, width, used: extensible ? width : used, bigEndian }, channels);

  const ordinary = width === used && blockBytes === coding.packetBytes && (tag !== INTEGER || width <= 4);
  const plain = tag === INTEGER && !extensible && bits === 16 && field(8, 4) === sampleRate * blockBytes;
  return { sampleRate, channels, coding, grade: !ordinary ? "other" : plain ? "wav16" : "wav" };
}
