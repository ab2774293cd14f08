/** What the WebAssembly of every wasm-audio-decoders package exports. Its memory never grows. */
export interface LibraryModule {
  readonly HEAP: ArrayBuffer;
  malloc(bytes: number): number;
  free(pointer: number): void;
}

/**
 * The WebAssembly behind one of those packages' decoders, whose versions are pinned for this. Their classes copy every
 * sample three times, need a new instance for each file, and print errors instead of stopping at them.
 */
export async function moduleOf<Exports>(decoder: { ready: Promise<void> }): Promise<LibraryModule & Exports> {
  await decoder.ready;
  return (decoder as unknown as { _common: { wasm: LibraryModule & Exports } })._common.wasm;
}

/** The smallest of their memories has 16 MB. */
const MAX_LEAKED_BYTES = 6 << 20;

/** One instance for many streams. Closed streams leave memory behind, so it is replaced before that can fill it. */
export class SharedInstance<Instance> {
  readonly #load: () => Promise<Instance>;
  #current: Promise<Instance> | undefined;
  #leakedBytes = 0;

  constructor(load: () => Promise<Instance>) {
    this.#load = load;
  }

  /** For a stream that will leak at most `bytes`. */
  take(bytes: number): Promise<Instance> {
    if (this.#leakedBytes + bytes > MAX_LEAKED_BYTES) this.retire();
    this.#leakedBytes += bytes;
    this.#current ??= this.#load();
    return this.#current;
  }

  /** Later streams get a new instance. */
  retire(): void {
    this.#current = undefined;
    this.#leakedBytes = 0;
  }
}
