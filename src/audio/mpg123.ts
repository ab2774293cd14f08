import { Rejection } from "../base/errors.ts";
import { type LibraryModule, moduleOf, SharedInstance } from "./library-module.ts";
import type { BlockBuilder } from "./planes.ts";

interface Exports {
  mpeg_frame_decoder_create(handle: number, gapless: number): number;
  mpeg_frame_decoder_destroy(handle: number): void;
  mpeg_decoder_feed(handle: number, input: number, bytes: number): number;
  mpeg_decoder_read(handle: number, output: number, room: number, count: number, rate: number, error: number): number;
}

interface Library {
  readonly wasm: LibraryModule & Exports;
  readonly input: Uint8Array;
  /** Always two planes, one after the other. Mono comes twice. */
  readonly output: Float32Array;
  readonly results: Uint32Array;
}

const INPUT_BYTES = 1 << 16;
/** As in the package's own class. */
const OUTPUT_VALUES = 2889 * 32;
const LEAK_ALLOWANCE_BYTES = 1 << 14;
const NEEDS_INPUT = -10;
const NEW_FORMAT = -11;

async function load(): Promise<Library> {
  const { MPEGDecoder } = await import("mpg123-decoder");
  const wasm = await moduleOf<Exports>(new MPEGDecoder());
  return {
    wasm,
    input: new Uint8Array(wasm.HEAP, wasm.malloc(INPUT_BYTES), INPUT_BYTES),
    output: new Float32Array(wasm.HEAP, wasm.malloc(4 * OUTPUT_VALUES), OUTPUT_VALUES),
    results: new Uint32Array(wasm.HEAP, wasm.malloc(12), 3),
  };
}

const shared = new SharedInstance(load);

/** One stream in this thread's libmpg123. It trims nothing. */
export class Mpg123 {
  readonly #library: Library;
  readonly #handle: number;

  private constructor(library: Library) {
    const failure = library.wasm.mpeg_frame_decoder_create(library.results.byteOffset, 0);
    if (failure) throw new Error(`libmpg123 cannot start a decoder: error ${failure}`);
    this.#library = library;
    this.#handle = library.results[0] as number;
  }

  static async open(): Promise<Mpg123> {
    return new Mpg123(await shared.take(LEAK_ALLOWANCE_BYTES));
  }

  /** Takes up to 64 KiB. */
  decode(frames: Uint8Array, target: BlockBuilder): void {
    const { wasm, input, output, results } = this.#library;
    const at = results.byteOffset;
    input.set(frames);
    let status = wasm.mpeg_decoder_feed(this.#handle, input.byteOffset, frames.length);
    while (status === 0 || status === NEW_FORMAT) {
      results[0] = 0;
      status = wasm.mpeg_decoder_read(this.#handle, output.byteOffset, output.length, at, at + 4, at + 8);
      const count = results[0] as number;
      target.append(count, (channel) => output.subarray(channel * count, (channel + 1) * count));
    }
    if (status !== NEEDS_INPUT) throw new Rejection("corrupt-audio", `libmpg123 stops with error ${status}`);
  }

  close(): void {
    this.#library.wasm.mpeg_frame_decoder_destroy(this.#handle);
  }
}
