import { add, mul, sumOfLanes } from "../dsp/vector";

const CHUNK_BYTES = 1024;

function higher(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

function lower(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

function swapHalves(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 3, 0, 1);
}

function swapNeighbours(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 0, 3, 2);
}

/** One to one, so a difference that has entered the hash can only be undone by chance. */
function scramble(bits: v128): v128 {
  const product = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x85ebca6b));
  return v128.shuffle<u8>(product, product, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1);
}

/**
 * For each of `count` chunks of 256 samples, stores four floats at `summaries`: the sum, the sum of squares, the
 * greatest and the least. `state` holds a 128-bit hash, the f64 energy and the f32 peak, which the chunks are added to.
 */
export function summariseChunks(samples: usize, count: usize, summaries: usize, state: usize): void {
  let hash = v128.load(state);
  let energy = load<f64>(state, 16);
  let peaks = v128.load32_splat(state, 24);
  let sample = samples;
  for (let summary = summaries; summary < summaries + count * 16; summary += 16) {
    let sums = f32x4.splat(0),
      squares = sums,
      bits = sums,
      ordered = sums;
    let high = v128.load(sample),
      low = high;
    const end = sample + CHUNK_BYTES;
    do {
      const a = v128.load(sample),
        b = v128.load(sample, 16),
        c = v128.load(sample, 32),
        d = v128.load(sample, 48);
      sums = add(sums, add(add(a, b), add(c, d)));
      squares = add(squares, add(add(mul(a, a), mul(b, b)), add(mul(c, c), mul(d, d))));
      high = higher(high, higher(higher(a, b), higher(c, d)));
      low = lower(low, lower(lower(a, b), lower(c, d)));
      // Fletcher's checksum: the sum of the running sums depends on the order of the samples.
      const afterA = i32x4.add(bits, a),
        afterB = i32x4.add(afterA, b),
        afterC = i32x4.add(afterB, c);
      bits = i32x4.add(afterC, d);
      ordered = i32x4.add(ordered, i32x4.add(i32x4.add(afterA, afterB), i32x4.add(afterC, bits)));
      sample += 64;
    } while (sample < end);
    high = higher(high, swapHalves(high));
    high = higher(high, swapNeighbours(high));
    low = lower(low, swapHalves(low));
    low = lower(low, swapNeighbours(low));
    const chunkEnergy = sumOfLanes(squares);
    store<f32>(summary, sumOfLanes(sums));
    store<f32>(summary, chunkEnergy, 4);
    v128.store32_lane(summary, high, 0, 8);
    v128.store32_lane(summary, low, 0, 12);
    energy += chunkEnergy;
    peaks = higher(peaks, higher(high, f32x4.neg(low)));
    // Checksums miss pairs of changed signs, and the float sums do not.
    const chunkHash = i32x4.add(inline.always(scramble(i32x4.add(inline.always(scramble(sums)), ordered))), bits);
    hash = inline.always(scramble(i32x4.add(hash, chunkHash)));
  }
  v128.store(state, hash);
  store<f64>(state, energy, 16);
  v128.store32_lane(state, peaks, 0, 24);
}
