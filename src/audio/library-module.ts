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

/** Each closed Opus stream leaves 23 kB for each channel behind, in a memory of 28 MB. */
const CHANNELS_PER_INSTANCE = 256;

/** Shares an instance between streams, and moves on to a new one before what they leak can fill it. */
export function sharedInstance<Instance>(load: () => Promise<Instance>): (channels: number) => Promise<Instance> {
  let current: Promise<Instance> | undefined;
  let used = 0;
  return (channels) => {
    used += channels;
    if (!current || used > CHANNELS_PER_INSTANCE) {
      current = load();
      used = channels;
    }
    return current;
  };
}
