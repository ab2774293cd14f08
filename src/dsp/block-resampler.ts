import type { Arena } from "./arena.ts";
import { Fft } from "./fft.ts";
import { Framer } from "./framer.ts";
import { kaiser } from "./kaiser.ts";
import { dsp } from "./kernels.ts";
import type { SampleQueue } from "./sample-queue.ts";
import { floatBits, tabulate } from "./tables.ts";

/** The length of the low-pass filter, in samples of the lower rate. Blocks overlap by at least this. */
const FILTER_SPAN = 160;
const BETA = 13.5;
/** The width of the filter's slope, in cycles per sample of the lower rate. */
const SLOPE_WIDTH = (2 * BETA) / (Math.PI * FILTER_SPAN);
const BLOCKS_AT_ONCE = 8;

/** `down` input samples give `up` output samples. Both pass `isFftLength`. */
export interface Ratio {
  readonly up: number;
  readonly down: number;
}

/** Resamples by overlapping blocks: a transform of one length, a low-pass filter, and a transform back of another. */
export class BlockResampler {
  readonly #framer: Framer;
  readonly #outputHop: number;

  /** `cutoff` is the frequency from which nothing passes, in cycles per input sample. */
  constructor({ up, down }: Ratio, cutoff: number, arena: Arena, output: SampleQueue) {
    const overlapUnits = Math.ceil(FILTER_SPAN / (2 * cutoff * down) - 1e-9);
    const units = blockUnits(overlapUnits);
    const forward = new Fft(units * down, arena);
    const backward = new Fft(units * up, arena);
    const hop = (units - overlapUnits) * down;
    const outputHop = (units - overlapUnits) * up;
    const lead = Math.floor((overlapUnits * down) / 2);

    // The lead wraps round to the end of the block, so the first output falls exactly on an input sample.
    const inputs = arena.table(
      Uint32Array,
      tabulate(forward.length + 3, (index) => (index < forward.length ? forward.input(index - lead) : forward.spare)),
    );
    const outputs = arena.table(
      Uint32Array,
      tabulate(outputHop + 3, (index) => backward.output(index)),
    );
    const moves = binMoves(forward, backward, cutoff);
    const moveTable = arena.table(Uint32Array, moves.flat());
    const moveCount = moves.length;
    const filled = new Set(moves.map(([, to]) => to));
    const empty = tabulate(backward.length, (bin) => backward.input(bin)).filter((point) => !filled.has(point));
    const emptyTable = arena.table(Uint32Array, empty);
    const emptyCount = empty.length;

    this.#outputHop = outputHop;
    this.#framer = new Framer({ length: forward.length, hop, lead }, BLOCKS_AT_ONCE, arena, (samples) => {
      dsp.scatterBlocks(samples, hop, inputs, forward.length);
      forward.run();
      dsp.moveBins(moveTable, moveCount);
      dsp.clearPoints(emptyTable, emptyCount);
      backward.run();
      dsp.gatherBlocks(outputs, outputHop, output.extend(BLOCKS_AT_ONCE * outputHop));
    });
  }

  push(samples: Float32Array): void {
    this.#framer.push(samples.byteOffset, samples.length);
  }

  /** Continues the input with silence until at least `length` samples have come out in all. */
  end(length: number): void {
    this.#framer.end(Math.ceil(length / this.#outputHop));
  }

  reset(): void {
    this.#framer.reset();
  }
}

/** Longer blocks waste less on overlap, but more on the end of a short clip, and outgrow the cache. */
function blockUnits(overlapUnits: number): number {
  const cheap = [1, 3].map((odd) => odd * 2 ** Math.ceil(Math.log2((4 * overlapUnits) / odd)));
  return Math.min(...cheap);
}

/** Bins change sign on the way, which makes the second forward transform an inverse one. */
function binMoves(forward: Fft, backward: Fft, cutoff: number): [from: number, to: number, gain: number][] {
  return lowPassGains(cutoff * forward.length).flatMap((gain, bin) =>
    (bin === 0 ? [0] : [bin, -bin]).map((signed): [number, number, number] => [
      forward.output(signed),
      backward.input(-signed),
      floatBits(gain / forward.length),
    ]),
  );
}

/** The gain of each bin below `stopBin`. A slope with the shape of a Kaiser window keeps the filter short in time. */
function lowPassGains(stopBin: number): number[] {
  const halfWidth = SLOPE_WIDTH * stopBin;
  const drops = tabulate(Math.ceil(stopBin - 0.5), (bin) => kaiser((bin + 0.5 - stopBin) / halfWidth + 1, BETA));
  const total = drops.reduce((sum, drop) => sum + drop);
  let left = total;
  return drops.map((drop) => {
    const gain = left / total;
    left -= drop;
    return gain;
  });
}
