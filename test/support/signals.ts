/** A seeded generator of numbers in [0, 1). */
export function random(seed: number) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0 || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Voiced bursts between quiet edges, on the ±1 scale. Each seed gives other samples. */
export function voice(seconds: number, { rate = 16000, seed = 0 } = {}) {
  const next = random(seed);
  const pitch = 100 + 120 * next();
  return Float32Array.from({ length: Math.round(seconds * rate) }, (_, index) => {
    const time = index / rate;
    const envelope = Math.sin((Math.PI * time) / seconds) ** 2 * Math.sin(Math.PI * 4 * time) ** 2;
    const phase = 2 * Math.PI * pitch * time;
    const sound = Math.sin(phase) + 0.5 * Math.sin(3 * phase) + 0.3 * (next() - 0.5);
    return 0.25 * envelope * sound + 0.001 * (next() - 0.5);
  });
}

/** A 16-bit PCM WAV file, written without the product's code. */
export function wav(channels: ArrayLike<number>[], rate = 16000) {
  const length = channels[0].length;
  const bytes = Buffer.alloc(44 + 2 * length * channels.length);
  bytes.write("RIFF    WAVEfmt ");
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.writeUInt32LE(16, 16);
  bytes.writeUInt16LE(1, 20);
  bytes.writeUInt16LE(channels.length, 22);
  bytes.writeUInt32LE(rate, 24);
  bytes.writeUInt32LE(2 * rate * channels.length, 28);
  bytes.writeUInt16LE(2 * channels.length, 32);
  bytes.writeUInt16LE(16, 34);
  bytes.write("data", 36);
  bytes.writeUInt32LE(bytes.length - 44, 40);
  channels.forEach((samples, channel) => {
    for (let index = 0; index < length; index++) {
      const value = Math.max(-32768, Math.min(32767, Math.round(samples[index] * 32768)));
      bytes.writeInt16LE(value, 44 + 2 * (index * channels.length + channel));
    }
  });
  return bytes;
}

export function voiceWav(seconds: number, { rate = 16000, seed = 0 } = {}) {
  return wav([voice(seconds, { rate, seed })], rate);
}
