/** Pairs of rates: the usual ones, speed factors of 0.9, 0.95 and 1.1, and some that share no factor. */
export const RATE_PAIRS = [
  [44100, 16000],
  [48000, 16000],
  [22050, 16000],
  [8000, 16000],
  [16000, 8000],
  [96000, 22050],
  [16000, 44100],
  [14400, 16000],
  [15200, 16000],
  [17600, 16000],
  [48510, 16000],
  [16001, 16000],
  [11127, 48000],
];

const SWEEP_SECONDS = 2;
const FADE_SECONDS = 0.3;
const WINDOW_SECONDS = 0.02;

/** A sweep that eases from one held frequency to another, so that it has none outside them. */
export function sweep(fromHz: number, toHz: number, rate: number) {
  const seconds = SWEEP_SECONDS + 2 * FADE_SECONDS;
  return new Float32Array(Math.round(seconds * rate)).map((_, index) => {
    const time = index / rate;
    const swept = Math.max(0, Math.min(SWEEP_SECONDS, time - FADE_SECONDS));
    const after = Math.max(0, time - FADE_SECONDS - SWEEP_SECONDS);
    const risen = (swept - (SWEEP_SECONDS / Math.PI) * Math.sin((Math.PI * swept) / SWEEP_SECONDS)) / 2;
    const cycles = fromHz * time + (toHz - fromHz) * (risen + after);
    const fade = Math.sin((Math.PI / 2) * Math.min(1, time / FADE_SECONDS, (seconds - time) / FADE_SECONDS)) ** 4;
    return fade * Math.sin(2 * Math.PI * cycles);
  });
}

/** From 2% to 90% of the lower Nyquist frequency. */
export function passingSweep(from: number, to: number, rate: number) {
  return sweep(0.01 * Math.min(from, to), 0.45 * Math.min(from, to), rate);
}

/** From 1% above the new Nyquist frequency to the old one, if that is a band of some width. */
export function stoppedSweep(from: number, to: number) {
  return from > 1.05 * to ? sweep(0.505 * to, 0.498 * from, from) : undefined;
}

function windows(rate: number) {
  const length = Math.round(WINDOW_SECONDS * rate);
  const first = Math.round(FADE_SECONDS * rate);
  return Array.from({ length: SWEEP_SECONDS / WINDOW_SECONDS + 1 }, (_, window) => ({
    start: first + window * length,
    length,
  }));
}

function dot(a: Float32Array, b: Float32Array) {
  return a.reduce((sum, value, index) => sum + value * b[index], 0);
}

/**
 * Compares a resampled sweep with the sweep's formula at the new rate, 20 ms at a time. `gainDb` is the largest error
 * of gain. `restDb` is the largest remainder, which holds images, rounding noise and any shift in time.
 */
export function passFigures(actual: Float32Array, expected: Float32Array, rate: number) {
  let gainDb = 0;
  let restDb = -Infinity;
  const all = windows(rate);
  for (const [index, { start, length }] of all.entries()) {
    const [got, wanted] = [actual, expected].map((samples) => samples.subarray(start, start + length));
    const gain = dot(got, wanted) / dot(wanted, wanted);
    gainDb = Math.max(gainDb, Math.abs(20 * Math.log10(gain)));
    // Near the band's edge the gain changes within a window, which is not a remainder.
    if (index > 0.8 * all.length) continue;
    const rest = got.map((value, at) => value - gain * wanted[at]);
    restDb = Math.max(restDb, 10 * Math.log10(dot(rest, rest) / dot(wanted, wanted)));
  }
  return { gainDb, restDb };
}

/** The loudest 20 ms, relative to the sweep that went in. */
export function aliasDb(actual: Float32Array, rate: number) {
  const powers = windows(rate).map(({ start, length }) => {
    const part = actual.subarray(start, start + length);
    return (2 * dot(part, part)) / length;
  });
  return 10 * Math.log10(Math.max(...powers));
}
