// Writes frames of 16-bit samples. Like the reader, the writer works on mirrored bytes, from high addresses to low.

import { crc8, crc16 } from "./flac-crc";
import { fitPredictor, MAX_BLOCK, ORDER, PRECISION, predict, predictor } from "./flac-fit";
import { RATES } from "./flac-frames";
import { unmirror } from "./flac-mirror";

const MAX_CHANNELS = 8;
const MAX_PARTITION_ORDER = 5;
const MIN_PARTITION = 32;
const MAX_PARAMETER = 14;
const FRAME_BYTES = MAX_CHANNELS * MAX_BLOCK * 2 + 128;

const top = memory.data(FRAME_BYTES, 16) + FRAME_BYTES;
const residuals = memory.data((MAX_BLOCK + 8) * 4, 16);
/** A binary heap of partitions: those of order n start at index 2^n. Each has a sum and a Rice parameter. */
const sums = memory.data((2 << MAX_PARTITION_ORDER) * 8, 16);
const parameters = memory.data(2 << MAX_PARTITION_ORDER);

/** Just above the first byte that is not complete. */
let cursor: usize = 0;
/** The bits written last. The lowest `pending` of them belong to that byte. */
let recent: u64 = 0;
let pending: u32 = 0;

/** Writes 1 to 56 bits. */
function put(value: u64, count: u32): void {
  recent = (recent << count) | (value & ((u64(1) << count) - 1));
  pending += count;
  store<u64>(cursor - 8, recent << (64 - pending));
  cursor -= pending >> 3;
  pending &= 7;
}

function putLongCode(folded: u32, parameter: u32): void {
  let zeros = folded >> parameter;
  for (; zeros > 32; zeros -= 32) put(0, 32);
  put(1, zeros + 1);
  if (parameter > 0) put(folded, parameter);
}

/** Writes pairs of codes until one pair is too long for a word, and returns where it stopped. */
function putCodePairs(at: usize, end: usize, parameter: u32): usize {
  const stop: u32 = 1 << parameter;
  let place = cursor;
  let bits = recent;
  let held = pending;
  for (; at + 8 <= end; at += 8) {
    const first = load<u32>(at);
    const second = load<u32>(at, 4);
    const secondLength = (second >> parameter) + parameter + 1;
    const length = (first >> parameter) + parameter + 1 + secondLength;
    if (length > 56) break;
    const pair = (u64((first & (stop - 1)) | stop) << secondLength) | u64((second & (stop - 1)) | stop);
    bits = (bits << length) | pair;
    held += length;
    store<u64>(place - 8, bits << (64 - held));
    place -= held >> 3;
    held &= 7;
  }
  cursor = place;
  recent = bits;
  pending = held;
  return at;
}

function sumOf(at: usize, end: usize): u64 {
  let lanes = i64x2.splat(0);
  for (; at + 32 <= end; at += 32) {
    const four = i32x4.add(v128.load(at), v128.load(at, 16));
    lanes = i64x2.add(lanes, i64x2.add(i64x2.extend_low_i32x4_u(four), i64x2.extend_high_i32x4_u(four)));
  }
  let sum = u64(i64x2.extract_lane(lanes, 0) + i64x2.extract_lane(lanes, 1));
  for (; at < end; at += 4) sum += load<u32>(at);
  return sum;
}

/** Chooses a partition's parameter, and returns an upper bound on its bits. */
function planPartition(index: i32, length: i32): u64 {
  const sum = load<u64>(sums + (index << 3));
  let parameter = 0;
  while (parameter < MAX_PARAMETER && sum >> (parameter + 1) > u64(length - (length >> 3))) parameter++;
  store<u8>(parameters + index, parameter);
  return 4 + u64(length * (parameter + 1)) + (sum >> parameter);
}

/** The best partition order, or -1 when the samples might take less room as they are. */
function planPartitions(count: i32): i32 {
  let finest = min(ctz(count), MAX_PARTITION_ORDER);
  while (finest > 0 && count >> finest < MIN_PARTITION) finest--;
  const bytes = (count >> finest) << 2;
  for (let part = 0; part < 1 << finest; part++) {
    const start = residuals + part * bytes;
    store<u64>(sums + (((1 << finest) + part) << 3), sumOf(start, start + bytes));
  }
  let best = -1;
  let fewest = u64(max(0, 16 * count - ORDER * (16 + PRECISION) - 15));
  for (let order = finest; order >= 0; order--) {
    let bits: u64 = 0;
    for (let index = 1 << order; index < 2 << order; index++) {
      const halves = sums + (index << 4);
      if (order < finest) store<u64>(sums + (index << 3), load<u64>(halves) + load<u64>(halves, 8));
      bits += planPartition(index, count >> order);
    }
    if (bits >= fewest) continue;
    fewest = bits;
    best = order;
  }
  return best;
}

function putResidual(count: i32, order: i32): void {
  put(order, 6);
  let at = residuals + ORDER * 4;
  for (let part = 0; part < 1 << order; part++) {
    const parameter = u32(load<u8>(parameters + (1 << order) + part));
    const end = residuals + (((count >> order) * (part + 1)) << 2);
    put(parameter, 4);
    for (at = putCodePairs(at, end, parameter); at < end; at = putCodePairs(at + 4, end, parameter)) {
      putLongCode(load<u32>(at), parameter);
    }
  }
}

function putSamples(samples: usize, count: i32): void {
  for (let index = 0; index < count; index++) put(load<u16>(samples + (index << 1)), 16);
}

function putSubframe(samples: usize, count: i32): void {
  if (memory.compare(samples, samples + 2, (count - 1) << 1) === 0) {
    put(0, 8);
    putSamples(samples, 1);
    return;
  }
  const shift = fitPredictor(samples, count);
  predict(samples, count, shift, residuals);
  const order = planPartitions(count);
  put((order < 0 ? 1 : 31 + ORDER) << 1, 8);
  putSamples(samples, order < 0 ? count : ORDER);
  if (order < 0) return;
  put(PRECISION - 1, 4);
  put(shift, 5);
  for (let tap = ORDER - 1; tap >= 0; tap--) put(load<u16>(predictor + (tap << 1)), PRECISION);
  putResidual(count, order);
}

/** The frame number is coded like UTF-8. */
function putNumber(number: u32): void {
  const extra = number < 0x80 ? 0 : (30 - clz(number)) / 5;
  put((extra === 0 ? 0 : 0xff80 >> extra) | (number >> (6 * extra)), 8);
  for (let rest = i32(extra) - 1; rest >= 0; rest--) put(0x80 | ((number >> (6 * rest)) & 63), 8);
}

function rateCodeOf(rate: i32): i32 {
  for (let code = 1; code < 12; code++) if (load<i32>(RATES + (code << 2)) === rate) return code;
  return rate < 0x10000 ? 13 : rate % 10 === 0 && rate < 0xa0000 ? 14 : 0;
}

function putHeader(count: i32, channels: i32, rate: i32, number: u32): void {
  const rateCode = rateCodeOf(rate);
  put(0xfff8, 16);
  put(count === MAX_BLOCK ? ctz(MAX_BLOCK) : 7, 4);
  put(rateCode, 4);
  put(((channels - 1) << 4) | 8, 8);
  putNumber(number);
  if (count !== MAX_BLOCK) put(count - 1, 16);
  if (rateCode > 12) put(rateCode === 13 ? rate : rate / 10, 16);
  put(crc8(top, u32(top - cursor)), 8);
}

/**
 * Encodes `count` samples from each of up to eight planes of 4,096, and returns the frame's size. `target` needs room
 * for the samples and 64 bytes.
 */
export function flacEncode(planes: usize, count: i32, channels: i32, rate: i32, number: u32, target: usize): u32 {
  cursor = top;
  pending = 0;
  putHeader(count, channels, rate, number);
  for (let channel = 0; channel < channels; channel++) putSubframe(planes + channel * MAX_BLOCK * 2, count);
  if (pending > 0) put(0, 8 - pending);
  put(crc16(top, u32(top - cursor)), 16);
  const bytes = u32(top - cursor);
  unmirror(top, bytes, target);
  return bytes;
}
