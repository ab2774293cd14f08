import { hasText } from "./decoder.ts";
import { type MpegFrame, sideBytes } from "./mpeg-frames.ts";

/** What an encoder says of the stream in its first frame, which holds no sound. A count of 0 is unknown. */
interface Summary {
  readonly frames: number;
  /** With this frame. */
  readonly bytes: number;
  /** The samples that the encoder added at each end. */
  readonly added?: { readonly delay: number; readonly padding: number };
}

export function readSummary(frame: Buffer, layout: MpegFrame): Summary | undefined {
  if (layout.layer !== 3) return undefined;
  if (hasText(frame, "VBRI", 36) && frame.length >= 54) {
    return { bytes: frame.readUInt32BE(46), frames: frame.readUInt32BE(50) };
  }
  let at = 4 + sideBytes(layout);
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
