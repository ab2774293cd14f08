import { add, mul } from "../dsp/vector";

/** Counts the neighbouring pairs, among a multiple of four samples, that both reach `level` once multiplied by `sign`. */
export function countPairsAbove(samples: usize, count: usize, sign: f32, level: f32): i32 {
  const signs = f32x4.splat(sign),
    levels = f32x4.splat(level);
  let previous = i32x4.splat(0),
    pairs = previous;
  for (let sample = samples; sample < samples + count * 4; sample += 16) {
    const above = f32x4.ge(mul(v128.load(sample), signs), levels);
    pairs = i32x4.sub(pairs, v128.and(above, v128.shuffle<i32>(previous, above, 3, 4, 5, 6)));
    previous = above;
  }
  pairs = i32x4.add(pairs, v128.shuffle<i32>(pairs, pairs, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Adds the four frames' power in each of a multiple of four bins to that bin's float at `totals`. */
export function addPowers(powers: usize, bins: usize, totals: usize): void {
  for (let bin: usize = 0; bin < bins; bin += 4) {
    const from = powers + bin * 16;
    const four = addNeighbours(
      addNeighbours(v128.load(from), v128.load(from, 16)),
      addNeighbours(v128.load(from, 32), v128.load(from, 48)),
    );
    v128.store(totals + bin * 4, add(v128.load(totals + bin * 4), four));
  }
}

function addNeighbours(a: v128, b: v128): v128 {
  return add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}
