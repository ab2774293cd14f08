// Four complex transforms at once, one in each lane, in place, by decimation in frequency.
// A point is 32 bytes: four real parts, then four imaginary parts. src/dsp/fft.ts makes the plans.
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

function butterfly5(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride,
    p4 = p3 + stride;
  const cos1 = f32x4.splat(0.30901699437494745),
    cos2 = f32x4.splat(-0.8090169943749475);
  const sin1 = f32x4.splat(0.9510565162951535),
    sin2 = f32x4.splat(0.5877852522924731);
  const r0 = re(p0),
    r1 = re(p1),
    r2 = re(p2),
    r3 = re(p3),
    r4 = re(p4);
  const sr1 = add(r1, r4),
    sr2 = add(r2, r3),
    dr1 = sub(r1, r4),
    dr2 = sub(r2, r3);
  v128.store(p0, add(r0, add(sr1, sr2)));
  const i0 = im(p0),
    i1 = im(p1),
    i2 = im(p2),
    i3 = im(p3),
    i4 = im(p4);
  const si1 = add(i1, i4),
    si2 = add(i2, i3),
    di1 = sub(i1, i4),
    di2 = sub(i2, i3);
  v128.store(p0, add(i0, add(si1, si2)), 16);
  const ar1 = add(r0, dot2(sr1, cos1, sr2, cos2)),
    ai1 = add(i0, dot2(si1, cos1, si2, cos2));
  const br1 = dot2(dr1, sin1, dr2, sin2),
    bi1 = dot2(di1, sin1, di2, sin2);
  inline.always(putPair(p1, p4, ar1, ai1, br1, bi1, twiddles, 1, 4, twiddled));
  const ar2 = add(r0, dot2(sr1, cos2, sr2, cos1)),
    ai2 = add(i0, dot2(si1, cos2, si2, cos1));
  const br2 = sub(mul(dr1, sin2), mul(dr2, sin1)),
    bi2 = sub(mul(di1, sin2), mul(di2, sin1));
  inline.always(putPair(p2, p3, ar2, ai2, br2, bi2, twiddles, 2, 3, twiddled));
}

function dot2(a: v128, x: v128, b: v128, y: v128): v128 {
  return add(mul(a, x), mul(b, y));
}

function dot3(a: v128, x: v128, b: v128, y: v128, c: v128, z: v128): v128 {
  return add(add(mul(a, x), mul(b, y)), mul(c, z));
}

function butterfly7(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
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
  const r0 = re(p0),
    r1 = re(p1),
    r2 = re(p2),
    r3 = re(p3),
    r4 = re(p4),
    r5 = re(p5),
    r6 = re(p6);
  const sr1 = add(r1, r6),
    sr2 = add(r2, r5),
    sr4 = add(r4, r3),
    dr1 = sub(r1, r6),
    dr2 = sub(r2, r5),
    dr4 = sub(r4, r3);
  v128.store(p0, add(add(r0, sr1), add(sr2, sr4)));
  const i0 = im(p0),
    i1 = im(p1),
    i2 = im(p2),
    i3 = im(p3),
    i4 = im(p4),
    i5 = im(p5),
    i6 = im(p6);
  const si1 = add(i1, i6),
    si2 = add(i2, i5),
    si4 = add(i4, i3),
    di1 = sub(i1, i6),
    di2 = sub(i2, i5),
    di4 = sub(i4, i3);
  v128.store(p0, add(add(i0, si1), add(si2, si4)), 16);
  const ar1 = add(r0, dot3(sr1, cos1, sr2, cos2, sr4, cos4)),
    ai1 = add(i0, dot3(si1, cos1, si2, cos2, si4, cos4));
  const br1 = dot3(dr1, sin1, dr2, sin2, dr4, sin4),
    bi1 = dot3(di1, sin1, di2, sin2, di4, sin4);
  inline.always(putPair(p1, p6, ar1, ai1, br1, bi1, twiddles, 1, 6, twiddled));
  const ar2 = add(r0, dot3(sr1, cos2, sr2, cos4, sr4, cos1)),
    ai2 = add(i0, dot3(si1, cos2, si2, cos4, si4, cos1));
  const br2 = dot3(dr1, sin2, dr2, sin4, dr4, sin1),
    bi2 = dot3(di1, sin2, di2, sin4, di4, sin1);
  inline.always(putPair(p2, p5, ar2, ai2, br2, bi2, twiddles, 2, 5, twiddled));
  const ar4 = add(r0, dot3(sr1, cos4, sr2, cos1, sr4, cos2)),
    ai4 = add(i0, dot3(si1, cos4, si2, cos1, si4, cos2));
  const br4 = dot3(dr1, sin4, dr2, sin1, dr4, sin2),
    bi4 = dot3(di1, sin4, di2, sin1, di4, sin2);
  inline.always(putPair(p4, p3, ar4, ai4, br4, bi4, twiddles, 4, 3, twiddled));
}

function butterfly8(p0: usize, stride: usize, twiddles: usize, twiddled: bool): void {
  const p1 = p0 + stride,
    p2 = p1 + stride,
    p3 = p2 + stride,
    p4 = p3 + stride;
  const p5 = p4 + stride,
    p6 = p5 + stride,
    p7 = p6 + stride;
  const root = f32x4.splat(Mathf.SQRT1_2);
  const r0 = re(p0),
    r1 = re(p1),
    r2 = re(p2),
    r3 = re(p3),
    r4 = re(p4),
    r5 = re(p5),
    r6 = re(p6),
    r7 = re(p7);
  const sr0 = add(r0, r4),
    sr1 = add(r1, r5),
    sr2 = add(r2, r6),
    sr3 = add(r3, r7);
  const dr0 = sub(r0, r4),
    dr1 = sub(r1, r5),
    dr2 = sub(r2, r6),
    dr3 = sub(r3, r7);
  const evenR = add(sr0, sr2),
    oddR = add(sr1, sr3);
  v128.store(p0, add(evenR, oddR));
  const i0 = im(p0),
    i1 = im(p1),
    i2 = im(p2),
    i3 = im(p3),
    i4 = im(p4),
    i5 = im(p5),
    i6 = im(p6),
    i7 = im(p7);
  const si0 = add(i0, i4),
    si1 = add(i1, i5),
    si2 = add(i2, i6),
    si3 = add(i3, i7);
  const di0 = sub(i0, i4),
    di1 = sub(i1, i5),
    di2 = sub(i2, i6),
    di3 = sub(i3, i7);
  const evenI = add(si0, si2),
    oddI = add(si1, si3);
  v128.store(p0, add(evenI, oddI), 16);
  inline.always(put(p4, sub(evenR, oddR), sub(evenI, oddI), twiddles, 4, twiddled));
  inline.always(putPair(p2, p6, sub(sr0, sr2), sub(si0, si2), sub(sr1, sr3), sub(si1, si3), twiddles, 2, 6, twiddled));
  const ur = mul(sub(dr1, dr3), root),
    ui = mul(sub(di1, di3), root);
  const vr = mul(add(dr1, dr3), root),
    vi = mul(add(di1, di3), root);
  inline.always(putPair(p1, p7, add(dr0, ur), add(di0, ui), add(vr, dr2), add(vi, di2), twiddles, 1, 7, twiddled));
  inline.always(putPair(p3, p5, sub(dr0, ur), sub(di0, ui), sub(vr, dr2), sub(vi, di2), twiddles, 3, 5, twiddled));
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
    else if (radix === 5) inline.always(butterfly5(point, stride, twiddles, twiddled));
    else if (radix === 7) inline.always(butterfly7(point, stride, twiddles, twiddled));
    else inline.always(butterfly8(point, stride, twiddles, twiddled));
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

/** `passes` holds a radix, a stride in bytes and a twiddle table (or 0) for each pass, and ends with a 0. */
export function fft(points: usize, length: usize, passes: usize): void {
  const end = points + length * 32;
  for (let entry = passes; load<u32>(entry); entry += 12) {
    const radix = load<u32>(entry),
      stride = load<u32>(entry, 4),
      table = load<u32>(entry, 8);
    if (radix === 2) inline.always(pass(2, points, end, stride, table));
    else if (radix === 3) inline.always(pass(3, points, end, stride, table));
    else if (radix === 4) inline.always(pass(4, points, end, stride, table));
    else if (radix === 5) inline.always(pass(5, points, end, stride, table));
    else if (radix === 7) inline.always(pass(7, points, end, stride, table));
    else inline.always(pass(8, points, end, stride, table));
  }
}
