// Reader and writer both keep their bytes mirrored, so the bytes here run downwards from just under `top`.

export function crc8(top: usize, count: u32): u32 {
  let crc: u32 = 0;
  for (const end = top - count; top > end; top--) {
    crc ^= load<u8>(top - 1);
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ ((crc >> 7) * 0x107);
  }
  return crc;
}

/** Slice n holds the CRC of each byte followed by n zero bytes. */
const slices = memory.data(4 * 256 * 2, 16);

function slice(zeros: usize, byte: u32): u32 {
  return load<u16>(slices + (zeros << 9) + (byte << 1));
}

function fillSlices(): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let crc = byte << 8;
    for (let zeros: u32 = 0; zeros < 4; zeros++) {
      for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ ((crc >> 15) * 0x18005);
      store<u16>(slices + (zeros << 9) + (byte << 1), crc);
    }
  }
}

function extendCrc(crc: u32, top: usize, count: u32): u32 {
  for (; count >= 4; count -= 4, top -= 4) {
    const word = load<u32>(top - 4);
    const early = (word >> 16) ^ crc;
    crc = slice(0, word & 255) ^ slice(1, (word >> 8) & 255) ^ slice(2, early & 255) ^ slice(3, early >> 8);
  }
  for (; count > 0; count--, top--) crc = ((crc & 255) << 8) ^ slice(0, load<u8>(top - 1) ^ (crc >> 8));
  return crc;
}

const REMAINDER_BYTES: u32 = 256;
/** The last sixteen vectors of the quotient, each at its own address modulo 256. */
const quotient = memory.data(REMAINDER_BYTES, 16);
const remainder = memory.data(REMAINDER_BYTES, 16);

function reduced(top: usize, done: u32, previous: v128): v128 {
  const older = v128.xor(v128.load(quotient + (done & 255)), v128.load(quotient + ((done + 32) & 255)));
  return v128.xor(v128.xor(v128.load(top - 16 - done), older), previous);
}

/**
 * The 128th power of the polynomial x^16 + x^15 + x^2 + 1 has the same four terms, counted in vectors. Dividing by it
 * takes three XORs for each vector, and leaves 256 bytes with the same CRC for the tables.
 */
export function crc16(top: usize, count: u32): u32 {
  if (slice(0, 1) === 0) fillSlices();
  if (count < 2 * REMAINDER_BYTES) return extendCrc(0, top, count);
  memory.fill(quotient, 0, REMAINDER_BYTES);
  const whole = count & ~15;
  let previous = i32x4.splat(0);
  let done: u32 = 0;
  for (; done < whole - REMAINDER_BYTES; done += 16) {
    previous = inline.always(reduced(top, done, previous));
    v128.store(quotient + (done & 255), previous);
  }
  for (; done < whole; done += 16) {
    v128.store(remainder + whole - done - 16, inline.always(reduced(top, done, previous)));
    previous = i32x4.splat(0);
    v128.store(quotient + (done & 255), previous);
  }
  return extendCrc(extendCrc(0, remainder + REMAINDER_BYTES, REMAINDER_BYTES), top - whole, count - whole);
}
