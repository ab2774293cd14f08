// Power spectra of four frames, `hop` bytes apart, one in each lane.
import { add, held, highHalves, lowHalves, mul, sub, sumOfLanes, zipHigh, zipLow } from "./vector";

/** Stores the four frames' means at `means`. */
export function frameMeans(samples: usize, hop: usize, length: usize, means: usize): void {
  const second = samples + hop,
    third = second + hop,
    fourth = third + hop;
  let a = f32x4.splat(0),
    b = a,
    c = a,
    d = a;
  let offset: usize = 0;
  for (; offset + 32 <= length * 4; offset += 32) {
    a = add(a, sumOfEight(samples + offset));
    b = add(b, sumOfEight(second + offset));
    c = add(c, sumOfEight(third + offset));
    d = add(d, sumOfEight(fourth + offset));
  }
  let sums = f32x4(sumOfLanes(a), sumOfLanes(b), sumOfLanes(c), sumOfLanes(d));
  for (; offset < length * 4; offset += 4) sums = add(sums, inline.always(sampleOfEach(samples + offset, hop)));
  v128.store(means, f32x4.div(sums, f32x4.splat(f32(length))));
}

function sumOfEight(samples: usize): v128 {
  return add(v128.load(samples), v128.load(samples, 16));
}

function sampleOfEach(sample: usize, hop: usize): v128 {
  return f32x4(load<f32>(sample), load<f32>(sample + hop), load<f32>(sample + 2 * hop), load<f32>(sample + 3 * hop));
}

/** Stores each frame's sum of squares about its mean, times `scale`, at `energies`. */
export function frameEnergies(
  samples: usize,
  hop: usize,
  length: usize,
  means: usize,
  scale: f32,
  energies: usize,
): void {
  for (let lane: usize = 0; lane < 4; lane++) {
    const mean = load<f32>(means + lane * 4);
    let sample = samples + lane * hop;
    const end = sample + length * 4;
    let sums = f32x4.splat(0);
    for (; sample + 16 <= end; sample += 16) {
      const centred = sub(v128.load(sample), f32x4.splat(mean));
      sums = add(sums, mul(centred, centred));
    }
    let sum = sumOfLanes(sums);
    for (; sample < end; sample += 4) sum += (load<f32>(sample) - mean) * (load<f32>(sample) - mean);
    store<f32>(energies + lane * 4, sum * scale);
  }
}

function windowLoop(
  samples: usize,
  hop: usize,
  steps: usize,
  stepsEnd: usize,
  means: v128,
  preemphasis: v128,
  shaped: bool,
): void {
  let previous = sub(inline.always(sampleOfEach(samples, hop)), means);
  let sample = samples;
  for (let step = steps; step < stepsEnd; step += 24) {
    const a = v128.load(sample),
      b = v128.load(sample + hop),
      c = v128.load(sample + 2 * hop),
      d = v128.load(sample + 3 * hop);
    const lowAb = zipLow(a, b),
      lowCd = zipLow(c, d),
      highAb = zipHigh(a, b),
      highCd = zipHigh(c, d);
    let x0 = lowHalves(lowAb, lowCd),
      x1 = highHalves(lowAb, lowCd),
      x2 = lowHalves(highAb, highCd),
      x3 = highHalves(highAb, highCd);
    if (shaped) {
      const c0 = sub(x0, means),
        c1 = sub(x1, means),
        c2 = sub(x2, means),
        c3 = sub(x3, means);
      x0 = sub(c0, mul(previous, preemphasis));
      x1 = sub(c1, mul(c0, preemphasis));
      x2 = sub(c2, mul(c1, preemphasis));
      x3 = sub(c3, mul(c2, preemphasis));
      previous = c3;
    }
    const first = load<u32>(step, 16),
      second = load<u32>(step, 20);
    v128.store(first, mul(x0, v128.load32_splat(step)));
    v128.store(first, mul(x1, v128.load32_splat(step, 4)), 16);
    v128.store(second, mul(x2, v128.load32_splat(step, 8)));
    v128.store(second, mul(x3, v128.load32_splat(step, 12)), 16);
    sample += 16;
  }
}

/**
 * Windows the frames into the points of a half-length complex transform: even samples are the real parts.
 * A step is four weights of the window, then the addresses of the two points that they go to.
 */
export function windowFrames(
  samples: usize,
  hop: usize,
  steps: usize,
  count: usize,
  means: usize,
  preemphasis: f32,
): void {
  const end = steps + count * 24,
    offsets = v128.load(means),
    factor = held(preemphasis);
  if (preemphasis !== 0 || v128.any_true(offsets))
    inline.always(windowLoop(samples, hop, steps, end, offsets, factor, true));
  else inline.always(windowLoop(samples, hop, steps, end, offsets, factor, false));
}

/** Clears the `count` points whose addresses are listed. */
export function clearPoints(addresses: usize, count: usize): void {
  const zero = f32x4.splat(0);
  for (let entry = addresses; entry < addresses + count * 4; entry += 4) {
    const point = load<u32>(entry);
    v128.store(point, zero);
    v128.store(point, zero, 16);
  }
}

/**
 * Turns the half-length transform into four times the power of bins 0 to `half`.
 * A pair is the addresses of points k and `half` - k, then the cosine and sine of bin k.
 */
export function binPowers(pairs: usize, half: usize, powers: usize): void {
  let pair = pairs;
  for (let low = powers, high = powers + half * 16; low <= high; low += 16, high -= 16) {
    const a = load<u32>(pair),
      b = load<u32>(pair, 4);
    const ar = v128.load(a),
      ai = v128.load(a, 16),
      br = v128.load(b),
      bi = v128.load(b, 16);
    const cos = v128.load32_splat(pair, 8),
      sin = v128.load32_splat(pair, 12);
    const evenR = add(ar, br),
      evenI = sub(ai, bi),
      oddR = add(ai, bi),
      oddI = sub(br, ar);
    const turnedR = sub(mul(oddR, cos), mul(oddI, sin)),
      turnedI = add(mul(oddR, sin), mul(oddI, cos));
    v128.store(low, power(add(evenR, turnedR), add(evenI, turnedI)));
    v128.store(high, power(sub(evenR, turnedR), sub(evenI, turnedI)));
    pair += 16;
  }
}

function power(real: v128, imaginary: v128): v128 {
  return add(mul(real, real), mul(imaginary, imaginary));
}
