import { kernels } from "../kernels/instance.ts";

type Flag = boolean | number;

/** The exports of kernels/decode, where each is described. Arrays are passed as pointers. */
interface DecodeKernels {
  decodeIntegers(
    source: number,
    count: number,
    width: number,
    used: number,
    bigEndian: Flag,
    unsigned: Flag,
    target: number,
  ): void;
  decodeFloats(source: number, count: number, width: number, bigEndian: Flag, limit: number, target: number): Flag;
  decodeCompanded(source: number, count: number, aLaw: Flag, target: number): void;
  decodeImaBlock(block: number, count: number, channels: number, target: number): Flag;
  decodeMicrosoftBlock(block: number, count: number, channels: number, target: number): Flag;
  deinterleave(source: number, count: number, channels: number, channel: number, target: number): void;
  interleave16(source: number, count: number, channels: number, channel: number, target: number): void;
  addChannel(sum: number, channel: number, count: number, scale: number, target: number): void;
  quantise(samples: number, count: number, gain: number, pcm: number, rounded: number): number;
  flacEncode(planes: number, count: number, channels: number, rate: number, frame: number, target: number): number;
  flacMirror(bytes: number, length: number): number;
  flacFindFrame(top: number, offset: number, length: number, results: number): Flag;
  flacDecode(
    top: number,
    offset: number,
    length: number,
    rate: number,
    channels: number,
    depth: number,
    planes: number,
    capacity: number,
    wanted: number,
    wide: number,
    results: number,
  ): number;
}

export const decodeKernels = kernels<DecodeKernels>;
