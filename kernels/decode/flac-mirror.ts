function reversed(bytes: v128): v128 {
  return i8x16.shuffle(bytes, bytes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/** Mirrors `length` bytes in place, in a buffer with room for 64 more, and returns the top of the mirror. */
export function flacMirror(bytes: usize, length: u32): usize {
  const top = bytes + ((length + 63) & ~31);
  memory.fill(bytes + length, 0, top - bytes - length);
  for (let low = bytes, high = top - 16; low < high; low += 16, high -= 16) {
    const first = v128.load(low);
    v128.store(low, reversed(v128.load(high)));
    v128.store(high, reversed(first));
  }
  return top;
}

/** Copies `length` mirrored bytes, and up to 15 more, into their true order. */
export function unmirror(top: usize, length: u32, target: usize): void {
  for (let done: u32 = 0; done < length; done += 16) v128.store(target + done, reversed(v128.load(top - 16 - done)));
}
