// From power spectra to feature rows. Until `storeRows`, a value is a vector with one frame in each lane.
import { add, held, highHalves, mul, storeTransposed, sub } from "./vector";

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

/** Replaces each value by ln(max(value * gain + offset, floor)), to within 1e-7 before rounding. */
export function logarithms(values: usize, count: usize, gain: f32, offset: f32, floor: f32): void {
  const gains = held(gain),
    offsets = held(offset),
    floors = held(floor),
    one = held(1),
    root = held(Mathf.SQRT1_2),
    ln2 = held(Mathf.LN2);
  const linear = held(2),
    cubic = held(0.666556),
    quintic = held(0.41202);
  for (let value = values; value < values + count * 16; value += 16) {
    const x = f32x4.pmax(add(mul(v128.load(value), gains), offsets), floors);
    // x = m * 2^exponent with m between sqrt(1/2) and sqrt(2), and ln(m) = 2 atanh((m - 1) / (m + 1)).
    const exponent = i32x4.shr_s(i32x4.sub(x, root), 23);
    const m = i32x4.sub(x, i32x4.shl(exponent, 23));
    const s = f32x4.div(sub(m, one), add(m, one));
    const square = mul(s, s);
    const series = add(linear, mul(square, add(cubic, mul(square, quintic))));
    v128.store(value, add(mul(s, series), mul(f32x4.convert_i32x4_s(exponent), ln2)));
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

/**
 * Adds a few rows that start `stride` floats apart to f64 sums and sums of squares, which are padded to four columns.
 * Single precision adds the differences from the first row, so a column that hardly varies keeps its small variance.
 */
export function addRows(rows: usize, count: usize, stride: usize, columns: usize, sums: usize, squares: usize): void {
  const counts = f64x2.splat(f64(count));
  for (let column: usize = 0; column < columns; column += 4) {
    const first = rows + column * 4,
      origin = v128.load(first);
    let sum = f32x4.splat(0),
      square = sum;
    for (let value = first + stride * 4; value < first + count * stride * 4; value += stride * 4) {
      const difference = sub(v128.load(value), origin);
      sum = add(sum, difference);
      square = add(square, mul(difference, difference));
    }
    const sumsAt = sums + column * 8,
      squaresAt = squares + column * 8;
    inline.always(addTwoColumns(origin, sum, square, counts, sumsAt, squaresAt));
    inline.always(addTwoColumns(upper(origin), upper(sum), upper(square), counts, sumsAt + 16, squaresAt + 16));
  }
}

function upper(four: v128): v128 {
  return highHalves(four, four);
}

function addTwoColumns(origin: v128, sum: v128, square: v128, counts: v128, sums: usize, squares: usize): void {
  const base = f64x2.promote_low_f32x4(origin),
    differences = f64x2.promote_low_f32x4(sum);
  const total = f64x2.add(differences, f64x2.mul(base, counts));
  const totalSquare = f64x2.add(f64x2.promote_low_f32x4(square), f64x2.mul(base, f64x2.add(total, differences)));
  v128.store(sums, f64x2.add(v128.load(sums), total));
  v128.store(squares, f64x2.add(v128.load(squares), totalSquare));
}
