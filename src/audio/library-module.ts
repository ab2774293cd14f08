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
