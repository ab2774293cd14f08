// Kaldi's compressed matrices. A key is a value's place among 65,536 steps from the matrix's minimum to its maximum.
import { add, clamp, held, mul, storeTransposed, sub } from "./vector";

/** Adding this to a small float leaves the nearest integer in the low bits. */
const ROUNDER: f32 = 12582912;
/** Keys are stored less this, because 16-bit lanes compare fastest as signed numbers. */
const KEY_BIAS: i32 = 32768;

/** Stores the least and greatest of `count` floats at `bounds`. */
export function findBounds(values: usize, count: usize, bounds: usize): void {
  const end = values + count * 4;
  let low = v128.load32_splat(values),
    high = low;
  let value = values;
  for (; value + 32 <= end; value += 32) {
    const a = v128.load(value),
      b = v128.load(value, 16);
    low = f32x4.pmin(low, f32x4.pmin(a, b));
    high = f32x4.pmax(high, f32x4.pmax(a, b));
  }
  for (; value < end; value += 4) {
    low = f32x4.pmin(low, v128.load32_splat(value));
    high = f32x4.pmax(high, v128.load32_splat(value));
  }
  low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
  high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
  store<f32>(bounds, min(f32x4.extract_lane(low, 0), f32x4.extract_lane(low, 1)));
  store<f32>(bounds, max(f32x4.extract_lane(high, 0), f32x4.extract_lane(high, 1)), 4);
}

/** Writes the keys of `count` values, in whole vectors, each XORed with `flip`: 0x8000 undoes the bias. */
export function writeKeys(values: usize, count: usize, minimum: f32, range: f32, flip: i32, keys: usize): void {
  const minimums = held(minimum),
    ranges = held(range),
    steps = held(65535),
    rounder = held(ROUNDER),
    origin = held(ROUNDER + f32(KEY_BIAS)),
    flips = i16x8.splat(i16(flip));
  for (let index: usize = 0; index < count; index += 8) {
    const early = f32x4.div(sub(v128.load(values + index * 4), minimums), ranges),
      late = f32x4.div(sub(v128.load(values + index * 4, 16), minimums), ranges);
    const low = i32x4.sub(add(mul(early, steps), rounder), origin),
      high = i32x4.sub(add(mul(late, steps), rounder), origin);
    v128.store(keys + index * 2, v128.xor(i16x8.narrow_i32x4_s(low, high), flips));
  }
}

/** Copies four columns to four runs of floats that start `pitch` bytes apart. */
function copyColumns(first: usize, rows: usize, columns: usize, runs: usize, pitch: usize): void {
  const width = columns * 4;
  const last = first + (rows - 1) * width;
  let from = first;
  for (let to = runs; to < runs + rows * 4; to += 16) {
    const a = v128.load(from),
      b = v128.load(min(from + width, last)),
      c = v128.load(min(from + 2 * width, last)),
      d = v128.load(min(from + 3 * width, last));
    inline.always(storeTransposed(a, b, c, d, to, to + pitch, to + 2 * pitch, to + 3 * pitch));
    from += 4 * width;
  }
}

function sumOfCounts(counts: v128): i32 {
  const four = i32x4.extadd_pairwise_i16x8_s(counts);
  const two = i32x4.add(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return i32x4.extract_lane(two, 0) + i32x4.extract_lane(two, 1);
}

/**
 * Stores the keys that sorting would put at `rows / 4` and at three times that. They are found one bit at a time by
 * counting the keys below a guess, which has no branches to mispredict. The keys are padded with the greatest key.
 */
function findQuartiles(keys: usize, rows: usize, quartiles: usize): void {
  const end = keys + rows * 2,
    rank = i32(rows / 4);
  let lower = -KEY_BIAS,
    upper = -KEY_BIAS;
  for (let bit = 32768; bit > 0; bit >>= 1) {
    const lowerGuess = i16x8.splat(i16(lower + bit)),
      upperGuess = i16x8.splat(i16(upper + bit));
    let belowLower = 0,
      belowUpper = 0;
    for (let key = keys; key < end; ) {
      let lowerCounts = i16x8.splat(0),
        upperCounts = lowerCounts;
      // Short enough for a 16-bit count.
      for (const stop = min(end, key + 262144); key < stop; key += 32) {
        const a = v128.load(key),
          b = v128.load(key, 16);
        lowerCounts = i16x8.sub(lowerCounts, i16x8.add(i16x8.gt_s(lowerGuess, a), i16x8.gt_s(lowerGuess, b)));
        upperCounts = i16x8.sub(upperCounts, i16x8.add(i16x8.gt_s(upperGuess, a), i16x8.gt_s(upperGuess, b)));
      }
      belowLower += inline.always(sumOfCounts(lowerCounts));
      belowUpper += inline.always(sumOfCounts(upperCounts));
    }
    lower += bit & -i32(belowLower <= rank);
    upper += bit & -i32(belowUpper <= 3 * rank);
  }
  store<u16>(quartiles, lower + KEY_BIAS);
  store<u16>(quartiles, upper + KEY_BIAS, 2);
}

/** Stores a column's least key, its quartiles and its greatest key, moved apart so that they strictly rise. */
function writeColumnHeader(run: usize, rows: usize, minimum: f32, range: f32, keys: usize, header: usize): void {
  findBounds(run, rows, keys);
  writeKeys(keys, 2, minimum, range, 0x8000, keys);
  const least = min<i32>(load<u16>(keys), 65532),
    greatest = i32(load<u16>(keys, 2));
  writeKeys(run, rows, minimum, range, 0, keys);
  v128.store(keys + rows * 2, i16x8.splat(32767));
  v128.store(keys + rows * 2, i16x8.splat(32767), 16);
  findQuartiles(keys, rows, header + 2);
  const lower = min(max<i32>(load<u16>(header, 2), least + 1), 65533);
  const upper = min(max<i32>(load<u16>(header, 4), lower + 1), 65534);
  store<u16>(header, least);
  store<u16>(header, lower, 2);
  store<u16>(header, upper, 4);
  store<u16>(header, max(greatest, upper + 1), 6);
}

/** Neighbouring keys can stand for the same float. */
function slope(steps: f32, width: f32): v128 {
  return held(width > 0 ? steps / width : 0);
}

/** Bytes 0 to 64 span the lowest quarter of a column, 64 to 192 the middle half, and 192 to 255 the rest. */
function writeColumnBytes(run: usize, rows: usize, minimum: f32, range: f32, header: usize, bytes: usize): void {
  const step = range * f32(1.0 / 65535);
  const p0 = minimum + step * f32(load<u16>(header)),
    p25 = minimum + step * f32(load<u16>(header, 2));
  const p75 = minimum + step * f32(load<u16>(header, 4)),
    p100 = minimum + step * f32(load<u16>(header, 6));
  const lowSlope = slope(64, p25 - p0),
    middleSlope = slope(128, p75 - p25),
    highSlope = slope(63, p100 - p75);
  const lower = held(p25),
    upper = held(p75),
    rounder = held(ROUNDER),
    origin = held(ROUNDER + 64);
  for (let row: usize = 0; row < rows; row += 4) {
    const value = v128.load(run + row * 4);
    const middle = clamp(value, lower, upper),
      beyond = sub(value, middle);
    const outer = mul(beyond, v128.bitselect(lowSlope, highSlope, f32x4.lt(value, lower)));
    const level = add(add(mul(sub(middle, lower), middleSlope), outer), origin);
    const whole = i32x4.sub(level, rounder);
    const halves = i16x8.narrow_i32x4_s(whole, whole);
    v128.store32_lane(bytes + row, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}

/** Writes every column's header, then every column's bytes, and up to three more. `work` holds 5 * (`rows` + 16) floats. */
export function compressColumns(
  values: usize,
  rows: usize,
  columns: usize,
  minimum: f32,
  range: f32,
  work: usize,
  headers: usize,
): void {
  const pitch = ((rows + 15) & ~15) * 4,
    keys = work + 4 * pitch;
  for (let column: usize = 0; column < columns; column++) {
    if (column % 4 === 0) copyColumns(values + column * 4, rows, columns, work, pitch);
    const run = work + (column % 4) * pitch,
      header = headers + column * 8;
    writeColumnHeader(run, rows, minimum, range, keys, header);
    writeColumnBytes(run, rows, minimum, range, header, headers + columns * 8 + column * rows);
  }
}
