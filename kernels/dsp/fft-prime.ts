import { add, mul, sub } from "./vector";

/** For each pair of inputs of a butterfly of up to 23 points, their complex sum and difference. */
const PAIRS = memory.data(11 * 64, 64);

function butterfly(radix: usize, first: usize, stride: usize, roots: usize): void {
  const last = first + (radix - 1) * stride,
    pairsEnd = PAIRS + (radix - 1) * 32;
  const firstR = v128.load(first),
    firstI = v128.load(first, 16);
  let totalR = firstR,
    totalI = firstI;
  for (let pair = PAIRS, low = first + stride, high = last; low < high; pair += 64, low += stride, high -= stride) {
    const sumR = add(v128.load(low), v128.load(high)),
      sumI = add(v128.load(low, 16), v128.load(high, 16));
    v128.store(pair, sumR);
    v128.store(pair, sumI, 16);
    v128.store(pair, sub(v128.load(low), v128.load(high)), 32);
    v128.store(pair, sub(v128.load(low, 16), v128.load(high, 16)), 48);
    totalR = add(totalR, sumR);
    totalI = add(totalI, sumI);
  }
  v128.store(first, totalR);
  v128.store(first, totalI, 16);
  let root = roots;
  for (let low = first + stride, high = last; low < high; low += stride, high -= stride) {
    let evenR = firstR,
      evenI = firstI,
      oddR = f32x4.splat(0),
      oddI = oddR;
    for (let pair = PAIRS; pair < pairsEnd; pair += 64, root += 8) {
      const cos = v128.load32_splat(root),
        sin = v128.load32_splat(root, 4);
      evenR = add(evenR, mul(v128.load(pair), cos));
      evenI = add(evenI, mul(v128.load(pair, 16), cos));
      oddR = add(oddR, mul(v128.load(pair, 32), sin));
      oddI = add(oddI, mul(v128.load(pair, 48), sin));
    }
    v128.store(low, add(evenR, oddI));
    v128.store(low, sub(evenI, oddR), 16);
    v128.store(high, sub(evenR, oddI));
    v128.store(high, add(evenI, oddR), 16);
  }
}

/** A pass of the FFT for a prime radix that has no butterfly of its own. */
export function primePass(radix: usize, points: usize, end: usize, stride: usize, roots: usize): void {
  for (let block = points; block < end; block += radix * stride) {
    for (let point = block; point < block + stride; point += 32) inline.always(butterfly(radix, point, stride, roots));
  }
}
