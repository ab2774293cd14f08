import type { FeatureSpec } from "./feature-spec.ts";

/** In samples. */
export interface FrameSize {
  readonly length: number;
  readonly hop: number;
}

export function frameSize(spec: FeatureSpec, sampleRate: number): FrameSize {
  if (spec.kind === "log-mel") return { length: spec.fftLength, hop: spec.hopLength };
  // Kaldi's own order of operations, which decides the cases that fall on a whole sample.
  const samples = (milliseconds: number): number => Math.trunc(sampleRate * 0.001 * Math.fround(milliseconds));
  if (spec.kind === "log-spectrum") return { length: samples(20), hop: samples(10) };
  return { length: samples(spec.frameLengthMs), hop: samples(spec.frameShiftMs) };
}

/** The width of a row, after any stacking. */
export function featureDimension(spec: FeatureSpec, sampleRate: number): number {
  if (spec.kind === "log-mel") return spec.numMelBins;
  if (spec.kind === "log-spectrum") return Math.floor(frameSize(spec, sampleRate).length / 2) + 1;
  return (spec.kind === "mfcc" ? spec.numCeps : spec.numMelBins + Number(spec.useEnergy)) * (spec.stack?.m ?? 1);
}

/** The shortest clip that the trainer's front end accepts. */
export function minimumSamples(spec: FeatureSpec, sampleRate: number): number {
  const { length, hop } = frameSize(spec, sampleRate);
  if (spec.kind === "log-mel") return Math.floor(length / 2) + 1;
  if (spec.kind === "log-spectrum") return length + hop;
  return spec.snipEdges ? length : Math.ceil(hop / 2);
}

/** The number of frames before any stacking. */
export function frameCount(spec: FeatureSpec, sampleRate: number, numSamples: number): number {
  if (numSamples < minimumSamples(spec, sampleRate)) return 0;
  const { length, hop } = frameSize(spec, sampleRate);
  if (spec.kind === "log-mel") return 1 + Math.floor(numSamples / hop);
  if (spec.kind === "log-spectrum" || spec.snipEdges) return 1 + Math.floor((numSamples - length) / hop);
  return Math.floor((numSamples + Math.floor(hop / 2)) / hop);
}
