import { Arena } from "./arena.ts";
import { Fft } from "./fft.ts";
import { dsp } from "./kernels.ts";
import { floatBits, tabulate } from "./tables.ts";

export interface FrameShaping {
  readonly removeDcOffset: boolean;
  readonly preemphasis: number;
}

/** The unscaled power spectra of four windowed frames at a time. */
export class PowerSpectrum {
  /** The last result: bin `k` (0 to `fftLength / 2`) of frame `f` (0 to 3) is at `4 * k + f`. */
  readonly powers: Float32Array;
  /** The address of the four means that were removed from those frames. */
  readonly means: number;
  readonly #fft: Fft;
  readonly #frameLength: number;
  readonly #shaping: FrameShaping;
  readonly #steps: number;
  readonly #stepCount: number;
  readonly #padding: number;
  readonly #paddingCount: number;
  readonly #pairs: number;
  readonly #powersAddress: number;

  /** Frames are as long as `window`, and padded with zeros. Half of `fftLength` must pass `isFftLength`. */
  constructor(
    window: readonly number[],
    fftLength: number,
    shaping: FrameShaping = { removeDcOffset: false, preemphasis: 0 },
  ) {
    const arena = new Arena();
    const half = fftLength / 2;
    const fft = new Fft(half, arena);
    const point = (index: number): number => (index < half ? fft.input(index) : fft.spare);
    // Halved, because separating the even samples from the odd ones doubles each bin.
    const weight = (index: number): number => floatBits((window[index] ?? 0) / 2);
    const steps = tabulate(Math.ceil(window.length / 4), (step) => [
      ...tabulate(4, (index) => weight(4 * step + index)),
      point(2 * step),
      point(2 * step + 1),
    ]);
    const padding = tabulate(half, point).slice(2 * steps.length);
    const pairs = tabulate(Math.floor(half / 2) + 1, (bin) => {
      const angle = (-Math.PI * bin) / half;
      return [fft.output(bin), fft.output(-bin), floatBits(Math.cos(angle)), floatBits(Math.sin(angle))];
    });

    this.powers = arena.zeros(Float32Array, 4 * (half + 1));
    this.means = arena.zeros(Float32Array, 4).byteOffset;
    this.#fft = fft;
    this.#frameLength = window.length;
    this.#shaping = shaping;
    this.#steps = arena.table(Uint32Array, steps.flat());
    this.#stepCount = steps.length;
    this.#padding = arena.table(Uint32Array, padding);
    this.#paddingCount = padding.length;
    this.#pairs = arena.table(Uint32Array, pairs.flat());
    this.#powersAddress = this.powers.byteOffset;
  }

  /**
   * Fills `powers` from the four frames that start at `address` in kernel memory and lie `hop` samples apart.
   * Each is read up to the next multiple of four samples, and those samples must be finite.
   */
  compute(address: number, hop: number): void {
    if (this.#shaping.removeDcOffset) dsp.frameMeans(address, hop * 4, this.#frameLength, this.means);
    dsp.windowFrames(address, hop * 4, this.#steps, this.#stepCount, this.means, this.#shaping.preemphasis);
    if (this.#paddingCount > 0) dsp.clearPoints(this.#padding, this.#paddingCount);
    this.#fft.run();
    dsp.binPowers(this.#pairs, this.#fft.length, this.#powersAddress);
  }
}

/** A Hann window of `length` points. It is periodic if `period` is `length`, and symmetric if that is one less. */
export function hann(length: number, period: number): number[] {
  return tabulate(length, (index) => 0.5 - 0.5 * Math.cos((2 * Math.PI * index) / period));
}
