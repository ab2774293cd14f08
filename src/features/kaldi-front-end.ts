import { UsageError } from "../base/errors.ts";
import type { Arena } from "../dsp/arena.ts";
import { modulo } from "../dsp/fft.ts";
import type { Framing } from "../dsp/framer.ts";
import { dsp } from "../dsp/kernels.ts";
import { PowerSpectrum } from "../dsp/power-spectrum.ts";
import { tabulate } from "../dsp/tables.ts";
import type { KaldiFeatureSpec } from "./feature-spec.ts";
import { frameSize } from "./frames.ts";
import type { FrontEnd } from "./front-end.ts";
import { hasEmptyFilter, kaldiTriangles, melBank, type Triangles } from "./mel-bank.ts";

const INT16_SCALE = 32768;
const FLOAT_EPSILON = 2 ** -23;
const MAX_FRAME_SAMPLES = 65536;
const VECTOR_BYTES = 16;

/** By the angle, which runs from 0 to 2π over the frame. */
const WINDOWS: Readonly<Record<KaldiFeatureSpec["window"], (angle: number) => number>> = {
  povey: (angle) => (0.5 - 0.5 * Math.cos(angle)) ** 0.85,
  hamming: (angle) => 0.54 - 0.46 * Math.cos(angle),
  hanning: (angle) => 0.5 - 0.5 * Math.cos(angle),
  rectangular: () => 1,
  blackman: (angle) => 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle),
  sine: (angle) => Math.sin(angle / 2),
};

/** Kaldi's fbank and MFCC, of samples on the ±1 scale. */
export function kaldiFrontEnd(spec: KaldiFeatureSpec, sampleRate: number, arena: Arena): FrontEnd {
  const { numMelBins, numCeps, useEnergy } = spec;
  const framing = kaldiFraming(spec, sampleRate);
  const { length, hop } = framing;
  const fftLength = 2 ** Math.ceil(Math.log2(length));
  const triangles = checkedTriangles(spec, fftLength, sampleRate);
  const window = tabulate(length, (index) => INT16_SCALE * WINDOWS[spec.window]((2 * Math.PI * index) / (length - 1)));
  const spectrum = new PowerSpectrum(window, fftLength, spec);

  // The frame's energy sits just before the mel energies, which is where fbank wants it.
  const energy = arena.zeros(Float32Array, 4 * (1 + numMelBins)).byteOffset;
  const mels = energy + VECTOR_BYTES;
  const applyFilters = melBank(triangles, spectrum.powers.byteOffset, mels, arena);
  const values = useEnergy ? energy : mels;
  const width = numMelBins + Number(useEnergy);
  const computeFbank = (samples: number): void => {
    spectrum.compute(samples, hop);
    if (useEnergy) dsp.frameEnergies(samples, hop * 4, length, spectrum.means, INT16_SCALE ** 2, energy);
    applyFilters();
    dsp.logarithms(values, width, 1, 0, FLOAT_EPSILON);
  };
  if (spec.kind === "fbank") return { framing, width, values, compute: computeFbank };

  const matrix = arena.table(Float32Array, cepstralMatrix(spec));
  const cepstra = arena.zeros(Float32Array, 4 * numCeps).byteOffset;
  const computeMfcc = (samples: number): void => {
    computeFbank(samples);
    dsp.project(matrix, numCeps, width, values, cepstra);
  };
  return { framing, width: numCeps, values: cepstra, compute: computeMfcc };
}

function kaldiFraming(spec: KaldiFeatureSpec, sampleRate: number): Framing {
  const { length, hop } = frameSize(spec, sampleRate);
  if (!(length >= 2 && hop >= 1 && Math.max(length, hop) <= MAX_FRAME_SAMPLES)) {
    throw new UsageError(
      `Frames of ${spec.frameLengthMs} ms every ${spec.frameShiftMs} ms are ${length} samples every ${hop} at ${sampleRate} Hz.`,
      `Choose a frame length of 2 to ${MAX_FRAME_SAMPLES} samples and a shift of 1 to ${MAX_FRAME_SAMPLES}; 25 ms and 10 ms are usual.`,
    );
  }
  if (spec.snipEdges) return { length, hop, lead: 0 };
  return { length, hop, lead: Math.floor(length / 2) - Math.floor(hop / 2), standIn: mirror };
}

/** Reflects about the edges, so that -1 is sample 0. A short clip is reflected many times. */
function mirror(index: number, total: number): number {
  const folded = modulo(index, 2 * total);
  return folded < total ? folded : 2 * total - 1 - folded;
}

function checkedTriangles(spec: KaldiFeatureSpec, fftLength: number, sampleRate: number): Triangles {
  const { numMelBins, lowFreq } = spec;
  const nyquist = sampleRate / 2;
  const highFreq = spec.highFreq > 0 ? spec.highFreq : nyquist + spec.highFreq;
  if (!(lowFreq >= 0 && lowFreq < highFreq && highFreq <= nyquist)) {
    throw new UsageError(
      `Mel filters cannot run from ${lowFreq} Hz to ${highFreq} Hz in ${sampleRate} Hz audio.`,
      `Choose a low frequency below the high one, both from 0 to ${nyquist} Hz.`,
    );
  }
  if (numMelBins < 3)
    throw new UsageError(`${numMelBins} mel bins are too few.`, "Choose at least 3; 23, 40 and 80 are usual.");
  const triangles = numMelBins <= fftLength && kaldiTriangles(numMelBins, lowFreq, highFreq, fftLength, sampleRate);
  if (!triangles || hasEmptyFilter(triangles)) {
    throw new UsageError(
      `${numMelBins} mel bins are too many for ${spec.frameLengthMs} ms frames at ${sampleRate} Hz: some would be empty.`,
      "Choose fewer mel bins, longer frames or a higher low frequency.",
    );
  }
  return triangles;
}

/** The orthonormal DCT-II, liftered. With `useEnergy`, a first column carries the energy to coefficient 0. */
function cepstralMatrix({ numCeps, numMelBins, cepstralLifter, useEnergy }: KaldiFeatureSpec): number[] {
  if (!(numCeps >= 1 && numCeps <= numMelBins)) {
    throw new UsageError(
      `${numCeps} cepstral coefficients cannot be made from ${numMelBins} mel bins.`,
      `Choose 1 to ${numMelBins} coefficients, or more mel bins.`,
    );
  }
  return tabulate(numCeps, (row) => {
    if (useEnergy && row === 0) return [1, ...tabulate(numMelBins, () => 0)];
    const lifter = cepstralLifter === 0 ? 1 : 1 + (cepstralLifter / 2) * Math.sin((Math.PI * row) / cepstralLifter);
    const scale = lifter * Math.sqrt((row === 0 ? 1 : 2) / numMelBins);
    const weights = tabulate(numMelBins, (bin) => scale * Math.cos((Math.PI * (bin + 0.5) * row) / numMelBins));
    return useEnergy ? [0, ...weights] : weights;
  }).flat();
}
