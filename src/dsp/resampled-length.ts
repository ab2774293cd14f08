/** The length that `Resampler` gives: the exact length, rounded half up. */
export function resampledLength(numSamples: number, fromRate: number, toRate: number): number {
  return Math.floor((numSamples * toRate) / fromRate + 0.5);
}
