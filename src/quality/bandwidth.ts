import { Arena } from "../dsp/arena.ts";
import { dsp } from "../dsp/kernels.ts";
import { PowerSpectrum } from "../dsp/power-spectrum.ts";
import { tabulate } from "../dsp/tables.ts";
import { qualityKernels } from "./kernels.ts";

const LANES = 4;
/** The window spreads a frequency over this many bins each way, so even a sheer cliff slopes for twice as many. */
const SPREAD_BINS = 4;
/** A band has ended where the spectrum falls by 20 dB across a cliff and never comes back. */
const CLIFF = 100;
/** The fall after a formant can be as steep, so what lies past a cliff must also be 45 dB under the peak. */
const VALLEY = 10 ** -4.5;
/** Without a cliff, it has ended where it stays 70 dB under its peak. */
const FADED = 1e-7;

/** Blackman and Harris's window, whose side lobes are under -92 dB. */
function window(length: number): number[] {
  return tabulate(length, (index) => {
    const angle = (2 * Math.PI * index) / length;
    return 0.35875 - 0.48829 * Math.cos(angle) + 0.14128 * Math.cos(2 * angle) - 0.01168 * Math.cos(3 * angle);
  });
}

/** Finds where the summed spectrum of some frames ends. */
export class BandwidthMeter {
  readonly #frameLength: number;
  readonly #spectrum: PowerSpectrum;
  readonly #frames: number;
  readonly #totals: Float32Array;
  #waiting = 0;

  constructor(frameLength: number) {
    const arena = new Arena();
    this.#frameLength = frameLength;
    this.#spectrum = new PowerSpectrum(window(frameLength), frameLength);
    this.#frames = arena.zeros(Float32Array, LANES * frameLength).byteOffset;
    this.#totals = arena.zeros(Float32Array, frameLength / 2);
  }

  reset(): void {
    dsp.clearFloats(this.#totals.byteOffset, this.#totals.length);
    this.#waiting = 0;
  }

  add(frame: number): void {
    dsp.copyFloats(frame, this.#frames + this.#waiting * this.#frameLength * 4, this.#frameLength);
    if (++this.#waiting === LANES) this.#transform();
  }

  /** The upper end of the band, as a share of the Nyquist frequency. */
  end(): number {
    if (this.#waiting > 0) this.#transform();
    const totals = this.#totals;
    const bins = totals.length;
    let peak = 0;
    for (let bin = SPREAD_BINS; bin < bins; bin++) if ((totals[bin] as number) > peak) peak = totals[bin] as number;
    let top = bins;
    while (top > 0 && (totals[top - 1] as number) <= FADED * peak) top--;
    let beyond = (FADED * peak) / CLIFF;
    for (let bin = bins - 1; bin >= 4 * SPREAD_BINS; bin--) {
      if ((totals[bin] as number) > beyond) beyond = totals[bin] as number;
      if (beyond > VALLEY * peak) break;
      const brink = bin - 2 * SPREAD_BINS;
      if ((totals[brink] as number) > CLIFF * beyond) return (brink + 1) / bins;
    }
    return top / bins;
  }

  #transform(): void {
    const length = this.#frameLength;
    dsp.clearFloats(this.#frames + this.#waiting * length * 4, (LANES - this.#waiting) * length);
    this.#spectrum.compute(this.#frames, length);
    qualityKernels.addPowers(this.#spectrum.powers.byteOffset, length / 2, this.#totals.byteOffset);
    this.#waiting = 0;
  }
}
