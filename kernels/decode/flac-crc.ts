// These read bytes in the direction of `step`: forwards for the encoder, backwards for the decoder's mirrored input.

export function crc8(first: usize, count: u32, step: isize): u32 {
  let crc: u32 = 0;
  for (; count > 0; count--, first += step) {
    crc ^= load<u8>(first);
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ ((crc >> 7) * 0x107);
  }
  return crc;
}

/** Slice n holds the CRC of each byte followed by n zero bytes. */
const slices = memory.data(8 * 256 * 2, 16);

function slice(zeros: usize, byte: u32): u32 {
  return load<u16>(slices + (zeros << 9) + (byte << 1));
}

function fillSlices(): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let crc = byte << 8;
    for (let zeros: u32 = 0; zeros < 8; zeros++) {
      for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ ((crc >> 15) * 0x18005);
      store<u16>(slices + (zeros << 9) + (byte << 1), crc);
    }
  }
}

export function crc16(first: usize, count: u32, step: isize): u32 {
  if (slice(0, 1) === 0) fillSlices();
  let crc: u32 = 0;
  for (; count >= 8; count -= 8, first += step * 8) {
    crc =
      slice(5, load<u8>(first + step * 2)) ^
      slice(4, load<u8>(first + step * 3)) ^
      slice(3, load<u8>(first + step * 4)) ^
      slice(2, load<u8>(first + step * 5)) ^
      slice(1, load<u8>(first + step * 6)) ^
      slice(0, load<u8>(first + step * 7)) ^
      slice(7, load<u8>(first) ^ (crc >> 8)) ^
      slice(6, load<u8>(first + step) ^ (crc & 255));
  }
  for (; count > 0; count--, first += step) crc = ((crc & 255) << 8) ^ slice(0, load<u8>(first) ^ (crc >> 8));
  return crc;
}
