import { Rejection } from "../base/errors.ts";
import { type HeaderReader, hasText } from "./decoder.ts";
import { tagBytes } from "./tags.ts";

export interface MpegFrame {
  readonly layer: number;
  readonly sampleRate: number;
  readonly channels: number;
  readonly samples: number;
  readonly bytes: number;
}

/** In kbit/s, for the codes from 1 to 14. */
const BIT_RATES = {
  full: [
    [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
    [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  ],
  lowRateFirstLayer: [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  lowRate: [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
};
const SAMPLE_RATES = [44100, 48000, 32000];
/** What each version code divides the sample rate by. */
const RATE_DIVISORS = [4, 0, 2, 1];
export const MAX_FRAME_BYTES = 2881;
/** So many frames in a row are not chance. */
const CONVINCING_FRAMES = 4;
/** The most bytes that are neither frames nor tags, before the first frame or after the last. */
const MAX_STRAY_BYTES = 1 << 13;
const WINDOW_BYTES = 1 << 16;

export function frameAt(bytes: Buffer, at: number): MpegFrame | undefined {
  if (bytes[at] !== 0xff || at + 4 > bytes.length) return undefined;
  const word = bytes.readInt32BE(at);
  const divisor = RATE_DIVISORS[(word >> 19) & 3];
  const layer = 4 - ((word >> 17) & 3);
  const baseRate = SAMPLE_RATES[(word >> 10) & 3];
  const rates = divisor === 1 ? BIT_RATES.full[layer - 1] : BIT_RATES[layer === 1 ? "lowRateFirstLayer" : "lowRate"];
  const bitRate = rates?.[((word >> 12) & 15) - 1];
  if (word >> 21 !== -1 || layer === 4 || !divisor || !baseRate || !bitRate) return undefined;
  const sampleRate = baseRate / divisor;
  const samples = layer === 1 ? 384 : layer === 3 && divisor > 1 ? 576 : 1152;
  const slotBytes = layer === 1 ? 4 : 1;
  const slots = Math.floor((125 * samples * bitRate) / (sampleRate * slotBytes)) + ((word >> 9) & 1);
  return { layer, sampleRate, channels: ((word >> 6) & 3) === 3 ? 1 : 2, samples, bytes: slots * slotBytes };
}

/** The size of a layer III frame's side information. */
export function sideBytes({ samples, channels }: MpegFrame): number {
  return samples === 1152 ? 2 + 15 * channels : 1 + 8 * channels;
}

function sameLayout(left: MpegFrame, right: MpegFrame): boolean {
  return left.sampleRate === right.sampleRate && left.channels === right.channels && left.layer === right.layer;
}

/** Whether frames follow each other from `at`. Two are enough at the very start of a file that ends with them. */
function startsRun(bytes: Buffer, at: number): boolean {
  const first = frameAt(bytes, at);
  let count = 0;
  let end = at;
  for (let frame = first; frame && sameLayout(frame, first as MpegFrame); frame = frameAt(bytes, end)) {
    if (++count === CONVINCING_FRAMES) return true;
    end += frame.bytes;
  }
  return at === 0 && count >= 2 && (end >= bytes.length || hasText(bytes, "TAG", end));
}

/** Where the first run of frames starts, at or shortly after `position`. */
export async function findFrames(header: HeaderReader, position: number): Promise<number | undefined> {
  const bytes = await header.peek(position, MAX_STRAY_BYTES + CONVINCING_FRAMES * MAX_FRAME_BYTES);
  for (let at = bytes.indexOf(0xff); at >= 0 && at < MAX_STRAY_BYTES; at = bytes.indexOf(0xff, at + 1)) {
    if (startsRun(bytes, at)) return position + at;
  }
  return undefined;
}

/** Walks over the frames of a stream. MPEG audio has no checksum to speak of, so this chain is what can be verified. */
export class MpegFrames {
  readonly #header: HeaderReader;
  readonly #layout: MpegFrame;
  #window: Buffer = Buffer.alloc(0);
  #position: number;
  /** How many frames have been passed. */
  count = 0;

  constructor(header: HeaderReader, start: number, layout: MpegFrame) {
    this.#header = header;
    this.#position = start;
    this.#layout = layout;
  }

  /** The bytes of one to `limit` whole frames. Undefined at the end. */
  async next(limit: number): Promise<Buffer | undefined> {
    do {
      if (this.#window.length < MAX_FRAME_BYTES) this.#window = await this.#header.peek(this.#position, WINDOW_BYTES);
      let end = 0;
      for (const last = this.count + limit; this.count < last; this.count++) {
        const frame = frameAt(this.#window, end);
        if (!frame || !sameLayout(frame, this.#layout) || end + frame.bytes > this.#window.length) break;
        end += frame.bytes;
      }
      if (end > 0) return this.#advance(end);
    } while (await this.#passObstacle());
    return undefined;
  }

  #advance(bytes: number): Buffer {
    const passed = this.#window.subarray(0, bytes);
    this.#window = this.#window.subarray(bytes);
    this.#position += bytes;
    return passed;
  }

  /** Skips a tag, or returns false at the end of the audio. Anything else is a fault. */
  async #passObstacle(): Promise<boolean> {
    const header = this.#header;
    const left = header.source.size - this.#position;
    const place = `at byte ${this.#position}, after ${this.count} frames`;
    const tag = tagBytes(this.#window);
    if (tag > 0) {
      this.#advance(tag);
      return true;
    }
    const frame = frameAt(this.#window, 0);
    if (frame ? sameLayout(frame, this.#layout) : left < 4 && this.#window[0] === 0xff) {
      throw new Rejection("truncated-audio", `the file ends inside the frame ${place}`);
    }
    const resumed = await findFrames(header, this.#position);
    if (resumed === this.#position) throw new Rejection("audio-layout-changes", `the layout changes ${place}`);
    if (resumed === undefined && left <= MAX_STRAY_BYTES) return false;
    throw new Rejection("corrupt-audio", `the MPEG frames break off ${place}`);
  }
}
