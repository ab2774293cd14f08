// The filter is real, so one complex transform carries eight blocks: four as real parts, four as imaginary parts.
import { add, mul, storeTransposed, sumOfLanes } from "./vector";

/** Copies eight blocks, `hop` floats apart, to the points whose addresses are listed (padded to a multiple of four). */
export function scatterBlocks(samples: usize, hop: usize, addresses: usize, length: usize): void {
  const step = hop * 4;
  for (let offset: usize = 0; offset < length * 4; offset += 16) {
    const entry = addresses + offset;
    const p0 = load<u32>(entry),
      p1 = load<u32>(entry, 4),
      p2 = load<u32>(entry, 8),
      p3 = load<u32>(entry, 12);
    inline.always(scatterFour(samples + offset, step, p0, p1, p2, p3));
    inline.always(scatterFour(samples + offset + 4 * step, step, p0 + 16, p1 + 16, p2 + 16, p3 + 16));
  }
}

function scatterFour(from: usize, step: usize, p0: usize, p1: usize, p2: usize, p3: usize): void {
  const a = v128.load(from),
    b = v128.load(from + step),
    c = v128.load(from + 2 * step),
    d = v128.load(from + 3 * step);
  inline.always(storeTransposed(a, b, c, d, p0, p1, p2, p3));
}

/** A move is the address of a point of one transform, that of a point of the other, and a gain. */
export function moveBins(moves: usize, count: usize): void {
  for (let move = moves; move < moves + count * 12; move += 12) {
    const from = load<u32>(move),
      to = load<u32>(move, 4),
      gain = v128.load32_splat(move, 8);
    v128.store(to, mul(v128.load(from), gain));
    v128.store(to, mul(v128.load(from, 16), gain), 16);
  }
}

/** Writes the listed points as eight blocks of `length` floats, end to end, and up to three floats past them. */
export function gatherBlocks(addresses: usize, length: i32, samples: usize): void {
  const step = usize(length) * 4;
  // Last samples first: what they spill into the next block is then overwritten.
  for (let index = (length - 1) & ~3; index >= 0; index -= 4) {
    const entry = addresses + usize(index) * 4,
      to = samples + usize(index) * 4;
    const p0 = load<u32>(entry),
      p1 = load<u32>(entry, 4),
      p2 = load<u32>(entry, 8),
      p3 = load<u32>(entry, 12);
    inline.always(gatherFour(p0, p1, p2, p3, to, step));
    inline.always(gatherFour(p0 + 16, p1 + 16, p2 + 16, p3 + 16, to + 4 * step, step));
  }
}

function gatherFour(p0: usize, p1: usize, p2: usize, p3: usize, to: usize, step: usize): void {
  const a = v128.load(p0),
    b = v128.load(p1),
    c = v128.load(p2),
    d = v128.load(p3);
  inline.always(storeTransposed(a, b, c, d, to, to + step, to + 2 * step, to + 3 * step));
}

/**
 * Writes `count` values of a 16-tap filter whose first tap is at sample (`start` + i * `step`) / `denominator`.
 * For each of `phases` equal parts of a sample, `table` holds 16 taps and their 16 differences to the next phase.
 */
export function interpolate(
  samples: usize,
  start: f64,
  step: f64,
  denominator: f64,
  table: usize,
  phases: i32,
  to: usize,
  count: usize,
): void {
  // The position is kept as a whole part and a remainder, so that it never drifts.
  const divisor = i64(denominator),
    wholeStep = usize(i64(step) / divisor) * 4,
    restStep = i64(step) % divisor;
  const phaseScale = (f64(phases) * 65536) / denominator;
  let sample = samples + usize(i64(start) / divisor) * 4;
  let rest = i64(start) % divisor;
  const fixedScale = i64(phaseScale * 4294967296.0);
  for (let output = to; output < to + count * 4; output += 4) {
    const phase = u32((rest * fixedScale) >> 32);
    const taps = table + usize(phase >> 16) * 128;
    const between = mul(f32x4.convert_i32x4_s(i32x4.splat(phase & 0xffff)), f32x4.splat(1.0 / 65536));
    const early = add(
      tap(v128.load(sample), v128.load(taps), v128.load(taps, 64), between),
      tap(v128.load(sample, 16), v128.load(taps, 16), v128.load(taps, 80), between),
    );
    const late = add(
      tap(v128.load(sample, 32), v128.load(taps, 32), v128.load(taps, 96), between),
      tap(v128.load(sample, 48), v128.load(taps, 48), v128.load(taps, 112), between),
    );
    store<f32>(output, sumOfLanes(add(early, late)));
    rest += restStep;
    const carries = rest >= divisor;
    rest -= select<i64>(divisor, 0, carries);
    sample += wholeStep + usize(carries) * 4;
  }
}

function tap(samples: v128, weights: v128, differences: v128, between: v128): v128 {
  return mul(samples, add(weights, mul(differences, between)));
}
