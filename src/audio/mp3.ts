import { Rejection } from "../base/errors.ts";
import type { AudioBlock, AudioFormat, AudioInfo } from "./audio-types.ts";
import { BLOCK_SAMPLES, type Decoder, type HeaderReader, truncated } from "./decoder.ts";
import { readSummary } from "./mp3-summary.ts";
import { findFrames, frameAt, MAX_FRAME_BYTES, type MpegFrame, MpegFrames, sideBytes } from "./mpeg-frames.ts";
import { Mpg123 } from "./mpg123.ts";
import { BlockBuilder } from "./planes.ts";
import { tagBytes } from "./tags.ts";

/** How late the decoder's filter banks make the signal. */
const DECODER_DELAY = 529;
const MAX_CLOSING_TAGS = 4;
/** Frames that fill the bit reservoir and the filter banks, even at the lowest bit rate. */
const WARM_UP_FRAMES = 64;
/** The synthesis buffer comes round in this many frames, so a jump by a multiple rounds just as playing does. */
const CYCLE_FRAMES = 8;
const SAMPLED_BYTES = 1 << 14;

/**
 * A frame that still fills the bit reservoir, but has no sound. One whose sound lies in frames that were skipped could
 * fail halfway, and put the synthesis buffer out of step.
 */
function muted(frame: Buffer, layout: MpegFrame): Buffer {
  if (layout.layer !== 3) return frame;
  const side = frame.readUInt8(1) & 1 ? 4 : 6;
  const copy = Buffer.from(frame).fill(0, side + 1, side + sideBytes(layout));
  // The reservoir's offset comes first, and has a ninth bit in MPEG-1.
  if (layout.samples === 1152) copy[side + 1] = frame.readUInt8(side + 1) & 0x80;
  return copy;
}

interface Stream {
  readonly layout: MpegFrame;
  /** Where the first frame with sound is. */
  readonly start: number;
  /** 0 when unknown. */
  readonly promisedFrames: number;
  /** The part of the decoder's output that is the recording. */
  readonly firstSample: number;
  readonly endSample: number;
}

class Mp3Decoder implements Decoder {
  readonly info: AudioInfo;
  readonly #header: HeaderReader;
  readonly #stream: Stream;
  readonly #output: BlockBuilder;
  #frames: MpegFrames;
  #codec: Mpg123 | undefined;
  /** Counted in the decoder's output, with the delay. */
  #decoded = 0;

  constructor(header: HeaderReader, info: AudioInfo, stream: Stream) {
    this.info = info;
    this.#header = header;
    this.#stream = stream;
    this.#output = new BlockBuilder(info.channels);
    this.#frames = new MpegFrames(header, stream.start, stream.layout);
  }

  async read(): Promise<AudioBlock | undefined> {
    const { layout, firstSample, endSample } = this.#stream;
    this.#codec ??= await Mpg123.open();
    for (;;) {
      const frames = await this.#frames.next(Math.floor(BLOCK_SAMPLES / layout.samples));
      if (!frames) return this.#checkEnd();
      this.#codec.decode(frames, this.#output);
      const from = this.#decoded;
      this.#decoded += this.#output.length;
      const start = Math.max(from, firstSample);
      const end = Math.min(this.#decoded, endSample);
      const block = this.#output.take(start - from, end - from);
      if (end > start) return block;
    }
  }

  #checkEnd(): undefined {
    const { layout, promisedFrames } = this.#stream;
    const { count } = this.#frames;
    const { estimated } = this.info;
    // Some encoders count the summary as a frame.
    if (count < promisedFrames - Number(estimated)) throw truncated(count, promisedFrames, "frames");
    if (count > promisedFrames && !estimated) {
      throw new Rejection("corrupt-audio", `the header accounts for ${promisedFrames} frames, but there are ${count}`);
    }
    if (this.#decoded !== count * layout.samples) {
      throw new Rejection(
        "corrupt-audio",
        `${count - this.#decoded / layout.samples} of ${count} frames do not decode`,
      );
    }
    return undefined;
  }

  /** There is no index to trust, so this counts the frames on the way. */
  async seek(sample: number): Promise<number> {
    const { layout, start, firstSample, endSample } = this.#stream;
    const goal = Math.floor(Math.min(firstSample + sample, endSample) / layout.samples);
    const skipped = Math.max(0, Math.floor((goal - WARM_UP_FRAMES) / CYCLE_FRAMES) * CYCLE_FRAMES);
    const frames = new MpegFrames(this.#header, start, layout);
    const codec = await Mpg123.open();
    this.#codec?.close();
    this.#codec = codec;
    this.#frames = frames;
    // libmpg123 holds back a lone frame, so the first few are simply played.
    while (frames.count < goal && goal > CYCLE_FRAMES) {
      const warming = frames.count >= skipped;
      const bytes = await frames.next(warming ? 1 : skipped - frames.count);
      if (!bytes) break;
      if (warming) codec.decode(goal - frames.count < CYCLE_FRAMES ? bytes : muted(bytes, layout), this.#output);
      this.#output.length = 0;
    }
    this.#decoded = frames.count * layout.samples;
    return Math.max(0, this.#decoded - firstSample);
  }

  close(): void {
    this.#codec?.close();
    this.#output.release();
  }
}

/** Estimates from the frames at the start and in the middle, which may differ when the bit rate varies. */
async function sampleFrames(header: HeaderReader, start: number): Promise<{ count: number; steady: boolean }> {
  const { size } = header.source;
  const middle = size - start > SAMPLED_BYTES ? await findFrames(header, Math.floor((start + size) / 2)) : undefined;
  const sizes: number[] = [];
  for (const position of middle === undefined ? [start] : [middle, start]) {
    const bytes = await header.peek(position, SAMPLED_BYTES);
    for (let at = 0, frame = frameAt(bytes, 0); frame; frame = frameAt(bytes, at)) {
      sizes.push(frame.bytes);
      at += frame.bytes;
    }
  }
  const sampled = sizes.reduce((sum, bytes) => sum + bytes, 0);
  const count = sampled && Math.round(((size - start) * sizes.length) / sampled);
  return { count, steady: Math.max(...sizes) - Math.min(...sizes) <= 1 };
}

/** Whether only tags follow. Files that were joined end to end hold more than their first summary says. */
async function endsAt(header: HeaderReader, position: number): Promise<boolean> {
  for (let tags = 0; tags < MAX_CLOSING_TAGS; tags++) position += tagBytes(await header.peek(position, 32));
  return position === header.source.size;
}

/** MPEG audio of any layer. Undefined unless frames start at or soon after `origin`. Plain MP3 gets the format `best`. */
export async function openMp3(header: HeaderReader, origin: number, best: AudioFormat): Promise<Decoder | undefined> {
  const first = await findFrames(header, origin);
  if (first === undefined) return undefined;
  const head = await header.peek(first, MAX_FRAME_BYTES);
  const layout = frameAt(head, 0) as MpegFrame;
  const summary = readSummary(head.subarray(0, layout.bytes), layout);
  const { frames = 0, bytes = 0, added } = summary ?? {};
  const { size } = header.source;
  if (bytes > size) throw truncated(size, bytes, "bytes");

  const start = summary ? first + layout.bytes : first;
  const exact = added !== undefined && frames > 0 && bytes > 0 && (await endsAt(header, first + bytes));
  const firstSample = added ? added.delay + DECODER_DELAY : 0;
  const { count, steady } = frames > 0 ? { count: frames, steady: false } : await sampleFrames(header, start);
  const total = count * layout.samples;
  const end = total - Math.max(0, (added?.padding ?? 0) - DECODER_DELAY);
  const endSample = exact ? end : Number.POSITIVE_INFINITY;
  const { sampleRate, channels } = layout;
  const numSamples = Math.max(0, end - firstSample);
  // libsndfile stops at its own estimate, which holds only for a steady bit rate.
  const format = layout.layer === 3 && (exact || (steady && !summary)) ? best : "other";
  const info = { format, sampleRate, channels, numSamples, estimated: !exact } as const;
  return new Mp3Decoder(header, info, { layout, start, promisedFrames: frames, firstSample, endSample });
}
