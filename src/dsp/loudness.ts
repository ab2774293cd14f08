import { sum } from "../base/lists.ts";
import { Arena } from "./arena.ts";
import { dsp } from "./kernels.ts";
import { tabulate } from "./tables.ts";

const STEPS_PER_SECOND = 10;
const STEPS_PER_BLOCK = 4;
const OFFSET_DB = -0.691;
/** -70 LUFS, as a mean square. */
const ABSOLUTE_GATE = 10 ** ((-70 - OFFSET_DB) / 10);
/** 10 LU below the mean. */
const RELATIVE_GATE = 0.1;
/** By channel count, in WAV's order: surround channels count for more, and the low-frequency one not at all. */
const CHANNEL_WEIGHTS: Readonly<Record<number, readonly number[]>> = {
  4: [1, 1, 1.41, 1.41],
  5: [1, 1, 1, 1.41, 1.41],
  6: [1, 1, 1, 0, 1.41, 1.41],
};
const ENERGY = 4;

/** Integrated loudness by ITU-R BS.1770-4. */
export class LoudnessMeter {
  readonly #sampleRate: number;
  readonly #filter: number;
  /** For each channel, the filters' four delays and the energy of the step so far. */
  readonly #states: readonly Float64Array[];
  #stepEnergies: number[] = [];
  #samples = 0;

  constructor(sampleRate: number, channels: number) {
    const arena = new Arena();
    this.#sampleRate = sampleRate;
    this.#filter = arena.table(Float64Array, [...shelf(sampleRate), ...highPass(sampleRate)]);
    this.#states = tabulate(channels, () => arena.zeros(Float64Array, ENERGY + 1));
  }

  push(channels: readonly Float32Array[]): void {
    const length = channels[0]?.length ?? 0;
    for (let done = 0; done < length; ) {
      const stepEnd = this.#stepStart(this.#stepEnergies.length + 1);
      const count = Math.min(length - done, stepEnd - this.#samples);
      for (const [channel, state] of this.#states.entries()) {
        dsp.addWeightedEnergy(
          (channels[channel] as Float32Array).byteOffset + done * 4,
          count,
          this.#filter,
          state.byteOffset,
        );
      }
      done += count;
      this.#samples += count;
      if (this.#samples === stepEnd) this.#stepEnergies.push(this.#takeEnergy());
    }
  }

  /** Returns LUFS, or -Infinity if nothing reaches -70, and starts a new utterance. A clip under 400 ms is one block. */
  end(): number {
    const audible = this.#blockPowers().filter((power) => power > ABSOLUTE_GATE);
    this.reset();
    if (audible.length === 0) return -Infinity;
    const gate = (RELATIVE_GATE * sum(audible)) / audible.length;
    const loud = audible.filter((power) => power > gate);
    return OFFSET_DB + 10 * Math.log10(sum(loud) / loud.length);
  }

  reset(): void {
    for (const state of this.#states) state.fill(0);
    this.#stepEnergies = [];
    this.#samples = 0;
  }

  #stepStart(step: number): number {
    return Math.round((step * this.#sampleRate) / STEPS_PER_SECOND);
  }

  #takeEnergy(): number {
    const weights = CHANNEL_WEIGHTS[this.#states.length];
    let energy = 0;
    for (const [channel, state] of this.#states.entries()) {
      energy += (weights?.[channel] ?? 1) * (state[ENERGY] as number);
      state[ENERGY] = 0;
    }
    return energy;
  }

  #blockPowers(): number[] {
    const steps = this.#stepEnergies;
    if (steps.length < STEPS_PER_BLOCK) return [(sum(steps) + this.#takeEnergy()) / Math.max(1, this.#samples)];
    return tabulate(steps.length - STEPS_PER_BLOCK + 1, (first) => {
      const end = first + STEPS_PER_BLOCK;
      return sum(steps.slice(first, end)) / (this.#stepStart(end) - this.#stepStart(first));
    });
  }
}

// The standard gives coefficients for 48 kHz only. These are the analogue filters that yield them.

function shelf(sampleRate: number): number[] {
  const frequency = 1681.974450955533;
  if (sampleRate <= 2 * frequency) return [1, 0, 0, 0, 0];
  const { k, damping, scale, feedback } = poles(frequency, 0.7071752369554196, sampleRate);
  const high = 10 ** (3.999843853973347 / 20);
  const middle = high ** 0.4996667741545416 * damping;
  return [(high + middle + k * k) / scale, (2 * (k * k - high)) / scale, (high - middle + k * k) / scale, ...feedback];
}

function highPass(sampleRate: number): readonly number[] {
  return poles(38.13547087602444, 0.5003270373238773, sampleRate).feedback;
}

interface Poles {
  readonly k: number;
  readonly damping: number;
  readonly scale: number;
  readonly feedback: readonly number[];
}

/** The bilinear transform of a second-order denominator. */
function poles(frequency: number, quality: number, sampleRate: number): Poles {
  const k = Math.tan((Math.PI * frequency) / sampleRate);
  const damping = k / quality;
  const scale = 1 + damping + k * k;
  return { k, damping, scale, feedback: [(2 * (k * k - 1)) / scale, (1 - damping + k * k) / scale] };
}
