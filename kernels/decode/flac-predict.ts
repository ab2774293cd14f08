// Prediction is serial within a subframe, so four subframes run in the four lanes of a vector. Their coefficients
// are scaled to one shift of 15. Sums may then wrap, but their top 17 bits are still exactly the sample, which is
// enough for 16-bit audio and its side channel.

const SHIFT = 15;
const MAX_ORDER = 32;
const MAX_LANE_ORDER = 12;

/** The current subframe's coefficients, newest sample first. */
export const coefficients = memory.data(MAX_ORDER * 4, 16);

/** For each tap, a vector of the four lanes' scaled coefficients. */
const taps = memory.data(MAX_ORDER * 16, 16);
const laneSamples = memory.data(16, 16);
const laneOrders = memory.data(16, 16);
let lanes = 0;
let laneLength = 0;
let highestOrder = 0;

function unfold(folded: u32): i32 {
  return i32(folded >> 1) ^ -i32(folded & 1);
}

/** Restores samples of up to 33 bits, whose warm-up is already in `samples`. */
export function restoreWide(residual: usize, count: i32, order: i32, shift: i32, samples: usize): void {
  for (let index = order; index < count; index++) {
    const at = samples + (index << 3);
    let sum: i64 = 0;
    for (let tap = order; tap > 0; tap--) {
      sum += i64(load<i32>(coefficients - 4 + (tap << 2))) * load<i64>(at - (tap << 3));
    }
    store<i64>(at, (sum >> shift) + unfold(load<u32>(residual + (index << 2))));
  }
}

function restoreLane(lane: i32, from: i32, to: i32): void {
  const samples = load<usize>(laneSamples + (lane << 2));
  const order = load<i32>(laneOrders + (lane << 2));
  for (let index = max(from, order); index < to; index++) {
    const at = samples + (index << 2);
    let sum = unfold(load<u32>(at)) << SHIFT;
    for (let tap = order; tap > 0; tap--) {
      sum += load<i32>(taps + ((tap - 1) << 4) + (lane << 2)) * load<i32>(at - (tap << 2));
    }
    store<i32>(at, sum >> SHIFT);
  }
}

/** Transposes four vectors of four samples. */
function transpose(a: usize, b: usize, c: usize, d: usize, toA: usize, toB: usize, toC: usize, toD: usize): void {
  const first = v128.load(a);
  const second = v128.load(b);
  const third = v128.load(c);
  const fourth = v128.load(d);
  const lowAb = v128.shuffle<i32>(first, second, 0, 4, 1, 5);
  const lowCd = v128.shuffle<i32>(third, fourth, 0, 4, 1, 5);
  const highAb = v128.shuffle<i32>(first, second, 2, 6, 3, 7);
  const highCd = v128.shuffle<i32>(third, fourth, 2, 6, 3, 7);
  v128.store(toD, v128.shuffle<i64>(highAb, highCd, 1, 3));
  v128.store(toC, v128.shuffle<i64>(highAb, highCd, 0, 2));
  v128.store(toB, v128.shuffle<i64>(lowAb, lowCd, 1, 3));
  v128.store(toA, v128.shuffle<i64>(lowAb, lowCd, 0, 2));
}

const STRETCH = 256;

/** A stretch of the four subframes, a vector for each instant, after the history that it needs. */
const rows = memory.data((MAX_ORDER + STRETCH) * 16, 16);

function term(row: usize, tap: usize): v128 {
  return i32x4.mul(v128.load(taps + (tap << 4)), v128.load(row - 16 - (tap << 4)));
}

function fourTerms(row: usize, tap: usize): v128 {
  const near = i32x4.add(inline.always(term(row, tap)), inline.always(term(row, tap + 1)));
  return i32x4.add(near, i32x4.add(inline.always(term(row, tap + 2)), inline.always(term(row, tap + 3))));
}

function restoreRows(row: usize, end: usize, order: i32): void {
  let newest = v128.load(row - 16);
  let second = v128.load(row - 32);
  let third = v128.load(row - 48);
  for (; row < end; row += 16) {
    const folded = v128.load(row);
    const sign = i32x4.shr_s(i32x4.shl(folded, 31), 31);
    let sum = i32x4.add(i32x4.shl(v128.xor(i32x4.shr_u(folded, 1), sign), SHIFT), inline.always(term(row, 3)));
    if (order > 4) sum = i32x4.add(sum, inline.always(fourTerms(row, 4)));
    if (order > 8) sum = i32x4.add(sum, inline.always(fourTerms(row, 8)));
    for (let tap = MAX_LANE_ORDER; tap < order; tap += 4) sum = i32x4.add(sum, inline.always(fourTerms(row, tap)));
    sum = i32x4.add(sum, i32x4.mul(v128.load(taps, 32), third));
    sum = i32x4.add(sum, i32x4.mul(v128.load(taps, 16), second));
    third = second;
    second = newest;
    newest = i32x4.shr_s(i32x4.add(sum, i32x4.mul(v128.load(taps), newest)), SHIFT);
    v128.store(row, newest);
  }
}

function restoreStretch(from: i32, count: i32, order: i32): void {
  // Idle lanes read the first lane's samples. They are written back first, so the real values replace theirs.
  const a = load<usize>(laneSamples);
  const b = lanes > 1 ? load<usize>(laneSamples, 4) : a;
  const c = lanes > 2 ? load<usize>(laneSamples, 8) : a;
  const d = lanes > 3 ? load<usize>(laneSamples, 12) : a;
  const first = rows + (order << 4);
  const end = first + (count << 4);
  for (let row = rows, at = (from - order) << 2; row < end; row += 64, at += 16) {
    inline.always(transpose(a + at, b + at, c + at, d + at, row, row + 16, row + 32, row + 48));
  }
  if (order === 4) inline.always(restoreRows(first, end, 4));
  else if (order === 8) inline.always(restoreRows(first, end, 8));
  else if (order === 12) inline.always(restoreRows(first, end, 12));
  else restoreRows(first, end, order);
  for (let row = first, at = from << 2; row < end; row += 64, at += 16) {
    inline.always(transpose(row, row + 16, row + 32, row + 48, a + at, b + at, c + at, d + at));
  }
}

/** Restores every queued subframe. */
export function restoreQueued(): void {
  if (lanes === 0) return;
  const order = max(4, (highestOrder + 3) & ~3);
  const start = min(order, laneLength);
  const end = max(start, laneLength & ~3);
  for (let lane = 0; lane < lanes; lane++) restoreLane(lane, 0, start);
  for (let from = start; from < end; from += STRETCH) restoreStretch(from, min(STRETCH, end - from), order);
  for (let lane = 0; lane < lanes; lane++) restoreLane(lane, end, laneLength);
  memory.fill(taps, 0, order << 4);
  lanes = 0;
  highestOrder = 0;
}

/** Queues a subframe of up to 17 bits, which holds its warm-up and then its folded residual, to be restored in place. */
export function queueSubframe(samples: usize, count: i32, order: i32, shift: i32): void {
  if (lanes === 4 || count !== laneLength) restoreQueued();
  for (let tap = 0; tap < order; tap++) {
    store<i32>(taps + (tap << 4) + (lanes << 2), load<i32>(coefficients + (tap << 2)) << (SHIFT - shift));
  }
  store<usize>(laneSamples + (lanes << 2), samples);
  store<i32>(laneOrders + (lanes << 2), order);
  laneLength = count;
  highestOrder = max(highestOrder, order);
  lanes++;
}
