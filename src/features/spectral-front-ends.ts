import { UsageError } from "../base/errors.ts";
import type { Arena } from "../dsp/arena.ts";
import { isFftLength } from "../dsp/fft.ts";
import { dsp } from "../dsp/kernels.ts";
import { hann, PowerSpectrum } from "../dsp/power-spectrum.ts";
import type { LogMelSpec, LogSpectrumSpec } from "./feature-spec.ts";
import { frameSize } from "./frames.ts";
import type { FrontEnd } from "./front-end.ts";
import { melBank, slaneyTriangles } from "./mel-bank.ts";

/** PaddlePaddle-DeepSpeech's one-sided power spectral density. */
export function logSpectrumFrontEnd(spec: LogSpectrumSpec, sampleRate: number): FrontEnd {
  const { length, hop } = frameSize(spec, sampleRate);
  if (length < 4 || !isFftLength(length / 2)) {
    throw new UsageError(
      `The log spectrum cannot be computed at ${sampleRate} Hz.`,
      "Use --rate 16000, as its trainer does.",
    );
  }
  const window = hann(length, length - 1);
  const scale = Math.sqrt(2 / (sampleRate * window.reduce((sum, weight) => sum + weight * weight, 0)));
  const spectrum = new PowerSpectrum(
    window.map((weight) => weight * scale),
    length,
  );
  const { powers } = spectrum;
  const values = powers.byteOffset;
  const width = length / 2 + 1;
  const compute = (samples: number, gain: number): void => {
    spectrum.compute(samples, hop);
    // The first and last bins have no mirror image to be doubled for.
    for (let first = 0, last = 4 * (width - 1); first < 4; first++, last++) {
      powers[first] = (powers[first] as number) / 2;
      powers[last] = (powers[last] as number) / 2;
    }
    dsp.logarithms(values, width, gain * gain, 1e-14, 0);
  };
  return { framing: { length, hop, lead: 0 }, width, values, compute };
}

/** ESPnet's default: torch's centred STFT and librosa's mel filters. */
export function logMelFrontEnd(spec: LogMelSpec, sampleRate: number, arena: Arena): FrontEnd {
  const { fftLength: length, hopLength: hop, numMelBins: width } = spec;
  if (!(isFftLength(length / 2) && hop >= 1 && width >= 1)) {
    throw new UsageError(
      `Log-mel features cannot have an FFT of ${length}, a hop of ${hop} and ${width} mel bins.`,
      "Choose an even FFT length with small prime factors, such as 400 or 512, and a hop and bin count above 0.",
    );
  }
  const spectrum = new PowerSpectrum(hann(length, length), length);
  const values = arena.zeros(Float32Array, 4 * width).byteOffset;
  const applyFilters = melBank(slaneyTriangles(width, length, sampleRate), spectrum.powers.byteOffset, values, arena);
  const compute = (samples: number): void => {
    spectrum.compute(samples, hop);
    applyFilters();
    dsp.logarithms(values, width, 1, 0, 1e-10);
  };
  return { framing: { length, hop, lead: length / 2, standIn: reflect }, width, values, compute };
}

/** Reflects about the edge samples, so that -1 is sample 1. */
function reflect(index: number, total: number): number {
  return index < 0 ? -index : 2 * (total - 1) - index;
}
