import { createFeatureExtractor, type FeatureExtractor } from "../../features/extractor.ts";
import { encodeMatrix } from "../../features/kaldi-matrix.ts";
import { SpooledMatrix } from "../../features/spooled-matrix.ts";
import type { Product, Recipe } from "../scan/scan-contract.ts";
import { SampleBuffer } from "./clip.ts";
import type { ScanOutput } from "./scan-output.ts";

/** About four minutes of an 80-bin fbank. */
const MAX_HELD_VALUES = 1 << 21;

type FeatureRecipe = Exclude<Recipe, { kind: "copy" }>;

/** Makes one recipe's sums or matrix for one clip after another. */
export class FeatureMaker {
  /** It must know the level of the whole clip before it starts. */
  readonly needsLevel: boolean;
  readonly #recipe: FeatureRecipe;
  readonly #extractor: FeatureExtractor;
  readonly #rows = new SampleBuffer();
  #spool: SpooledMatrix | undefined;

  constructor(recipe: FeatureRecipe, sampleRate: number) {
    this.#recipe = recipe;
    this.needsLevel = "levelDb" in recipe.spec;
    const keepRows = recipe.kind === "features" ? (rows: Float32Array): void => this.#rows.append([rows]) : undefined;
    this.#extractor = createFeatureExtractor(recipe.spec, sampleRate, keepRows);
  }

  begin(meanSquare?: number): void {
    this.#rows.clear();
    this.#dropSpool();
    this.#extractor.begin(meanSquare);
  }

  push(samples: Float32Array, output: ScanOutput): void {
    this.#extractor.push(samples);
    if (this.#recipe.kind !== "features" || this.#rows.length < MAX_HELD_VALUES) return;
    this.#spool ??= new SpooledMatrix(output.scratchFile(), this.#extractor.dimension, this.#recipe.compressed);
    this.#spool.append(this.#rows.samples[0] as Float32Array);
    this.#rows.clear();
  }

  end(output: ScanOutput): Product {
    const sums = this.#extractor.end();
    if (this.#recipe.kind === "sums") return output.addSums(sums);
    const [values] = this.#rows.samples;
    if (this.#spool) {
      if (values) this.#spool.append(values);
      const product = { ...output.addFeatures(this.#spool.pieces()), frames: this.#spool.rows };
      this.#dropSpool();
      return product;
    }
    if (!values) return { offset: 0, bytes: 0, frames: 0 };
    const { dimension } = this.#extractor;
    const frames = values.length / dimension;
    return { ...output.addFeatures([encodeMatrix(values, frames, dimension, this.#recipe.compressed)]), frames };
  }

  #dropSpool(): void {
    this.#spool?.close();
    this.#spool = undefined;
  }
}
