import { Arena } from "../dsp/arena.ts";
import { Framer } from "../dsp/framer.ts";
import { view } from "../kernels/memory.ts";
import { qualityKernels } from "./kernels.ts";

export const CHUNK_SAMPLES = 256;
export const BATCH_CHUNKS = 16;

/** Where a chunk's four figures are in its summary. */
export const SUM = 0;
export const SQUARES = 1;
export const GREATEST = 2;
export const LEAST = 3;

export interface Print {
  readonly numSamples: number;
  readonly meanSquare: number;
  readonly peak: number;
  /** Equal for equal samples, whatever their container. It tells copies apart; it is not cryptographic. */
  readonly hash: string;
}

/** Gets a batch of chunks at `address`, of which the first `numSamples` samples are audio and the rest are zeros. */
type ChunkListener = (address: number, numSamples: number, summaries: Float32Array) => void;

/** The energy, peak and hash of one channel, as it streams by. */
export class Fingerprint {
  readonly #framer: Framer;
  readonly #state: Uint32Array;
  readonly #energy: Float64Array;
  readonly #peak: Float32Array;
  #samplesIn = 0;
  #samplesDone = 0;

  constructor(onChunks?: ChunkListener) {
    const arena = new Arena();
    this.#state = arena.zeros(Uint32Array, 8);
    const state = this.#state.byteOffset;
    this.#energy = view(Float64Array, state + 16, 1);
    this.#peak = view(Float32Array, state + 24, 1);
    const summaries = arena.zeros(Float32Array, 4 * BATCH_CHUNKS);
    const summariesAddress = summaries.byteOffset;
    const framing = { length: CHUNK_SAMPLES, hop: CHUNK_SAMPLES, lead: 0 };
    this.#framer = new Framer(framing, BATCH_CHUNKS, arena, (address, chunks) => {
      qualityKernels.summariseChunks(address, chunks, summariesAddress, state);
      const numSamples = Math.min(chunks * CHUNK_SAMPLES, this.#samplesIn - this.#samplesDone);
      this.#samplesDone += numSamples;
      onChunks?.(address, numSamples, summaries);
    });
  }

  /** Starts a stream. */
  reset(): void {
    this.#framer.reset();
    this.#state.fill(0);
    this.#samplesIn = this.#samplesDone = 0;
  }

  push(samples: Float32Array): void {
    this.#samplesIn += samples.length;
    this.#framer.push(samples.byteOffset, samples.length);
  }

  end(): Print {
    const numSamples = this.#samplesIn;
    this.#framer.end(Math.ceil(numSamples / CHUNK_SAMPLES));
    const state = this.#state;
    return {
      numSamples,
      meanSquare: (this.#energy[0] as number) / Math.max(1, numSamples),
      peak: this.#peak[0] as number,
      hash: `${numSamples} ${state[0]} ${state[1]} ${state[2]} ${state[3]}`,
    };
  }
}
