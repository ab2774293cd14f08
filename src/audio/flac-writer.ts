import { createHash } from "node:crypto";
import { Rejection } from "../base/errors.ts";
import { Scratch } from "../kernels/memory.ts";
import type { AudioWriter } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";
import { OutputFile } from "./output-file.ts";
import { interleave } from "./pcm16.ts";

/** The kernel has the same number. */
const FRAME_SAMPLES = 4096;
const FRAME_OVERHEAD_BYTES = 64;
const HEADER_BYTES = 42;
const MAX_CHANNELS = 8;
const MAX_RATE = 655_350;

class FlacWriter implements AudioWriter {
  readonly #file: OutputFile;
  readonly #sampleRate: number;
  readonly #channels: number;
  readonly #waiting = new Scratch(Int16Array);
  readonly #digest = createHash("md5");
  #numSamples = 0;
  #frames = 0;
  #smallestFrame = 0xffffff;
  #largestFrame = 0;

  constructor(path: string, sampleRate: number, channels: number) {
    this.#file = new OutputFile(path, HEADER_BYTES);
    this.#sampleRate = sampleRate;
    this.#channels = channels;
  }

  get #planes(): Int16Array {
    return this.#waiting.take(this.#channels * FRAME_SAMPLES);
  }

  write(planes: readonly Int16Array[]): void {
    const count = (planes[0] as Int16Array).length;
    // The signature is of the interleaved samples. The file's buffer lends the room for them.
    this.#digest.update(interleave(planes, this.#file.reserve(2 * planes.length * count)));
    const waiting = this.#planes;
    for (let done = 0; done < count; ) {
      const held = this.#numSamples % FRAME_SAMPLES;
      const taken = Math.min(count - done, FRAME_SAMPLES - held);
      for (const [channel, plane] of planes.entries()) {
        interleave([plane.subarray(done, done + taken)], waiting.subarray(channel * FRAME_SAMPLES + held));
      }
      done += taken;
      this.#numSamples += taken;
      if (held + taken === FRAME_SAMPLES) this.#encode(FRAME_SAMPLES);
    }
  }

  #encode(count: number): void {
    const channels = this.#channels;
    const planes = this.#planes.byteOffset;
    const target = this.#file.reserve(2 * channels * count + FRAME_OVERHEAD_BYTES).byteOffset;
    const bytes = decodeKernels().flacEncode(planes, count, channels, this.#sampleRate, this.#frames++, target);
    this.#file.advance(bytes);
    this.#smallestFrame = Math.min(this.#smallestFrame, bytes);
    this.#largestFrame = Math.max(this.#largestFrame, bytes);
  }

  #header(): Buffer {
    const header = Buffer.alloc(HEADER_BYTES);
    header.write("fLaC");
    header.writeUInt32BE(0x80000000 + HEADER_BYTES - 8, 4);
    header.writeUInt16BE(FRAME_SAMPLES, 8);
    header.writeUInt16BE(FRAME_SAMPLES, 10);
    header.writeUIntBE(Math.min(this.#smallestFrame, this.#largestFrame), 12, 3);
    header.writeUIntBE(this.#largestFrame, 15, 3);
    const layout = (this.#sampleRate << 8) | ((this.#channels - 1) << 5) | 15;
    header.writeBigUInt64BE((BigInt(layout) << 36n) | BigInt(this.#numSamples), 18);
    this.#digest.digest().copy(header, 26);
    return header;
  }

  async finish(): Promise<number> {
    const held = this.#numSamples % FRAME_SAMPLES;
    if (held > 0) this.#encode(held);
    this.#waiting.release();
    return this.#file.finish(this.#header());
  }

  abort(): void {
    this.#waiting.release();
    this.#file.abort();
  }
}

export function createFlacWriter(path: string, sampleRate: number, channels: number): AudioWriter {
  if (channels > MAX_CHANNELS || sampleRate > MAX_RATE) {
    throw new Rejection("beyond-flac", `FLAC cannot hold ${channels} channels at ${sampleRate} Hz`);
  }
  return new FlacWriter(path, sampleRate, channels);
}
