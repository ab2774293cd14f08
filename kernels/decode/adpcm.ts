// Four-bit ADPCM as WAV stores it. Each function decodes `count` samples of every channel from one block, to
// interleaved floats.

// biome-ignore format: a table
const IMA_STEPS = memory.data<i16>([
  7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
  130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
  1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
  7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
]);
const LAST_STEP = 88;

/** By the size of a code, 0 to 8. */
const MS_ADAPTATION = memory.data<i16>([230, 230, 230, 230, 307, 409, 512, 614, 768]);
const MS_PREDICTORS = memory.data<i16>([256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232]);
const MS_PREDICTOR_COUNT = 7;
const MS_MAX_STEP = 1 << 20;

function saturate(value: i32): i32 {
  return max(-32768, min(32767, value));
}

function emit(target: usize, index: i32, value: i32): void {
  store<f32>(target + (index << 2), f32(value) * (1.0 / 32768));
}

/** Returns false when the block's header is impossible. */
export function decodeImaBlock(block: usize, count: i32, channels: i32, target: usize): bool {
  for (let channel = 0; channel < channels; channel++) {
    let word = block + (channel << 2);
    let value = i32(load<i16>(word));
    let level = i32(load<u8>(word, 2));
    if (level > LAST_STEP) return false;
    emit(target, channel, value);
    for (let index = 1, codes = 0; index < count; index++, codes >>= 4) {
      if ((index & 7) === 1) {
        word += channels << 2;
        codes = load<i32>(word);
      }
      const step = i32(load<i16>(IMA_STEPS + (level << 1)));
      const change = (step >> 3) + (codes & 1) * (step >> 2) + ((codes >> 1) & 1) * (step >> 1);
      const whole = change + ((codes >> 2) & 1) * step;
      value = saturate(codes & 8 ? value - whole : value + whole);
      level = max(0, min(LAST_STEP, level + (codes & 4 ? 2 * (codes & 3) + 2 : -1)));
      emit(target, index * channels + channel, value);
    }
  }
  return true;
}

/** Returns false when the block's header is impossible. */
export function decodeMicrosoftBlock(block: usize, count: i32, channels: i32, target: usize): bool {
  const codes = block + 7 * channels;
  for (let channel = 0; channel < channels; channel++) {
    const choice = i32(load<u8>(block + channel));
    if (choice >= MS_PREDICTOR_COUNT) return false;
    const nearWeight = i32(load<i16>(MS_PREDICTORS + (choice << 2)));
    const farWeight = i32(load<i16>(MS_PREDICTORS + (choice << 2), 2));
    const fields = block + channels + (channel << 1);
    let step = i32(load<i16>(fields));
    let near = i32(load<i16>(fields + 2 * channels));
    let far = i32(load<i16>(fields + 4 * channels));
    emit(target, channel, far);
    emit(target, channels + channel, near);
    for (let index = channel; index < (count - 2) * channels; index += channels) {
      const code = (i32(load<u8>(codes + (index >> 1))) << (index & 1 ? 28 : 24)) >> 28;
      const value = saturate(((near * nearWeight + far * farWeight) >> 8) + code * step);
      far = near;
      near = value;
      step = max(16, min(MS_MAX_STEP, (step * i32(load<i16>(MS_ADAPTATION + (abs(code) << 1)))) >> 8));
      emit(target, 2 * channels + index, value);
    }
  }
  return true;
}
