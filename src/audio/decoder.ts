import { Rejection } from "../base/errors.ts";
import type { AudioSource } from "./audio-source.ts";
import type { AudioReader } from "./audio-types.ts";

/** A reader of one format. It does not own its source, and gives `bytes` only where the audio says where it ends. */
export interface Decoder extends Pick<AudioReader, "info" | "read" | "seek" | "close"> {
  readonly bytes?: number;
}

/** The usual length of a block, for each channel. */
export const BLOCK_SAMPLES = 1 << 16;

const HEAD_BYTES = 2048;
const MIN_RATE = 1000;
const MAX_RATE = 1_536_000;
const MAX_CHANNELS = 256;

/** Serves small pieces of a source from as few reads as possible. */
export class HeaderReader {
  readonly source: AudioSource;
  #held: Buffer = Buffer.alloc(0);
  #start = 0;

  constructor(source: AudioSource) {
    this.source = source;
  }

  /** Shorter than `length` only at the end of the source. */
  async peek(position: number, length: number): Promise<Buffer> {
    const end = Math.min(position + length, this.source.size);
    if (end <= position) return Buffer.alloc(0);
    if (position < this.#start || end > this.#start + this.#held.length) {
      const bytes = Buffer.allocUnsafe(Math.max(end - position, HEAD_BYTES));
      this.#held = bytes.subarray(0, await this.source.read(bytes, position));
      this.#start = position;
    }
    return this.#held.subarray(position - this.#start, end - this.#start);
  }

  async need(position: number, length: number): Promise<Buffer> {
    const bytes = await this.peek(position, length);
    if (bytes.length < length) throw new Rejection("truncated-audio", "the file ends inside its header");
    return bytes;
  }
}

export function hasText(bytes: Uint8Array, text: string, offset = 0): boolean {
  for (let index = 0; index < text.length; index++) {
    if (bytes[offset + index] !== text.charCodeAt(index)) return false;
  }
  return true;
}

/** Refuses header values that only damage gives, before any buffer is sized by them. */
export function checkLayout(sampleRate: number, channels: number): void {
  if (!Number.isInteger(sampleRate) || sampleRate < MIN_RATE || sampleRate > MAX_RATE) {
    throw new Rejection("corrupt-audio", `the sample rate is ${sampleRate} Hz, outside ${MIN_RATE} to ${MAX_RATE}`);
  }
  if (!Number.isInteger(channels) || channels < 1 || channels > MAX_CHANNELS) {
    throw new Rejection("corrupt-audio", `there are ${channels} channels, outside 1 to ${MAX_CHANNELS}`);
  }
}

export function truncated(found: number, promised: number, unit: string): Rejection {
  return new Rejection("truncated-audio", `the header promises ${promised} ${unit}, but there are ${found}`);
}

/** Views of the first `count` samples of each plane of `stride` samples. */
export function planesOf(samples: Float32Array, channels: number, stride: number, count: number): Float32Array[] {
  const planes: Float32Array[] = [];
  for (let channel = 0; channel < channels; channel++) {
    planes.push(samples.subarray(channel * stride, channel * stride + count));
  }
  return planes;
}
