import { held } from "../dsp/vector";

/** Copies one channel out of interleaved floats. */
export function deinterleave(source: usize, count: i32, channels: i32, channel: i32, target: usize): void {
  let index = 0;
  source += channel << 2;
  if (channels === 2) {
    for (; index + 4 <= count; index += 4) {
      const at = source + (index << 3);
      v128.store(target + (index << 2), v128.shuffle<f32>(v128.load(at), v128.load(at, 16), 0, 2, 4, 6));
    }
  }
  for (; index < count; index++) store<f32>(target + (index << 2), load<f32>(source + ((index * channels) << 2)));
}

/** Copies one channel into interleaved 16-bit samples. */
export function interleave16(source: usize, count: i32, channels: i32, channel: i32, target: usize): void {
  if (channels === 1) {
    memory.copy(target, source, count << 1);
    return;
  }
  for (let index = 0; index < count; index++) {
    store<u16>(target + ((index * channels + channel) << 1), load<u16>(source + (index << 1)));
  }
}

/** target = (sum + channel) × scale */
export function addChannel(sum: usize, channel: usize, count: i32, scale: f32, target: usize): void {
  const bytes = usize(count) << 2;
  const scales = f32x4.splat(scale);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    v128.store(target + at, f32x4.mul(f32x4.add(v128.load(sum + at), v128.load(channel + at)), scales));
  }
  for (; at < bytes; at += 4) store<f32>(target + at, (load<f32>(sum + at) + load<f32>(channel + at)) * scale);
}

/** Adding this leaves a small float's nearest integer in the low bits of the sum. */
const ROUNDER: f32 = 12582912;

/** Quantises a multiple of four samples, and returns how many lay beyond full scale. */
function quantiseFours(samples: usize, count: i32, gain: f32, pcm: usize, rounded: usize): i32 {
  const scale = held(gain * 32768),
    lowest = held(-32768),
    highest = held(32767),
    fullScale = held(32768),
    rounder = held(ROUNDER),
    step = held(1.0 / 32768);
  let beyond = i32x4.splat(0);
  for (const end = samples + (count << 2); samples < end; samples += 16, pcm += 8, rounded += 16) {
    const scaled = f32x4.mul(v128.load(samples), scale);
    const whole = i32x4.sub(f32x4.add(f32x4.pmin(highest, f32x4.pmax(lowest, scaled)), rounder), rounder);
    v128.store64_lane(pcm, i16x8.narrow_i32x4_s(whole, whole), 0);
    v128.store(rounded, f32x4.mul(f32x4.convert_i32x4_s(whole), step));
    beyond = i32x4.sub(beyond, f32x4.gt(f32x4.abs(scaled), fullScale));
  }
  return (
    i32x4.extract_lane(beyond, 0) +
    i32x4.extract_lane(beyond, 1) +
    i32x4.extract_lane(beyond, 2) +
    i32x4.extract_lane(beyond, 3)
  );
}

const tail = memory.data(32, 16);

export function quantise(samples: usize, count: i32, gain: f32, pcm: usize, rounded: usize): i32 {
  const rest = count & 3,
    most = count - rest;
  v128.store(tail, i32x4.splat(0));
  memory.copy(tail, samples + (most << 2), rest << 2);
  const beyond = quantiseFours(samples, most, gain, pcm, rounded) + quantiseFours(tail, 4, gain, tail + 16, tail);
  memory.copy(pcm + (most << 1), tail + 16, rest << 1);
  memory.copy(rounded + (most << 2), tail, rest << 2);
  return beyond;
}
