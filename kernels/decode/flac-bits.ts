// WebAssembly has no big-endian load, so the input is mirrored once: byte i lies at `top - 1 - i`, and one
// little-endian load then gives the next 64 bits in stream order. At least 32 zero bytes follow the stream.

let top: usize = 0;
let position: u32 = 0;
let limit: u32 = 0;

export function startReading(mirrorTop: usize, offset: u32, length: u32): void {
  top = mirrorTop;
  position = offset << 3;
  limit = length << 3;
}

export function overran(): bool {
  return position > limit;
}

/** Skips to a byte boundary, and returns its offset. */
export function alignToByte(): u32 {
  position = (position + 7) & ~7;
  return position >> 3;
}

/** At least 57 bits from bit `at`, at the top of the word. */
function windowAt(base: usize, at: u32): u64 {
  return load<u64>(base - (at >> 3)) << (at & 7);
}

function take(count: u32): u64 {
  if (position > limit) return 0;
  const window = windowAt(top - 8, position);
  position += count;
  return count === 0 ? 0 : window;
}

export function readBits(count: u32): u32 {
  return u32(take(count) >> (64 - count));
}

export function readSigned(count: u32): i64 {
  return i64(take(count)) >> (64 - count);
}

export function readUnary(): u32 {
  const start = position;
  while (position <= limit) {
    const zeros = u32(clz(windowAt(top - 8, position)));
    if (zeros < 57) {
      position += zeros + 1;
      break;
    }
    position += 56;
  }
  return position - start - 1;
}

function readRiceCode(parameter: u32): u32 {
  const quotient = readUnary();
  return (quotient << parameter) | readBits(parameter);
}

/** Stores the code whose stop bit is the top bit of `window`, and returns the bits after it. */
function storeCode(target: usize, window: u64, zeros: u64, parameter: u32): u64 {
  store<u32>(target, u32(window >> (63 - parameter)) + ((u32(zeros) - 1) << parameter));
  return window << (parameter + 1);
}

/** Takes `group` codes from each window on trust, and goes back for a single code when they did not fit in it. */
function readRiceGroups(target: usize, end: usize, parameter: u32, group: u32): usize {
  const base = top - 8;
  const last = limit;
  let at = position;
  while (target + (group << 2) <= end && at <= last) {
    let window = inline.always(windowAt(base, at));
    let zeros = clz(window);
    let used = zeros;
    window = inline.always(storeCode(target, window << zeros, zeros, parameter));
    zeros = clz(window);
    used += zeros;
    window = inline.always(storeCode(target + 4, window << zeros, zeros, parameter));
    if (group > 2) {
      zeros = clz(window);
      used += zeros;
      window = inline.always(storeCode(target + 8, window << zeros, zeros, parameter));
    }
    if (group > 3) {
      zeros = clz(window);
      used += zeros;
      window = inline.always(storeCode(target + 12, window << zeros, zeros, parameter));
    }
    if (group > 4) {
      zeros = clz(window);
      used += zeros;
      window = inline.always(storeCode(target + 16, window << zeros, zeros, parameter));
    }
    if (group > 5) {
      zeros = clz(window);
      used += zeros;
      inline.always(storeCode(target + 20, window << zeros, zeros, parameter));
    }
    const bits = u32(used) + group * (parameter + 1);
    if (bits > 57) break;
    at += bits;
    target += group << 2;
  }
  position = at;
  return target;
}

/** A loop for each common parameter, because shifts by a constant are much cheaper. */
function readRiceRun(target: usize, end: usize, parameter: u32): usize {
  switch (parameter) {
    case 0:
      return inline.always(readRiceGroups(target, end, 0, 6));
    case 1:
      return inline.always(readRiceGroups(target, end, 1, 6));
    case 2:
      return inline.always(readRiceGroups(target, end, 2, 6));
    case 3:
      return inline.always(readRiceGroups(target, end, 3, 6));
    case 4:
      return inline.always(readRiceGroups(target, end, 4, 6));
    case 5:
      return inline.always(readRiceGroups(target, end, 5, 6));
    case 6:
      return inline.always(readRiceGroups(target, end, 6, 6));
    case 7:
      return inline.always(readRiceGroups(target, end, 7, 5));
    case 8:
      return inline.always(readRiceGroups(target, end, 8, 4));
    case 9:
      return inline.always(readRiceGroups(target, end, 9, 4));
    case 10:
      return inline.always(readRiceGroups(target, end, 10, 4));
    case 11:
      return inline.always(readRiceGroups(target, end, 11, 3));
    case 12:
      return inline.always(readRiceGroups(target, end, 12, 3));
    case 13:
      return inline.always(readRiceGroups(target, end, 13, 3));
    case 14:
      return inline.always(readRiceGroups(target, end, 14, 3));
    default:
      return inline.always(readRiceGroups(target, end, parameter, 2));
  }
}

/** Reads a subframe's residual, still folded (0, -1, 1, ... as 0, 1, 2, ...), into the places after its warm-up. */
export function readResidual(samples: usize, count: u32, order: u32): bool {
  const method = readBits(2);
  const partitionOrder = readBits(4);
  const partition = count >> partitionOrder;
  if (method > 1 || partition << partitionOrder !== count || partition < order) return false;
  const escapeCode: u32 = method === 0 ? 15 : 31;
  let target = samples + (order << 2);
  for (let end = samples + (partition << 2); end <= samples + (count << 2); end += partition << 2) {
    const parameter = readBits(4 + method);
    if (parameter === escapeCode) {
      for (const width = readBits(5); target < end; target += 4) {
        const value = i32(readSigned(width));
        store<i32>(target, (value << 1) ^ (value >> 31));
      }
    }
    while (target < end && !overran()) {
      target = readRiceRun(target, end, parameter);
      if (target === end) break;
      store<u32>(target, readRiceCode(parameter));
      target += 4;
    }
    if (overran()) return false;
  }
  return true;
}
