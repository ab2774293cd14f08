import { allocate, Scratch } from "../kernels/memory.ts";
import type { AudioSource } from "./audio-source.ts";
import type { AudioBlock } from "./audio-types.ts";
import { decodeKernels } from "./decode-kernels.ts";
import { planesOf } from "./decoder.ts";

export interface FlacLayout {
  readonly sampleRate: number;
  readonly channels: number;
  readonly depth: number;
}

export interface FrameHeader extends FlacLayout {
  readonly position: number;
  readonly number: number;
  /** Whether `number` counts samples rather than frames. */
  readonly numbersSamples: boolean;
}

/** Why decoding stopped, in the order of the kernel's numbers. */
const STOPS = ["full", "needs-input", "no-frame", "damaged", "layout-changed"] as const;

export interface Frames {
  readonly block: AudioBlock;
  readonly count: number;
  /** The position in the source after the last good frame. */
  readonly end: number;
  readonly stop: (typeof STOPS)[number];
}

/** The longest frame that FLAC allows. */
export const FLAC_BLOCK_SAMPLES = 1 << 16;
const MIRROR_PADDING = 64;

type Results = [offset: number, stop: number, rate: number, channels: number, depth: number, number, number];

let sharedResults: Float64Array | undefined;

function results(): Float64Array & Results {
  sharedResults ??= allocate(Float64Array, 7);
  return sharedResults as Float64Array & Results;
}

/** A stretch of a FLAC file in kernel memory, and the frames in it. */
export class FlacWindow {
  readonly #source: AudioSource;
  readonly #input = new Scratch(Uint8Array);
  readonly #planes = new Scratch(Float32Array);
  readonly #wide = new Scratch(Float64Array);
  #top = 0;
  #start = 0;
  #length = 0;
  #reachesEnd = false;

  constructor(source: AudioSource) {
    this.#source = source;
  }

  get reachesEnd(): boolean {
    return this.#reachesEnd;
  }

  /** How many bytes from `position` on are held. */
  heldFrom(position: number): number {
    return position < this.#start ? 0 : Math.max(0, this.#start + this.#length - position);
  }

  async load(position: number, bytes: number): Promise<void> {
    const wanted = Math.min(bytes, this.#source.size - position);
    const input = this.#input.take(wanted + MIRROR_PADDING);
    this.#length = await this.#source.read(input.subarray(0, wanted), position);
    this.#start = position;
    this.#reachesEnd = this.#length < bytes;
    this.#top = decodeKernels().flacMirror(input.byteOffset, this.#length);
  }

  /** The next thing that looks like a frame header. A rate or depth of 0 stands for the stream's own. */
  findFrame(from: number): FrameHeader | undefined {
    const found = results();
    if (!decodeKernels().flacFindFrame(this.#top, from - this.#start, this.#length, found.byteOffset)) return undefined;
    const [offset, , sampleRate, channels, depth, number, numbersSamples] = found;
    return { position: this.#start + offset, sampleRate, channels, depth, number, numbersSamples: numbersSamples > 0 };
  }

  /** Decodes whole frames from `position`, until there are `wanted` samples or the next might not fit. */
  decode(position: number, { sampleRate, channels, depth }: FlacLayout, wanted: number): Frames {
    const planes = this.#planes.take(channels * FLAC_BLOCK_SAMPLES);
    const outcome = results();
    const count = decodeKernels().flacDecode(
      this.#top,
      position - this.#start,
      this.#length,
      sampleRate,
      channels,
      depth,
      planes.byteOffset,
      FLAC_BLOCK_SAMPLES,
      wanted,
      depth > 16 ? this.#wide.take(planes.length).byteOffset : 0,
      outcome.byteOffset,
    );
    const block = planesOf(planes, channels, FLAC_BLOCK_SAMPLES, count);
    return { block, count, end: this.#start + outcome[0], stop: STOPS[outcome[1]] as Frames["stop"] };
  }

  release(): void {
    this.#input.release();
    this.#planes.release();
    this.#wide.release();
  }
}
