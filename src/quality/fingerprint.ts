import { kernels } from "../kernels/instance.ts";
import { allocate, view } from "../kernels/memory.ts";

interface FingerprintKernels {
  addToFingerprint(state: number, samples: number, count: number): void;
}

const STATE_BYTES = 24;

/** The energy, peak and hash of one channel, as it streams by. */
export class Fingerprint {
  readonly #state = allocate(Uint8Array, STATE_BYTES).fill(0);
  readonly #energy = view(Float64Array, this.#state.byteOffset, 1);
  readonly #peak = view(Float32Array, this.#state.byteOffset + 8, 1);
  readonly #hash = Buffer.from(this.#state.buffer, this.#state.byteOffset + 12, 12);
  #count = 0;

  reset(): void {
    this.#state.fill(0);
    this.#count = 0;
  }

  push(samples: Float32Array): void {
    kernels<FingerprintKernels>().addToFingerprint(this.#state.byteOffset, samples.byteOffset, samples.length);
    this.#count += samples.length;
  }

  get meanSquare(): number {
    return (this.#energy[0] as number) / Math.max(1, this.#count);
  }

  get peak(): number {
    return this.#peak[0] as number;
  }

  /** Equal for equal samples, whatever their container. It tells copies apart; it is not cryptographic. */
  get hash(): string {
    return this.#hash.toString("hex");
  }
}
