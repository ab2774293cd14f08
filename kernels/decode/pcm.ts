// Each decoder writes whole vectors, so its target needs room for three more samples.
import { held } from "../dsp/vector";

const order = memory.data(16, 16);

/** A swizzle that moves the top `used` bytes of each `width`-byte sample to the top of a `lane`-byte lane. */
function byteOrder(width: i32, used: i32, lane: i32, bigEndian: bool): v128 {
  for (let index = 0; index < 16; index++) {
    const fromTop = lane - 1 - (index % lane);
    const place = (index / lane) * width + (bigEndian ? width - used + fromTop : used - 1 - fromTop);
    store<u8>(order + index, fromTop < used && place < 16 ? place : 0x80);
  }
  return v128.load(order);
}

/** Integers of `used` bytes, in the low end of `width`-byte containers, to the ±1 scale. */
export function decodeIntegers(
  source: usize,
  count: i32,
  width: i32,
  used: i32,
  bigEndian: bool,
  unsigned: bool,
  target: usize,
): void {
  const swizzle = byteOrder(width, used, 4, bigEndian);
  const bias = held(reinterpret<f32>(unsigned ? i32.MIN_VALUE : 0));
  const scale = held(1.0 / 2147483648.0);
  const step = width <= 4 ? 4 : 2;
  for (const end = target + (count << 2); target < end; target += step << 2, source += step * width) {
    const whole = v128.xor(i8x16.swizzle(v128.load(source), swizzle), bias);
    v128.store(target, f32x4.mul(f32x4.convert_i32x4_s(whole), scale));
  }
}

/** Floats of four or eight bytes. Returns whether all are numbers within ±`limit`. */
export function decodeFloats(source: usize, count: i32, width: i32, bigEndian: bool, limit: f32, target: usize): bool {
  const swizzle = byteOrder(width, width, width, bigEndian);
  const end = target + (count << 2);
  for (let at = target; at < end; at += width === 4 ? 16 : 8, source += 16) {
    const raw = i8x16.swizzle(v128.load(source), swizzle);
    v128.store(at, width === 4 ? raw : f32x4.demote_f64x2_zero(raw));
  }
  for (let at = end; (at - target) & 15; at += 4) store<f32>(at, 0);
  const limits = f32x4.splat(limit);
  let within = i32x4.splat(-1);
  for (let at = target; at < end; at += 16) within = v128.and(within, f32x4.le(f32x4.abs(v128.load(at)), limits));
  return i32x4.all_true(within);
}

function expandMuLaw(code: i32): i32 {
  const bits = ~code;
  const magnitude = ((((bits & 15) << 3) + 132) << ((bits >> 4) & 7)) - 132;
  return bits & 128 ? -magnitude : magnitude;
}

function expandALaw(code: i32): i32 {
  const bits = code ^ 0x55;
  const segment = (bits >> 4) & 7;
  const step = ((bits & 15) << 4) + 8;
  const magnitude = segment === 0 ? step : (step + 256) << (segment - 1);
  return bits & 128 ? magnitude : -magnitude;
}

const levels = memory.data(256 * 4, 16);

/** G.711 codes. */
export function decodeCompanded(source: usize, count: i32, aLaw: bool, target: usize): void {
  for (let code = 0; code < 256; code++) {
    store<f32>(levels + (code << 2), f32(aLaw ? expandALaw(code) : expandMuLaw(code)) / 32768);
  }
  for (let index = 0; index < count; index++) {
    store<f32>(target + (index << 2), load<f32>(levels + (i32(load<u8>(source + index)) << 2)));
  }
}
