import { Rejection } from "../base/errors.ts";
import type { AudioBlock, AudioInfo } from "./audio-types.ts";
import { checkLayout, type Decoder, type HeaderReader, hasText, truncated } from "./decoder.ts";
import { FLAC_BLOCK_SAMPLES, type FlacLayout, FlacWindow, type FrameHeader, type Frames } from "./flac-window.ts";
import { tagBytes } from "./tags.ts";

const WINDOW_BYTES = 1 << 19;
/** Several times the largest frame stored without compression. */
const MAX_WINDOW_BYTES = 1 << 24;
const SEEK_WINDOW_BYTES = 1 << 16;
const MAX_METADATA_BLOCKS = 100_000;
/** About what speech compresses to. */
const TYPICAL_RATIO = 0.55;

interface FlacStream extends FlacLayout {
  /** 0 when unknown. */
  readonly numSamples: number;
  /** 0 unless all frames but the last have this size. */
  readonly blockSize: number;
  /** Where the first frame is. */
  readonly start: number;
}

class FlacDecoder implements Decoder {
  readonly info: AudioInfo;
  readonly #header: HeaderReader;
  readonly #stream: FlacStream;
  readonly #window: FlacWindow;
  #position: number;
  #sample = 0;

  constructor(header: HeaderReader, stream: FlacStream, tagged: boolean) {
    const { sampleRate, channels, depth, start } = stream;
    checkLayout(sampleRate, channels);
    const estimated = stream.numSamples === 0;
    const frameBytes = header.source.size - start;
    if (frameBytes <= 0 && !estimated) throw truncated(0, stream.numSamples, "samples");
    const numSamples = stream.numSamples || Math.ceil((frameBytes * 8) / (TYPICAL_RATIO * depth * channels));
    const ordinary = !estimated && !tagged && !header.source.runsOn && (depth === 8 || depth === 16 || depth === 24);
    const format = !ordinary ? "other" : depth === 16 ? "flac16" : "flac";
    this.info = { format, sampleRate, channels, numSamples, estimated };
    this.#header = header;
    this.#stream = stream;
    this.#window = new FlacWindow(header.source);
    this.#position = start;
  }

  /** Decodes from `position`, and loads more input until there is a whole frame or no more to be had. */
  async #framesAt(position: number, wanted: number, windowBytes: number): Promise<Frames> {
    const window = this.#window;
    if (window.heldFrom(position) === 0) await window.load(position, windowBytes);
    for (;;) {
      const frames = window.decode(position, this.#stream, wanted);
      if (frames.count > 0 || frames.stop !== "needs-input" || window.reachesEnd) return frames;
      const held = window.heldFrom(position);
      if (held >= MAX_WINDOW_BYTES) return { ...frames, stop: "damaged" };
      await window.load(position, Math.max(windowBytes, 2 * held));
    }
  }

  async read(): Promise<AudioBlock | undefined> {
    const total = this.#stream.numSamples;
    const left = total === 0 ? Number.POSITIVE_INFINITY : total - this.#sample;
    if (left === 0) return this.#checkEnd();
    const { block, count, end, stop } = await this.#framesAt(
      this.#position,
      Math.min(left, FLAC_BLOCK_SAMPLES),
      WINDOW_BYTES,
    );
    if (count > left) throw this.#tooLong();
    if (count === 0) return this.#explainStop(stop);
    this.#position = end;
    this.#sample += count;
    return block;
  }

  #tooLong(): Rejection {
    return new Rejection(
      "corrupt-audio",
      `more audio follows the ${this.#sample} samples that the header accounts for`,
    );
  }

  /** Tags and an archive's next entry may follow the last frame. More audio would be lost without a word. */
  async #checkEnd(): Promise<undefined> {
    const rest = await this.#header.peek(this.#position, 4);
    if (hasText(rest, "fLaC") || isFlacFrame(rest)) throw this.#tooLong();
    return undefined;
  }

  async #explainStop(stop: Frames["stop"]): Promise<undefined> {
    const place = `at byte ${this.#position}, after ${this.#sample} samples`;
    if (stop === "layout-changed") throw new Rejection("audio-layout-changes", `the layout changes ${place}`);
    const rest = await this.#header.peek(this.#position, 32);
    const ended = rest.length === 0 || tagBytes(rest) > 0;
    const total = this.#stream.numSamples;
    if (ended && total === 0) return undefined;
    if (!ended && stop !== "needs-input") throw new Rejection("corrupt-audio", `the frame ${place} is damaged`);
    if (total > 0) throw truncated(this.#sample, total, "samples");
    throw new Rejection("truncated-audio", `the file ends inside the frame ${place}`);
  }

  /** The first frame from `position` on that starts within a window's length and passes both of its CRCs. */
  async #verifiedFrame(position: number): Promise<FrameHeader | undefined> {
    for (let from = position; from < position + WINDOW_BYTES; ) {
      await this.#window.load(from, SEEK_WINDOW_BYTES);
      const frame = this.#window.findFrame(from);
      if (frame && (await this.#framesAt(frame.position, 1, SEEK_WINDOW_BYTES)).count > 0) return frame;
      if (!frame && this.#window.reachesEnd) break;
      from = frame ? frame.position + 1 : from + SEEK_WINDOW_BYTES;
    }
    return undefined;
  }

  async seek(sample: number): Promise<number> {
    const { start, blockSize, numSamples } = this.#stream;
    let position = start;
    let reached = 0;
    const first = sample > 0 ? await this.#verifiedFrame(start) : undefined;
    const unit = first?.numbersSamples ? 1 : blockSize;
    if (first?.position === start && unit > 0) {
      const goal = numSamples > 0 ? Math.min(sample, numSamples - 1) : sample;
      for (let high = this.#header.source.size; high - position > SEEK_WINDOW_BYTES; ) {
        const middle = Math.floor((position + high) / 2);
        const frame = await this.#verifiedFrame(middle);
        const frameStart = frame ? (frame.number - first.number) * unit : 0;
        if (frame && frame.position < high && frameStart > reached && frameStart <= goal) {
          position = frame.position;
          reached = frameStart;
        } else high = middle;
      }
    }
    this.#position = position;
    this.#sample = reached;
    return reached;
  }

  close(): void {
    this.#window.release();
  }
}

export function isFlacFrame(bytes: Uint8Array): boolean {
  return bytes[0] === 0xff && (bytes[1] === 0xf8 || bytes[1] === 0xf9);
}

/** A stream whose `fLaC` mark is at `origin`. */
export async function openFlac(header: HeaderReader, origin: number): Promise<Decoder> {
  const first = await header.need(origin + 4, 38);
  if ((first.readUInt32BE(0) & 0x7fffffff) !== 34) {
    throw new Rejection("corrupt-audio", "the FLAC file does not start with its stream information");
  }
  let start = origin + 4;
  for (let count = 0, last = false; !last; count++) {
    if (count === MAX_METADATA_BLOCKS) throw new Rejection("corrupt-audio", "the FLAC metadata does not end");
    const block = (count === 0 ? first : await header.need(start, 4)).readUInt32BE(0);
    last = block >>> 31 === 1;
    start += 4 + (block & 0xffffff);
  }
  if (start > header.source.size) throw truncated(header.source.size, start, "bytes of metadata");
  const layout = first.readUInt32BE(14);
  const stream = {
    sampleRate: layout >>> 12,
    channels: ((layout >> 9) & 7) + 1,
    depth: ((layout >> 4) & 31) + 1,
    numSamples: (layout & 15) * 2 ** 32 + first.readUInt32BE(18),
    blockSize: first.readUInt16BE(4) === first.readUInt16BE(6) ? first.readUInt16BE(4) : 0,
    start,
  };
  return new FlacDecoder(header, stream, origin > 0);
}

/** Frames with no metadata before them, as captured from a broadcast. Undefined when no frame is at `start`. */
export async function openFlacFrames(header: HeaderReader, start: number): Promise<Decoder | undefined> {
  const window = new FlacWindow(header.source);
  try {
    await window.load(start, 16);
    const frame = window.findFrame(start);
    if (frame?.position !== start || frame.depth === 0) return undefined;
    return new FlacDecoder(header, { ...frame, numSamples: 0, blockSize: 0, start }, false);
  } finally {
    window.release();
  }
}
