import type { Arena } from "../dsp/arena.ts";
import { dsp } from "../dsp/kernels.ts";
import { tabulate } from "../dsp/tables.ts";

/** Triangular filters on some axis of frequency. Filter `i` rises from corner `i` and falls to corner `i + 2`. */
export interface Triangles {
  /** Where each bin of the spectrum lies on that axis. */
  readonly bins: readonly number[];
  readonly corners: readonly number[];
  readonly heights: readonly number[];
}

function evenlySpaced(low: number, high: number, count: number): number[] {
  return tabulate(count, (index) => low + ((high - low) * index) / (count - 1));
}

/** Kaldi's filters: straight in mel, with a height of 1, and blind to the Nyquist bin. */
export function kaldiTriangles(
  filters: number,
  lowHz: number,
  highHz: number,
  fftLength: number,
  sampleRate: number,
): Triangles {
  const mel = (hertz: number): number => 1127 * Math.log(1 + hertz / 700);
  return {
    bins: tabulate(fftLength / 2, (bin) => mel((bin * sampleRate) / fftLength)),
    corners: evenlySpaced(mel(lowHz), mel(highHz), filters + 2),
    heights: tabulate(filters, () => 1),
  };
}

/** librosa's filters: on Slaney's scale, which is linear up to 1 kHz; straight in hertz, with an area of 1. */
export function slaneyTriangles(filters: number, fftLength: number, sampleRate: number): Triangles {
  const kneeMel = 15;
  const logStep = Math.log(6.4) / 27;
  const kilohertz = sampleRate / 2000;
  const top = kilohertz < 1 ? kilohertz * kneeMel : kneeMel + Math.log(kilohertz) / logStep;
  const corners = evenlySpaced(0, top, filters + 2).map(
    (mel) => 1000 * (mel < kneeMel ? mel / kneeMel : Math.exp((mel - kneeMel) * logStep)),
  );
  return {
    bins: tabulate(fftLength / 2 + 1, (bin) => (bin * sampleRate) / fftLength),
    corners,
    heights: tabulate(filters, (filter) => 2 / ((corners[filter + 2] as number) - (corners[filter] as number))),
  };
}

export function hasEmptyFilter({ bins, corners, heights }: Triangles): boolean {
  return heights.some(
    (_, filter) => !bins.some((bin) => bin > (corners[filter] as number) && bin < (corners[filter + 2] as number)),
  );
}

/** Returns a step that applies the filters to the spectra at `powers`, and stores the results at `energies`. */
export function melBank(
  { bins, corners, heights }: Triangles,
  powers: number,
  energies: number,
  arena: Arena,
): () => void {
  const firstBins = corners.map((corner) => bins.filter((bin) => bin < corner).length);
  const weights = tabulate(corners.length - 1, (band) => {
    const low = corners[band] as number;
    const width = (corners[band + 1] as number) - low;
    return bins.slice(firstBins[band], firstBins[band + 1]).flatMap((bin) => {
      const rise = (bin - low) / width;
      return [rise * (heights[band] ?? 0), (1 - rise) * (heights[band - 1] ?? 0)];
    });
  });
  const edgeTable = arena.table(
    Uint32Array,
    firstBins.map((bin) => powers + bin * 16),
  );
  const weightTable = arena.table(Float32Array, weights.flat());
  return () => dsp.melEnergies(edgeTable, weightTable, heights.length, energies);
}
