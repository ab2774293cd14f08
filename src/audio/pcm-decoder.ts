import { Scratch } from "../kernels/memory.ts";
import type { AudioSource } from "./audio-source.ts";
import type { AudioBlock, AudioInfo } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";
import { BLOCK_SAMPLES, type Decoder, truncated } from "./decoder.ts";
import { decodeFloats, deinterleave } from "./planes.ts";

/** A way of storing interleaved samples in packets of a fixed size. For plain PCM, a packet is one instant. */
export interface SampleCoding {
  readonly packetBytes: number;
  /** The samples of each channel in the first `bytes` bytes of the data. */
  samplesIn(bytes: number): number;
  /** Writes `count` interleaved floats, and perhaps three more. */
  decode(packets: Uint8Array, count: number, target: Float32Array): void;
}

export interface PcmKind {
  readonly type: "signed" | "unsigned" | "float" | "mu-law" | "a-law";
  /** The bytes that each sample takes up. */
  readonly width: number;
  /** How many of them, from the low end, hold the value. */
  readonly used?: number;
  readonly bigEndian: boolean;
}

const MAX_BLOCK_VALUES = 1 << 19;

export function pcmCoding({ type, width, used = width, bigEndian }: PcmKind, channels: number): SampleCoding {
  const packetBytes = width * channels;
  return {
    packetBytes,
    samplesIn: (bytes) => Math.floor(bytes / packetBytes),
    decode({ byteOffset: source }, count, { byteOffset: target }) {
      if (type === "mu-law" || type === "a-law") {
        decodeKernels().decodeCompanded(source, count, type === "a-law", target);
      } else if (type !== "float") {
        decodeKernels().decodeIntegers(source, count, width, used, bigEndian, type === "unsigned", target);
      } else decodeFloats(source, count, width, bigEndian, target);
    },
  };
}

/** Reads `dataBytes` bytes of packets from `start`. */
export class PcmDecoder implements Decoder {
  readonly info: AudioInfo;
  readonly bytes: number;
  readonly #source: AudioSource;
  readonly #coding: SampleCoding;
  readonly #start: number;
  readonly #input = new Scratch(Uint8Array);
  readonly #interleaved = new Scratch(Float32Array);
  readonly #planes = new Scratch(Float32Array);
  #done = 0;

  constructor(source: AudioSource, info: AudioInfo, coding: SampleCoding, start: number, dataBytes: number) {
    this.info = info;
    this.bytes = start + dataBytes;
    this.#source = source;
    this.#coding = coding;
    this.#start = start;
  }

  async read(): Promise<AudioBlock | undefined> {
    const { channels, numSamples } = this.info;
    const coding = this.#coding;
    const position = this.#start + this.#done;
    const before = coding.samplesIn(this.#done);
    const left = numSamples - before;
    if (left <= 0) return undefined;
    const blockSamples = Math.min(BLOCK_SAMPLES, MAX_BLOCK_VALUES / channels);
    const packets = Math.ceil(blockSamples / coding.samplesIn(coding.packetBytes));
    const input = this.#input.take(Math.min(packets * coding.packetBytes, this.bytes - position));
    const filled = await this.#source.read(input, position);
    if (filled < input.length) {
      throw truncated(coding.samplesIn(this.#done + filled), numSamples, "samples");
    }
    this.#done += filled;
    const count = Math.min(coding.samplesIn(filled), left);
    if (count === 0) return undefined;

    const interleaved = this.#interleaved.take(coding.samplesIn(filled) * channels + 3);
    coding.decode(input.subarray(0, filled), count * channels, interleaved);
    return deinterleave(interleaved, count, channels, this.#planes);
  }

  async seek(sample: number): Promise<number> {
    const { packetBytes, samplesIn } = this.#coding;
    this.#done = Math.floor(Math.min(sample, this.info.numSamples) / samplesIn(packetBytes)) * packetBytes;
    return samplesIn(this.#done);
  }

  close(): void {
    this.#input.release();
    this.#interleaved.release();
    this.#planes.release();
  }
}
