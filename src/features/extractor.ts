import { UsageError } from "../base/errors.ts";
import { Arena } from "../dsp/arena.ts";
import { modulo } from "../dsp/fft.ts";
import { Framer, type Framing } from "../dsp/framer.ts";
import { dsp } from "../dsp/kernels.ts";
import { view } from "../kernels/memory.ts";
import type { FeatureSpec, FeatureSums, KaldiFeatureSpec } from "./feature-spec.ts";
import { featureDimension, frameCount } from "./frames.ts";
import type { FrontEnd } from "./front-end.ts";
import { kaldiFrontEnd } from "./kaldi-front-end.ts";
import { logMelFrontEnd, logSpectrumFrontEnd } from "./spectral-front-ends.ts";

const BATCH_FRAMES = 16;
const BATCH_STACKED_ROWS = 8;
const LEVEL_CHUNK = 1024;

type Stack = NonNullable<KaldiFeatureSpec["stack"]>;
type RowListener = (rows: Float32Array) => void;

export interface FeatureExtractor {
  readonly dimension: number;
  /** Starts an utterance. Specs with `levelDb` need the mean square of all its samples. */
  begin(meanSquare?: number): void;
  push(samples: Float32Array): void;
  /** A clip under `minimumSamples` has no frames. */
  end(): FeatureSums;
  /** Drops a half-done utterance. */
  reset(): void;
}

/** `onFrames` gets whole rows, one after another, in a view that is valid during the call. */
export function createFeatureExtractor(
  spec: FeatureSpec,
  sampleRate: number,
  onFrames?: RowListener,
): FeatureExtractor {
  return new Extractor(spec, sampleRate, onFrames);
}

class Extractor implements FeatureExtractor {
  readonly dimension: number;
  readonly #spec: FeatureSpec;
  readonly #sampleRate: number;
  readonly #onFrames: RowListener | undefined;
  readonly #frontEnd: FrontEnd;
  readonly #framer: Framer;
  readonly #stack: Stack | undefined;
  readonly #stacker: Framer | undefined;
  readonly #levelDb: number | undefined;
  readonly #levelled: number;
  readonly #rows: number;
  readonly #sums: Float64Array;
  readonly #squares: Float64Array;
  #gain = 1;
  #rowCount = 0;

  constructor(spec: FeatureSpec, sampleRate: number, onFrames: RowListener | undefined) {
    const arena = new Arena();
    this.#spec = spec;
    this.#sampleRate = sampleRate;
    this.#onFrames = onFrames;
    this.#frontEnd = frontEndFor(spec, sampleRate, arena);
    const { framing, width } = this.#frontEnd;
    this.#framer = new Framer(framing, BATCH_FRAMES, arena, (samples, count) => this.#computeRows(samples, count));
    this.#stack = "stack" in spec ? spec.stack : undefined;
    if (this.#stack) {
      const stacking = stackFraming(this.#stack, width);
      this.#stacker = new Framer(stacking, BATCH_STACKED_ROWS, arena, (rows, count) =>
        this.#emit(rows, count, stacking.hop),
      );
    }
    this.dimension = featureDimension(spec, sampleRate);
    this.#levelDb = "levelDb" in spec ? spec.levelDb : undefined;
    this.#levelled = arena.zeros(Float32Array, LEVEL_CHUNK).byteOffset;
    this.#rows = arena.zeros(Float32Array, BATCH_FRAMES * width + 3).byteOffset;
    this.#sums = arena.zeros(Float64Array, this.dimension + 3);
    this.#squares = arena.zeros(Float64Array, this.dimension + 3);
  }

  begin(meanSquare?: number): void {
    this.reset();
    if (this.#levelDb === undefined) return;
    if (meanSquare === undefined) throw new TypeError("A feature with a level needs the utterance's mean square");
    // The trainers refuse more than 300 dB. Such a clip is silence, and is left as it is.
    const gain = 10 ** (this.#levelDb / 20) / Math.sqrt(meanSquare);
    this.#gain = gain <= 1e15 ? gain : 1;
  }

  push(samples: Float32Array): void {
    const { byteOffset, length } = samples;
    if (this.#levelDb === undefined || this.#spec.kind === "log-spectrum") {
      this.#framer.push(byteOffset, length);
      return;
    }
    for (let done = 0; done < length; done += LEVEL_CHUNK) {
      const count = Math.min(LEVEL_CHUNK, length - done);
      dsp.amplifyTo16Bits(byteOffset + done * 4, this.#levelled, count, this.#gain);
      this.#framer.push(this.#levelled, count);
    }
  }

  end(): FeatureSums {
    const frames = frameCount(this.#spec, this.#sampleRate, this.#framer.total);
    this.#framer.end(frames);
    if (this.#stack) this.#stacker?.end(Math.ceil(frames / this.#stack.n));
    const result = {
      frames: this.#rowCount,
      sums: this.#sums.slice(0, this.dimension),
      squares: this.#squares.slice(0, this.dimension),
    };
    this.reset();
    return result;
  }

  reset(): void {
    this.#framer.reset();
    this.#stacker?.reset();
    for (const totals of [this.#sums, this.#squares]) dsp.clearFloats(totals.byteOffset, totals.length * 2);
    this.#rowCount = 0;
  }

  #computeRows(samples: number, count: number): void {
    const { framing, width, values, compute } = this.#frontEnd;
    for (let frame = 0; frame < count; frame += 4) {
      compute(samples + frame * framing.hop * 4, this.#gain);
      dsp.storeRows(values, width, this.#rows + frame * width * 4);
    }
    if (this.#stacker) this.#stacker.push(this.#rows, count * width);
    else this.#emit(this.#rows, count, width);
  }

  #emit(rows: number, count: number, stride: number): void {
    const { dimension } = this;
    dsp.addRows(rows, count, stride, dimension, this.#sums.byteOffset, this.#squares.byteOffset);
    this.#rowCount += count;
    if (!this.#onFrames) return;
    if (stride === dimension) this.#onFrames(view(Float32Array, rows, count * dimension));
    else for (let row = 0; row < count; row++) this.#onFrames(view(Float32Array, rows + row * stride * 4, dimension));
  }
}

function frontEndFor(spec: FeatureSpec, sampleRate: number, arena: Arena): FrontEnd {
  if (spec.kind === "log-spectrum") return logSpectrumFrontEnd(spec, sampleRate);
  if (spec.kind === "log-mel") return logMelFrontEnd(spec, sampleRate, arena);
  return kaldiFrontEnd(spec, sampleRate, arena);
}

/** Stacked rows are overlapping stretches of the stream of rows, in which the first and last rows repeat outwards. */
function stackFraming({ m, n }: Stack, width: number): Framing {
  if (!(m >= 1 && n >= 1)) {
    throw new UsageError(
      `Cannot stack ${m} frames every ${n}.`,
      "Choose at least 1 for both; Paraformer uses 7 and 6.",
    );
  }
  return {
    length: m * width,
    hop: n * width,
    lead: Math.floor((m - 1) / 2) * width,
    standIn: (index, total) => (index < 0 ? 0 : total - width) + modulo(index, width),
  };
}
