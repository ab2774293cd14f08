/** Kaldi's options of the same names. Dither is always 0, so that results can be reproduced. */
export interface KaldiFeatureSpec {
  readonly kind: "fbank" | "mfcc";
  readonly window: "povey" | "hamming" | "hanning" | "rectangular" | "blackman" | "sine";
  readonly frameLengthMs: number;
  readonly frameShiftMs: number;
  readonly numMelBins: number;
  readonly lowFreq: number;
  /** Zero or less is an offset from the Nyquist frequency. */
  readonly highFreq: number;
  readonly snipEdges: boolean;
  readonly preemphasis: number;
  readonly removeDcOffset: boolean;
  readonly useEnergy: boolean;
  readonly numCeps: number;
  readonly cepstralLifter: number;
  /** FunASR's low frame rate: `m` frames stacked, every `n` frames. */
  readonly stack?: { readonly m: number; readonly n: number };
  /** PPASR's step: bring the utterance to this RMS level, then convert it to 16-bit integers. */
  readonly levelDb?: number;
}

/** PaddlePaddle-DeepSpeech's log power spectrum, 20 ms every 10 ms, of an utterance brought to `levelDb`. */
export interface LogSpectrumSpec {
  readonly kind: "log-spectrum";
  readonly levelDb: number;
}

/** ESPnet's default front end: centred Hann frames and Slaney mel filters. */
export interface LogMelSpec {
  readonly kind: "log-mel";
  readonly fftLength: number;
  readonly hopLength: number;
  readonly numMelBins: number;
}

export type FeatureSpec = KaldiFeatureSpec | LogSpectrumSpec | LogMelSpec;

/** Sums over frames, for each dimension. */
export interface FeatureSums {
  readonly frames: number;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

/** Kaldi's fbank with 80 bins, which most trainers start from. */
export const FBANK_80: KaldiFeatureSpec = {
  kind: "fbank",
  window: "povey",
  frameLengthMs: 25,
  frameShiftMs: 10,
  numMelBins: 80,
  lowFreq: 20,
  highFreq: 0,
  snipEdges: true,
  preemphasis: 0.97,
  removeDcOffset: true,
  useEnergy: false,
  numCeps: 13,
  cepstralLifter: 22,
};
