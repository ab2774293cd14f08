import { alignToByte, overran, readBits, startReading } from "./flac-bits";
import { crc8, crc16 } from "./flac-crc";
import { restoreQueued } from "./flac-predict";
import { LEFT_SIDE, MID_SIDE, readSubframe, SIDE_RIGHT, scaleNarrow, scaleWide, separate } from "./flac-subframes";

// Why decoding stopped. src/audio/flac-window.ts has the same numbers.
const GOOD = 0;
const NEEDS_INPUT = 1;
const NO_FRAME = 2;
const DAMAGED = 3;
const LAYOUT_CHANGED = 4;

// A call's results, as 64-bit floats at these offsets.
const OFFSET = 0;
const STATUS = 8;
const RATE = 16;
const CHANNELS = 24;
const DEPTH = 32;
const NUMBER = 40;
const NUMBERS_SAMPLES = 48;

export const RATES = memory.data<i32>([
  0, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000,
]);
const DEPTHS = memory.data<i8>([0, 8, 12, -1, 16, 20, 24, 32]);

// The last header read. A rate or depth of 0 stands for the stream's own.
let blockSize = 0;
let frameRate = 0;
let frameDepth = 0;
let frameChannels = 0;
let assignment = 0;
let frameNumber: u64 = 0;
let numbersSamples = false;

/** The frame or sample number, which is coded like UTF-8. */
function readNumber(): bool {
  const lead = readBits(8);
  const ones = clz(~(lead << 24));
  frameNumber = lead & (0x7f >> ones);
  for (let index: u32 = 1; index < ones; index++) frameNumber = (frameNumber << 6) | (readBits(8) & 63);
  return ones !== 1 && ones !== 8;
}

function readHeader(top: usize, offset: u32): bool {
  if (readBits(15) !== 0x7ffc) return false;
  numbersSamples = readBits(1) === 1;
  const sizeCode = readBits(4);
  const rateCode = readBits(4);
  assignment = readBits(4);
  frameChannels = assignment < LEFT_SIDE ? assignment + 1 : 2;
  frameDepth = load<i8>(DEPTHS + readBits(3));
  if (readBits(1) || sizeCode === 0 || rateCode === 15 || assignment > MID_SIDE || frameDepth < 0) return false;
  if (!readNumber()) return false;
  if (sizeCode === 6 || sizeCode === 7) blockSize = readBits((sizeCode - 5) << 3) + 1;
  else blockSize = sizeCode === 1 ? 192 : sizeCode < 6 ? 144 << sizeCode : 1 << sizeCode;
  if (rateCode < 12) frameRate = load<i32>(RATES + (rateCode << 2));
  else frameRate = rateCode === 12 ? readBits(8) * 1000 : readBits(16) * (rateCode === 13 ? 1 : 10);
  readBits(8);
  return !overran() && crc8(top - offset, alignToByte() - offset) === 0;
}

/** Looks for a frame header from `offset` on, and describes it in `results`. */
export function flacFindFrame(top: usize, offset: u32, length: u32, results: usize): bool {
  for (; offset < length; offset++) {
    if (load<u8>(top - 1 - offset) !== 0xff) continue;
    startReading(top, offset, length);
    if (!readHeader(top, offset)) continue;
    store<f64>(results, offset, OFFSET);
    store<f64>(results, frameRate, RATE);
    store<f64>(results, frameChannels, CHANNELS);
    store<f64>(results, frameDepth, DEPTH);
    store<f64>(results, f64(frameNumber), NUMBER);
    store<f64>(results, numbersSamples ? 1 : 0, NUMBERS_SAMPLES);
    return true;
  }
  return false;
}

// Frames wait in fours, so that their subframes fill the lanes of the predictor. Each record holds the frame's
// samples, its block size, its channel assignment and a byte of wasted bits for each channel.
const RECORD_BYTES = 32;
const WASTED = 12;
const waiting = memory.data(4 * RECORD_BYTES, 16);

function finishFrame(record: usize, channels: i32, depth: i32, planeBytes: usize, wide: usize): void {
  const samples = load<usize>(record);
  const count = load<i32>(record, 4);
  const pairing = load<i32>(record, 8);
  if (pairing >= LEFT_SIDE) {
    const firstWasted = load<u8>(record, WASTED);
    const secondWasted = load<u8>(record, WASTED + 1);
    if (wide) separate<i64>(wide, wide + (count << 3), count, pairing, firstWasted, secondWasted);
    else separate<i32>(samples, samples + planeBytes, count, pairing, firstWasted, secondWasted);
    store<u16>(record, 0, WASTED);
  }
  for (let channel = 0; channel < channels; channel++) {
    const exponent = i32(load<u8>(record + channel, WASTED)) + 1 - depth;
    const plane = samples + planeBytes * channel;
    if (wide) scaleWide(wide + ((channel * count) << 3), count, exponent, plane);
    else scaleNarrow(plane, count, exponent);
  }
}

function readBody(record: usize, samples: usize, depth: i32, planeBytes: usize, wide: usize): bool {
  const side = assignment < LEFT_SIDE ? -1 : assignment === SIDE_RIGHT ? 0 : 1;
  store<usize>(record, samples);
  store<i32>(record, blockSize, 4);
  store<i32>(record, assignment, 8);
  for (let channel = 0; channel < frameChannels; channel++) {
    const widePlane = wide ? wide + ((channel * blockSize) << 3) : 0;
    const wasted = readSubframe(samples + planeBytes * channel, widePlane, blockSize, depth + i32(channel === side));
    if (wasted < 0) return false;
    store<u8>(record + channel, wasted, WASTED);
  }
  alignToByte();
  readBits(16);
  return !overran();
}

/**
 * Decodes verified frames from `offset` into planes of `capacity` floats, until they hold `wanted` samples or are full,
 * and returns the count. Depths above 16 bits need `wide`: room for as many 64-bit integers as the planes have floats.
 */
export function flacDecode(
  top: usize,
  offset: u32,
  length: u32,
  rate: i32,
  channels: i32,
  depth: i32,
  planes: usize,
  capacity: i32,
  wanted: i32,
  wide: usize,
  results: usize,
): i32 {
  const planeBytes = usize(capacity) << 2;
  let status = GOOD;
  let count = 0;
  let more = true;
  while (more) {
    let record = waiting;
    for (const end = waiting + (wide ? 1 : 4) * RECORD_BYTES; record < end; record += RECORD_BYTES) {
      more = false;
      if (count >= wanted) break;
      startReading(top, offset, length);
      if (!readHeader(top, offset)) status = NO_FRAME;
      else if (
        frameChannels !== channels ||
        (frameRate && frameRate !== rate) ||
        (frameDepth && frameDepth !== depth)
      ) {
        status = LAYOUT_CHANGED;
      } else if (count + blockSize > capacity) break;
      else if (!readBody(record, planes + (count << 2), depth, planeBytes, wide)) status = DAMAGED;
      else if (crc16(top - offset, alignToByte() - offset) !== 0) status = DAMAGED;
      if (overran()) status = NEEDS_INPUT;
      if (status !== GOOD) break;
      offset = alignToByte();
      count += blockSize;
      more = true;
    }
    restoreQueued();
    for (let done = waiting; done < record; done += RECORD_BYTES) finishFrame(done, channels, depth, planeBytes, wide);
  }
  store<f64>(results, offset, OFFSET);
  store<f64>(results, status, STATUS);
  return count;
}
