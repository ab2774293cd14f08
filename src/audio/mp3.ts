import { Rejection } from "../base/errors.ts";
import type { AudioBlock, AudioFormat, AudioInfo } from "./audio-types.ts";
import { BLOCK_SAMPLES, type Decoder, type HeaderReader, hasText, truncated } from "./decoder.ts";
import { findFrames, frameAt, MAX_FRAME_BYTES, type MpegFrame, MpegFrames } from "./mpeg-frames.ts";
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

/** What an encoder says of the stream in its first frame, which holds no sound. A count of 0 is unknown. */
interface Summary {
  readonly frames: number;
  /** With this frame. */
  readonly bytes: number;
  /** The samples that the encoder added at each end. */
  readonly added?: { readonly delay: number; readonly padding: number };
}

function readSummary(frame: Buffer, { layer, samples, channels }: MpegFrame): Summary | undefined {
  if (layer !== 3) return undefined;
  if (hasText(frame, "VBRI", 36) && frame.length >= 54) {
    return { bytes: frame.readUInt32BE(46), frames: frame.readUInt32BE(50) };
  }
  const sideBytes = (samples === 1152 ? 16 : 8) * channels + (samples === 1152 && channels === 2 ? 0 : 1);
  let at = 4 + sideBytes;
  if (!hasText(frame, "Xing", at) && !hasText(frame, "Info", at)) return undefined;
  const field = (bytes: number): number => {
    at += bytes;
    return at > frame.length ? 0 : frame.readUInt32BE(at - 4);
  };
  const flags = field(8);
  const frames = flags & 1 ? field(4) : 0;
  const bytes = flags & 2 ? field(4) : 0;
  at += (flags & 4 ? 100 : 0) + (flags & 8 ? 4 : 0);
  if (!/^(LAME|Lav[cf])/.test(frame.toString("latin1", at, at + 4))) return { frames, bytes };
  const gaps = field(24);
  return { frames, bytes, added: { delay: (gaps >> 12) & 0xfff, padding: gaps & 0xfff } };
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
  /** Counted in the decoder's output, like the next one. */
  #decoded = 0;
  #wantedFrom: number;

  constructor(header: HeaderReader, info: AudioInfo, stream: Stream) {
    this.info = info;
    this.#header = header;
    this.#stream = stream;
    this.#output = new BlockBuilder(info.channels);
    this.#frames = new MpegFrames(header, stream.start, stream.layout);
    this.#wantedFrom = stream.firstSample;
  }

  async read(): Promise<AudioBlock | undefined> {
    const { layout, endSample } = this.#stream;
    this.#codec ??= await Mpg123.open();
    for (;;) {
      const frames = await this.#frames.next(Math.floor(BLOCK_SAMPLES / layout.samples));
      if (!frames) return this.#checkEnd();
      this.#codec.decode(frames, this.#output);
      const from = this.#decoded;
      this.#decoded += this.#output.length;
      const start = Math.max(from, this.#wantedFrom);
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
    const goal = Math.min(firstSample + sample, endSample);
    const skipped = Math.floor((goal / layout.samples - WARM_UP_FRAMES) / CYCLE_FRAMES) * CYCLE_FRAMES;
    const frames = await new MpegFrames(this.#header, start, layout).skip(skipped);
    this.#codec?.close();
    this.#codec = undefined;
    this.#frames = frames;
    this.#decoded = frames.count * layout.samples;
    // An estimate may overshoot, so the position stays within the frames that have been seen.
    const seen = await new MpegFrames(this.#header, frames.position, layout).skip(WARM_UP_FRAMES);
    this.#wantedFrom = Math.max(firstSample, Math.min(goal, this.#decoded + seen.count * layout.samples));
    return this.#wantedFrom - firstSample;
  }

  close(): void {
    this.#codec?.close();
    this.#output.release();
  }
}

/** From the mean size of the first frames. */
async function estimateFrames(header: HeaderReader, start: number): Promise<number> {
  const bytes = await header.peek(start, SAMPLED_BYTES);
  let count = 0;
  let end = 0;
  for (let frame = frameAt(bytes, 0); frame; frame = frameAt(bytes, end), count++) end += frame.bytes;
  return count && Math.round(((header.source.size - start) * count) / end);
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
  const total = (frames || (await estimateFrames(header, start))) * layout.samples;
  const end = total - Math.max(0, (added?.padding ?? 0) - DECODER_DELAY);
  const endSample = exact ? end : Number.POSITIVE_INFINITY;
  const { sampleRate, channels } = layout;
  const numSamples = Math.max(0, end - firstSample);
  const format = layout.layer === 3 && (exact || !summary) ? best : "other";
  const info = { format, sampleRate, channels, numSamples, estimated: !exact } as const;
  return new Mp3Decoder(header, info, { layout, start, promisedFrames: frames, firstSample, endSample });
}
