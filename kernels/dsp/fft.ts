// Four complex transforms at once, one in each lane, in place, by decimation in frequency.
// A point is 32 bytes: four real parts, then four imaginary parts. src/dsp/fft.ts makes the plans.
import { primePass } from "./fft-prime";
import { add, mul, sub } from "./vector";

function re(point: usize): v128 {
  return v128.load(point);
}

function im(point: usize): v128 {
  return v128.load(point, 16);
}

/** Stores output `index` of a butterfly, turned by its twiddle factor if the pass has any. */
function put(point: usize, real: v128, imaginary: v128, twiddles: usize, index: usize, twiddled: bool): void {
  if (twiddled && index > 0) {
    const factor = twiddles + (index - 1) * 8;
    const cos = v128.load32_splat(factor);
    const sin = v128.load32_splat(factor, 4);
    v128.store(point, sub(mul(real, cos), mul(imaginary, sin)));
    v128.store(point, add(mul(real, sin), mul(imaginary, cos)), 16);
  } else {
    v128.store(point, real);
    v128.store(point, imaginary, 16);
  }
}

/** Stores a - ib as output `index` at `first`, and a + ib as output `mirror` at `second`. */
function putPair(
  first: usize,
  second: usize,
  ar: v128,
  ai: v128,
  br: v128,
  bi: v128,
  twiddles: usize,
  index: usize,
  mirror: usize,
  twiddled: bool,
): void {
  inline.always(put(first, add(ar, bi), sub(ai, br), twiddles, index, twiddled));
  inline.always(put(second, sub(ar, bi), add(ai, br), twiddles, mirror, twiddled));
}

function butterfly2(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride;
  const r0 = re(p0),
    i0 = im(p0),
    r1 = re(p1),
    i1 = im(p1);
  inline.always(put(p0, add(r0, r1), add(i0, i1), twiddles, 0, twiddled));
  inline.always(put(p1, sub(r0, r1), sub(i0, i1), twiddles, 1, twiddled));
}

function butterfly3(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride;
  const cos = f32x4.splat(-0.5),
    sin = f32x4.splat(0.8660254037844386);
  const r0 = re(p0),
    i0 = im(p0),
    r1 = re(p1),
    i1 = im(p1),
    r2 = re(p2),
    i2 = im(p2);
  const sr = add(r1, r2),
    si = add(i1, i2);
  inline.always(put(p0, add(r0, sr), add(i0, si), twiddles, 0, twiddled));
  const ar = add(r0, mul(sr, cos)),
    ai = add(i0, mul(si, cos));
  inline.always(putPair(p1, p2, ar, ai, mul(sub(r1, r2), sin), mul(sub(i1, i2), sin), twiddles, 1, 2, twiddled));
}

function butterfly4(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride;
  const r0 = re(p0),
    i0 = im(p0),
    r1 = re(p1),
    i1 = im(p1),
    r2 = re(p2),
    i2 = im(p2),
    r3 = re(p3),
    i3 = im(p3);
  const evenR = add(r0, r2),
    evenI = add(i0, i2),
    oddR = add(r1, r3),
    oddI = add(i1, i3);
  inline.always(put(p0, add(evenR, oddR), add(evenI, oddI), twiddles, 0, twiddled));
  inline.always(put(p2, sub(evenR, oddR), sub(evenI, oddI), twiddles, 2, twiddled));
  inline.always(putPair(p1, p3, sub(r0, r2), sub(i0, i2), sub(r1, r3), sub(i1, i3), twiddles, 1, 3, twiddled));
}

// The larger butterflies have more values than there are registers. They transform the real parts first, leave the
// results where the outputs will go, and merge them in once the imaginary parts are done.

/** Finishes a pair of outputs from one part (`imaginary` or real) of a and b. */
function putPart(
  imaginary: bool,
  first: usize,
  second: usize,
  a: v128,
  b: v128,
  twiddles: usize,
  index: usize,
  mirror: usize,
  twiddled: bool,
): void {
  if (imaginary) {
    inline.always(putPair(first, second, re(first), a, re(second), b, twiddles, index, mirror, twiddled));
  } else {
    v128.store(first, a);
    v128.store(second, b);
  }
}

function part(imaginary: bool, point: usize): v128 {
  return imaginary ? im(point) : re(point);
}

function putSum(imaginary: bool, point: usize, sum: v128): void {
  if (imaginary) v128.store(point, sum, 16);
  else v128.store(point, sum);
}

function dot3(a: v128, x: v128, b: v128, y: v128, c: v128, z: v128): v128 {
  return add(add(mul(a, x), mul(b, y)), mul(c, z));
}

function half5(imaginary: bool, p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride,
    p4 = p3 + stride;
  const sin1 = f32x4.splat(0.9510565162951535),
    sin2 = f32x4.splat(0.5877852522924731);
  const x0 = part(imaginary, p0),
    x1 = part(imaginary, p1),
    x2 = part(imaginary, p2),
    x3 = part(imaginary, p3),
    x4 = part(imaginary, p4);
  const s1 = add(x1, x4),
    s2 = add(x2, x3),
    d1 = sub(x1, x4),
    d2 = sub(x2, x3),
    sum = add(s1, s2);
  // The two cosines are -1/4 plus and minus sqrt(5)/4.
  const centre = sub(x0, mul(sum, f32x4.splat(0.25))),
    spread = mul(sub(s1, s2), f32x4.splat(0.5590169943749475));
  inline.always(
    putPart(imaginary, p1, p4, add(centre, spread), add(mul(d1, sin1), mul(d2, sin2)), twiddles, 1, 4, twiddled),
  );
  putSum(imaginary, p0, add(x0, sum));
  inline.always(
    putPart(imaginary, p2, p3, sub(centre, spread), sub(mul(d1, sin2), mul(d2, sin1)), twiddles, 2, 3, twiddled),
  );
}

function half7(imaginary: bool, p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride,
    p4 = p3 + stride,
    p5 = p4 + stride,
    p6 = p5 + stride;
  // Taking the points in the order 1, 2, 4 makes the three outputs rotations of one sum.
  const cos1 = f32x4.splat(0.6234898018587336),
    sin1 = f32x4.splat(0.7818314824680298);
  const cos2 = f32x4.splat(-0.2225209339563144),
    sin2 = f32x4.splat(0.9749279121818236);
  const cos4 = f32x4.splat(-0.9009688679024191),
    sin4 = f32x4.splat(-0.4338837391175581);
  const x0 = part(imaginary, p0),
    x1 = part(imaginary, p1),
    x2 = part(imaginary, p2),
    x3 = part(imaginary, p3);
  const x4 = part(imaginary, p4),
    x5 = part(imaginary, p5),
    x6 = part(imaginary, p6);
  const s1 = add(x1, x6),
    s2 = add(x2, x5),
    s4 = add(x4, x3),
    d1 = sub(x1, x6),
    d2 = sub(x2, x5),
    d4 = sub(x4, x3);
  const a1 = add(x0, dot3(s1, cos1, s2, cos2, s4, cos4)),
    b1 = dot3(d1, sin1, d2, sin2, d4, sin4);
  inline.always(putPart(imaginary, p1, p6, a1, b1, twiddles, 1, 6, twiddled));
  putSum(imaginary, p0, add(add(x0, s1), add(s2, s4)));
  const a2 = add(x0, dot3(s1, cos2, s2, cos4, s4, cos1)),
    b2 = dot3(d1, sin2, d2, sin4, d4, sin1);
  inline.always(putPart(imaginary, p2, p5, a2, b2, twiddles, 2, 5, twiddled));
  const a4 = add(x0, dot3(s1, cos4, s2, cos1, s4, cos2)),
    b4 = dot3(d1, sin4, d2, sin1, d4, sin2);
  inline.always(putPart(imaginary, p4, p3, a4, b4, twiddles, 4, 3, twiddled));
}

function half8(imaginary: bool, p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride,
    p4 = p3 + stride;
  const p5 = p4 + stride,
    p6 = p5 + stride,
    p7 = p6 + stride;
  const root = f32x4.splat(Mathf.SQRT1_2);
  const x0 = part(imaginary, p0),
    x1 = part(imaginary, p1),
    x2 = part(imaginary, p2),
    x3 = part(imaginary, p3);
  const x4 = part(imaginary, p4),
    x5 = part(imaginary, p5),
    x6 = part(imaginary, p6),
    x7 = part(imaginary, p7);
  const s0 = add(x0, x4),
    s1 = add(x1, x5),
    s2 = add(x2, x6),
    s3 = add(x3, x7);
  const d0 = sub(x0, x4),
    d1 = sub(x1, x5),
    d2 = sub(x2, x6),
    d3 = sub(x3, x7);
  const even = add(s0, s2),
    odd = add(s1, s3),
    u = mul(sub(d1, d3), root),
    v = mul(add(d1, d3), root);
  inline.always(putPart(imaginary, p1, p7, add(d0, u), add(v, d2), twiddles, 1, 7, twiddled));
  inline.always(putPart(imaginary, p3, p5, sub(d0, u), sub(v, d2), twiddles, 3, 5, twiddled));
  inline.always(putPart(imaginary, p2, p6, sub(s0, s2), sub(s1, s3), twiddles, 2, 6, twiddled));
  putSum(imaginary, p0, add(even, odd));
  if (imaginary && twiddled) inline.always(put(p4, re(p4), sub(even, odd), twiddles, 4, true));
  else putSum(imaginary, p4, sub(even, odd));
}

function half(radix: usize, imaginary: bool, point: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  if (radix === 5) inline.always(half5(imaginary, point, stride, twiddles, twiddled));
  else if (radix === 7) inline.always(half7(imaginary, point, stride, twiddles, twiddled));
  else inline.always(half8(imaginary, point, stride, twiddles, twiddled));
}

/** `radix` and `twiddled` are constants at each call, so each call compiles to its own loop. */
function sweep(radix: usize, points: usize, end: usize, stride: usize, table: usize, twiddled: bool): void {
  let point = points;
  let blockEnd = points + stride;
  let twiddles = table;
  do {
    if (radix === 2) inline.always(butterfly2(point, stride, twiddles, twiddled));
    else if (radix === 3) inline.always(butterfly3(point, stride, twiddles, twiddled));
    else if (radix === 4) inline.always(butterfly4(point, stride, twiddles, twiddled));
    else {
      inline.always(half(radix, false, point, stride, twiddles, twiddled));
      inline.always(half(radix, true, point, stride, twiddles, twiddled));
    }
    point += 32;
    twiddles += (radix - 1) * 8;
    if (point === blockEnd) {
      point += (radix - 1) * stride;
      blockEnd = point + stride;
      twiddles = table;
    }
  } while (point < end);
}

function pass(radix: usize, points: usize, end: usize, stride: usize, table: usize): void {
  if (table) inline.always(sweep(radix, points, end, stride, table, true));
  else inline.always(sweep(radix, points, end, stride, 0, false));
}

/** For each pass, `passes` holds a radix, a stride in bytes, a twiddle table (or 0), and its points' start and end. A 0 follows. */
export function fft(passes: usize): void {
  for (let entry = passes; load<u32>(entry); entry += 20) {
    const radix = load<u32>(entry),
      stride = load<u32>(entry, 4),
      table = load<u32>(entry, 8);
    const points = load<u32>(entry, 12),
      end = load<u32>(entry, 16);
    if (radix === 2) inline.always(pass(2, points, end, stride, table));
    else if (radix === 3) inline.always(pass(3, points, end, stride, table));
    else if (radix === 4) inline.always(pass(4, points, end, stride, table));
    else if (radix === 5) inline.always(pass(5, points, end, stride, table));
    else if (radix === 7) inline.always(pass(7, points, end, stride, table));
    else if (radix === 8) inline.always(pass(8, points, end, stride, table));
    else primePass(radix, points, end, stride, table);
  }
}
