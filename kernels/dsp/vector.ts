// Short names for arithmetic on four floats. The optimiser inlines all of them.

function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

const slot = memory.data(4, 4);

/** Four copies of a value for a loop to use. V8 would build a plain splat anew in every round, but never moves a load. */
function held(value: f32): v128 {
  store<f32>(slot, value);
  return v128.load32_splat(slot);
}

/** `pmin` and `pmax` are one instruction each, where `min` and `max` are several. */
function clamp(value: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(value, low), high);
}

function sumOfLanes(a: v128): f32 {
  const pairs = add(a, highHalves(a, a));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

// A 4 x 4 transpose is a round of zips, then a round of halves.

function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

/** Stores lane 0 of `a`, `b`, `c` and `d` at `to0`, lane 1 at `to1`, and so on, in that order. */
function storeTransposed(a: v128, b: v128, c: v128, d: v128, to0: usize, to1: usize, to2: usize, to3: usize): void {
  const lowAb = zipLow(a, b);
  const lowCd = zipLow(c, d);
  const highAb = zipHigh(a, b);
  const highCd = zipHigh(c, d);
  v128.store(to0, lowHalves(lowAb, lowCd));
  v128.store(to1, highHalves(lowAb, lowCd));
  v128.store(to2, lowHalves(highAb, highCd));
  v128.store(to3, highHalves(highAb, highCd));
}

// Listed here because the compiler warns about vectors in any function that is declared with `export`.
export { add, clamp, held, highHalves, lowHalves, mul, storeTransposed, sub, sumOfLanes, zipHigh, zipLow };
