// Fits the encoder's linear predictor to a block of 16-bit samples, and applies it.

export const MAX_BLOCK = 4096;
export const ORDER = 8;
/** With this many bits for each coefficient, predictions fit in 32 bits. */
export const PRECISION = 12;
/** A smaller shift would let residuals grow until their sums overflow. */
const MIN_SHIFT = 4;

/** The quantised coefficients, oldest sample first. */
export const predictor = memory.data(ORDER * 2, 16);

/** The windowed block, between margins of zeros. */
const windowed = memory.data((ORDER + MAX_BLOCK + 8) * 4, 16) + ORDER * 4;
const correlation = memory.data((ORDER + 1) * 8, 16);
const solution = memory.data(ORDER * 8, 16);

/** A flat top, with a smooth step over the quarter at each end. It is zero past the block. */
function applyWindow(samples: usize, count: i32): void {
  const one = f32x4.splat(1);
  const slope = f32(4) / f32(count);
  let rising = f32x4.mul(f32x4(0.5, 1.5, 2.5, 3.5), f32x4.splat(slope));
  for (let index = 0; index < count; index += 4) {
    const edge = f32x4.pmin(rising, f32x4.sub(f32x4.splat(4), rising));
    const part = f32x4.pmax(f32x4.pmin(edge, one), f32x4.splat(0));
    const weight = f32x4.mul(f32x4.mul(part, part), f32x4.sub(f32x4.splat(3), f32x4.add(part, part)));
    const values = f32x4.convert_i32x4_s(v128.load16x4_s(samples + (index << 1)));
    v128.store(windowed + (index << 2), f32x4.mul(values, weight));
    rising = f32x4.add(rising, f32x4.splat(4 * slope));
  }
  v128.store(windowed + (count << 2), f32x4.splat(0));
}

function addLag(lag: i32, sums: v128): void {
  const upper = v128.shuffle<f32>(sums, sums, 2, 3, 2, 3);
  const pair = f64x2.add(f64x2.promote_low_f32x4(sums), f64x2.promote_low_f32x4(upper));
  const at = correlation + (lag << 3);
  store<f64>(at, load<f64>(at) + f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1));
}

/** Three lags at a time, in stretches short enough for single precision. */
function correlate(count: i32): void {
  memory.fill(correlation, 0, (ORDER + 1) * 8);
  for (let from = 0; from < count; from += 256) {
    const end = windowed + (min(from + 256, count) << 2);
    for (let lag = 0; lag < ORDER; lag += 3) {
      let first = f32x4.splat(0);
      let second = first;
      let third = first;
      for (let at = windowed + (from << 2), past = at - ((lag + 2) << 2); at < end; at += 16, past += 16) {
        const values = v128.load(at);
        first = f32x4.add(first, f32x4.mul(values, v128.load(past, 8)));
        second = f32x4.add(second, f32x4.mul(values, v128.load(past, 4)));
        third = f32x4.add(third, f32x4.mul(values, v128.load(past)));
      }
      addLag(lag, first);
      addLag(lag + 1, second);
      addLag(lag + 2, third);
    }
  }
}

/** Levinson's recursion. It stops where rounding would make the filter unstable. */
function solve(): void {
  memory.fill(solution, 0, ORDER * 8);
  let error = load<f64>(correlation);
  for (let order = 0; order < ORDER; order++) {
    let rest = load<f64>(correlation + ((order + 1) << 3));
    for (let tap = 0; tap < order; tap++) {
      rest -= load<f64>(solution + (tap << 3)) * load<f64>(correlation + ((order - tap) << 3));
    }
    if (abs(rest) >= error) return;
    const reflection = rest / error;
    for (let low = 0, high = order - 1; low <= high; low++, high--) {
      const near = load<f64>(solution + (low << 3));
      const far = load<f64>(solution + (high << 3));
      store<f64>(solution + (low << 3), near - reflection * far);
      store<f64>(solution + (high << 3), far - reflection * near);
    }
    store<f64>(solution + (order << 3), reflection);
    error *= 1 - reflection * reflection;
  }
}

/** Fills `predictor`, and returns its shift. */
export function fitPredictor(samples: usize, count: i32): i32 {
  applyWindow(samples, count);
  correlate(count);
  solve();
  const limit = f64((1 << (PRECISION - 1)) - 1);
  let largest: f64 = 0;
  for (let tap = 0; tap < ORDER; tap++) largest = max(largest, abs(load<f64>(solution + (tap << 3))));
  let shift = 15;
  while (shift > MIN_SHIFT && largest * f64(1 << shift) > limit) shift--;
  // Each coefficient takes over the rounding error of the one before it.
  let carried: f64 = 0;
  for (let tap = 0; tap < ORDER; tap++) {
    carried += load<f64>(solution + (tap << 3)) * f64(1 << shift);
    const rounded = max(-limit, min(limit, nearest(carried)));
    store<i16>(predictor + ((ORDER - 1 - tap) << 1), i32(rounded));
    carried -= rounded;
  }
  return shift;
}

function pairTerm(past: usize, pair: usize): v128 {
  return i32x4.dot_i16x8_s(v128.load(past + (pair << 2)), v128.load32_splat(predictor + (pair << 2)));
}

/** The folded residuals of every second one of the eight samples whose history starts at `past`. */
function alternateResiduals(past: usize, shift: i32): v128 {
  const old = i32x4.add(inline.always(pairTerm(past, 0)), inline.always(pairTerm(past, 1)));
  const recent = i32x4.add(inline.always(pairTerm(past, 2)), inline.always(pairTerm(past, 3)));
  const actual = i32x4.shr_s(v128.load(past, 2 * ORDER - 2), 16);
  const residual = i32x4.sub(actual, i32x4.shr_s(i32x4.add(old, recent), shift));
  return v128.xor(i32x4.shl(residual, 1), i32x4.shr_s(residual, 31));
}

/** Writes a folded residual for each sample, zeros for the warm-up, and up to seven values too many. */
export function predict(samples: usize, count: i32, shift: i32, target: usize): void {
  memory.fill(target, 0, ORDER * 4);
  for (const end = samples + ((count - ORDER) << 1); samples < end; samples += 16, target += 32) {
    const even = inline.always(alternateResiduals(samples, shift));
    const odd = inline.always(alternateResiduals(samples + 2, shift));
    v128.store(target, v128.shuffle<i32>(even, odd, 0, 4, 1, 5), ORDER * 4);
    v128.store(target, v128.shuffle<i32>(even, odd, 2, 6, 3, 7), ORDER * 4 + 16);
  }
}
