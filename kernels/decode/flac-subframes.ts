import { readBits, readResidual, readSigned, readUnary } from "./flac-bits";
import { coefficients, queueSubframe, restoreWide } from "./flac-predict";

export const LEFT_SIDE = 8;
export const SIDE_RIGHT = 9;
export const MID_SIDE = 10;

function put(samples: usize, wide: usize, index: i32, value: i64): void {
  if (wide) store<i64>(wide + (index << 3), value);
  else store<i32>(samples + (index << 2), i32(value));
}

/** The fixed predictors are signed binomial coefficients. */
function setFixedCoefficients(order: i32): void {
  for (let tap = 0, value = order; tap < order; tap++) {
    store<i32>(coefficients + (tap << 2), value);
    value = (-value * (order - tap - 1)) / (tap + 2);
  }
}

/**
 * Reads a subframe into `samples`, where it may wait for `restoreQueued`, or, when `wide` is given, into 64-bit
 * integers there. Returns its count of wasted bits, or -1 when it is malformed.
 */
export function readSubframe(samples: usize, wide: usize, count: i32, depth: u32): i32 {
  const kind = i32(readBits(7));
  const wasted = readBits(1) ? readUnary() + 1 : 0;
  if (wasted >= depth) return -1;
  depth -= wasted;
  if (kind === 0) {
    const value = readSigned(depth);
    for (let index = 0; index < count; index++) put(samples, wide, index, value);
    return wasted;
  }
  const linear = kind >= 32 && kind < 64;
  if (!linear && kind !== 1 && (kind < 8 || kind > 12)) return -1;
  const order = kind === 1 ? count : linear ? kind - 31 : kind - 8;
  if (order > count) return -1;
  for (let index = 0; index < order; index++) put(samples, wide, index, readSigned(depth));
  if (kind === 1) return wasted;

  let shift = 0;
  if (linear) {
    const precision = readBits(4) + 1;
    shift = i32(readSigned(5));
    if (precision === 16 || shift < 0) return -1;
    for (let tap = 0; tap < order; tap++) store<i32>(coefficients + (tap << 2), i32(readSigned(precision)));
  } else setFixedCoefficients(order);
  if (!readResidual(samples, count, order)) return -1;
  if (wide) restoreWide(samples, count, order, shift, wide);
  else queueSubframe(samples, count, order, shift);
  return wasted;
}

function powerOfTwo(exponent: i32): f32 {
  return reinterpret<f32>((127 + exponent) << 23);
}

/** Turns integers into floats in place, multiplied by 2^exponent. */
export function scaleNarrow(samples: usize, count: i32, exponent: i32): void {
  const scale = powerOfTwo(exponent);
  const scales = f32x4.splat(scale);
  const end = samples + (count << 2);
  for (; samples + 16 <= end; samples += 16) {
    v128.store(samples, f32x4.mul(f32x4.convert_i32x4_s(v128.load(samples)), scales));
  }
  for (; samples < end; samples += 4) store<f32>(samples, f32(load<i32>(samples)) * scale);
}

export function scaleWide(wide: usize, count: i32, exponent: i32, target: usize): void {
  const scale = powerOfTwo(exponent);
  for (let index = 0; index < count; index++) {
    store<f32>(target + (index << 2), f32(load<i32>(wide + (index << 3))) * scale);
  }
}

/** Turns a pair of correlated channels of `Sample` integers into left and right, with their wasted bits restored. */
export function separate<Sample extends number>(
  first: usize,
  second: usize,
  count: i32,
  assignment: i32,
  firstWasted: i32,
  secondWasted: i32,
): void {
  const size = sizeof<Sample>();
  for (const end = first + size * count; first < end; first += size, second += size) {
    let left = i64(load<Sample>(first)) << firstWasted;
    let right = i64(load<Sample>(second)) << secondWasted;
    if (assignment === SIDE_RIGHT) left += right;
    else {
      if (assignment === MID_SIDE) left += (right + 1) >> 1;
      right = left - right;
    }
    store<Sample>(first, left as Sample);
    store<Sample>(second, right as Sample);
  }
}
