// From power spectra to feature rows. Until `storeRows`, a value is a vector with one frame in each lane.
import { add, highHalves, mul, storeTransposed, sub } from "./vector";

/**
 * Triangular filters. The bins between two centres lie on the falling side of one filter and the rising side of the
 * next. `edges` has the address of the first bin of each such band, and of the end; `weights` has both sides' for each bin.
 */
export function melEnergies(edges: usize, weights: usize, filters: usize, energies: usize): void {
  let bin = load<u32>(edges);
  let weight = weights;
  let rising = f32x4.splat(0);
  for (let band: usize = 0; band <= filters; band++) {
    let falling = rising;
    rising = f32x4.splat(0);
    for (const end = load<u32>(edges + band * 4, 4); bin < end; bin += 16) {
      const power = v128.load(bin);
      rising = add(rising, mul(power, v128.load32_splat(weight)));
      falling = add(falling, mul(power, v128.load32_splat(weight, 4)));
      weight += 8;
    }
    if (band > 0) v128.store(energies + (band - 1) * 16, falling);
  }
}

/** Replaces each value by ln(max(value + offset, floor)), to within 1e-7 before rounding. */
export function logarithms(values: usize, count: usize, offset: f32, floor: f32): void {
  const offsets = f32x4.splat(offset),
    floors = f32x4.splat(floor),
    one = f32x4.splat(1);
  for (let value = values; value < values + count * 16; value += 16) {
    const x = f32x4.pmax(add(v128.load(value), offsets), floors);
    // x = m * 2^exponent with m between sqrt(1/2) and sqrt(2), and ln(m) = 2 atanh((m - 1) / (m + 1)).
    const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
    const m = i32x4.sub(x, i32x4.shl(exponent, 23));
    const s = f32x4.div(sub(m, one), add(m, one));
    const square = mul(s, s);
    const series = add(f32x4.splat(2), mul(square, add(f32x4.splat(0.666556), mul(square, f32x4.splat(0.41202)))));
    v128.store(value, add(mul(s, series), mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2))));
  }
}

/** Multiplies `values` by a row-major matrix. */
export function project(matrix: usize, rows: usize, columns: usize, values: usize, results: usize): void {
  let weight = matrix;
  for (let row: usize = 0; row < rows; row++) {
    let sum = f32x4.splat(0);
    for (let value = values; value < values + columns * 16; value += 16) {
      sum = add(sum, mul(v128.load(value), v128.load32_splat(weight)));
      weight += 4;
    }
    v128.store(results + row * 16, sum);
  }
}

/** Writes the four lanes as four rows of `count` floats, and up to three floats past them. */
export function storeRows(values: usize, count: i32, rows: usize): void {
  const width = usize(count) * 4;
  // Last columns first: what they spill into the next row is then overwritten.
  for (let column = (count - 1) & ~3; column >= 0; column -= 4) {
    const from = values + usize(column) * 16,
      to = rows + usize(column) * 4;
    const a = v128.load(from),
      b = v128.load(from, 16),
      c = v128.load(from, 32),
      d = v128.load(from, 48);
    inline.always(storeTransposed(a, b, c, d, to, to + width, to + 2 * width, to + 3 * width));
  }
}

/** Adds rows that start `stride` floats apart to f64 sums and sums of squares, which are padded to four columns. */
export function addRows(rows: usize, count: usize, stride: usize, columns: usize, sums: usize, squares: usize): void {
  for (let column: usize = 0; column < columns; column += 4) {
    const sum = sums + column * 8,
      square = squares + column * 8;
    let lowSum = v128.load(sum),
      highSum = v128.load(sum, 16),
      lowSquare = v128.load(square),
      highSquare = v128.load(square, 16);
    const first = rows + column * 4;
    for (let value = first; value < first + count * stride * 4; value += stride * 4) {
      const four = v128.load(value);
      const low = f64x2.promote_low_f32x4(four),
        high = f64x2.promote_low_f32x4(highHalves(four, four));
      lowSum = f64x2.add(lowSum, low);
      highSum = f64x2.add(highSum, high);
      lowSquare = f64x2.add(lowSquare, f64x2.mul(low, low));
      highSquare = f64x2.add(highSquare, f64x2.mul(high, high));
    }
    v128.store(sum, lowSum);
    v128.store(sum, highSum, 16);
    v128.store(square, lowSquare);
    v128.store(square, highSquare, 16);
  }
}
