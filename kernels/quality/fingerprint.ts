const POSITION_STEP: u32 = 0x9e3779b1;

/** Bytes in a fingerprint's state: f64 energy, f32 peak, then the u32 position and two u32 hash sums. */
const ENERGY = 0;
const PEAK = 8;
const POSITION = 12;
const FIRST_SUM = 16;
const SECOND_SUM = 20;

/** Single precision adds this many vectors before it hands over to double. */
const RUN_VECTORS = 256;

function scramble(bits: v128, multiplier: u32): v128 {
  const product = i32x4.mul(bits, i32x4.splat(multiplier));
  return v128.xor(product, i32x4.shr_u(product, 15));
}

function laneSum(vector: v128): u32 {
  const pairs = i32x4.add(vector, i32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/**
 * Adds samples to a running energy, peak and 64-bit hash. Each sample is scrambled with its position and the results
 * are added, so the hash does not depend on how a stream is cut into blocks.
 */
export function addToFingerprint(state: usize, samples: usize, count: i32): void {
  const position = load<u32>(state, POSITION);
  let keys = i32x4.mul(i32x4.add(i32x4.splat(position), i32x4(1, 2, 3, 4)), i32x4.splat(POSITION_STEP));
  let first = i32x4.splat(0);
  let second = first;
  let peak = f32x4.splat(load<f32>(state, PEAK));
  let energy = f64x2.splat(0);
  let index = 0;
  while (index < count) {
    const runEnd = min(count, index + 4 * RUN_VECTORS);
    let squares = f32x4.splat(0);
    for (; index < runEnd; index += 4) {
      const inside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - index));
      // Adding zero turns -0 into 0.
      const values = v128.and(f32x4.add(v128.load(samples + 4 * index), f32x4.splat(0)), inside);
      squares = f32x4.add(squares, f32x4.mul(values, values));
      peak = f32x4.pmax(peak, f32x4.abs(values));
      const once = inline.always(scramble(v128.xor(v128.xor(values, i32x4.shr_u(values, 16)), keys), 0x85ebca6b));
      const twice = inline.always(scramble(once, 0xc2b2ae35));
      first = i32x4.add(first, v128.and(once, inside));
      second = i32x4.add(second, v128.and(twice, inside));
      keys = i32x4.add(keys, i32x4.splat(POSITION_STEP << 2));
    }
    energy = f64x2.add(energy, f64x2.promote_low_f32x4(squares));
    energy = f64x2.add(energy, f64x2.promote_low_f32x4(f32x4.shuffle(squares, squares, 2, 3, 0, 1)));
  }
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 2, 3, 0, 1));
  store<f64>(state, load<f64>(state, ENERGY) + f64x2.extract_lane(energy, 0) + f64x2.extract_lane(energy, 1), ENERGY);
  store<f32>(state, max(f32x4.extract_lane(peak, 0), f32x4.extract_lane(peak, 1)), PEAK);
  store<u32>(state, position + count, POSITION);
  store<u32>(state, load<u32>(state, FIRST_SUM) + laneSum(first), FIRST_SUM);
  store<u32>(state, load<u32>(state, SECOND_SUM) + laneSum(second), SECOND_SUM);
}
