import { Rejection } from "../base/errors.ts";
import { hasText } from "./decoder.ts";
import { moduleOf, SharedInstance } from "./library-module.ts";
import type { OggCodec, PacketDecoder } from "./ogg-codec.ts";

interface Exports {
  /** Takes the input, a place for each of the first five slots, then the errors, their count and their limit. */
  create_decoder(...pointers: number[]): number;
  send_setup(handle: number, first: boolean): void;
  init_dsp(handle: number): void;
  decode_packets(handle: number): void;
  destroy_decoder(handle: number): void;
}

const INPUT_BYTES = 1 << 17;
const MAX_ERRORS = 256;
/** Several times what the usual codebooks leak. */
const LEAKED_BYTES_PER_CHANNEL = 400_000;

// The 32-bit slots through which the library takes and gives numbers. The sample rate is in slot 3.
const PACKET_BYTES = 0;
const PLANES = 1;
const CHANNELS = 2;
const SAMPLES = 4;
const ERROR_COUNT = 5;
const ERRORS = 6;

const library = new SharedInstance(async () => {
  const outer = new (await import("@wasm-audio-decoders/ogg-vorbis")).OggVorbisDecoder();
  await outer.ready;
  const wasm = await moduleOf<Exports>((outer as unknown as { _decoder: typeof outer })._decoder);
  const input = new Uint8Array(wasm.HEAP, wasm.malloc(INPUT_BYTES), INPUT_BYTES);
  return { wasm, input, slots: new Uint32Array(wasm.HEAP, wasm.malloc(4 * (ERRORS + MAX_ERRORS)), ERRORS) };
});

async function start([identification, , setup]: readonly Uint8Array[], channels: number): Promise<PacketDecoder> {
  const { wasm, input, slots } = await library.take(channels * LEAKED_BYTES_PER_CHANNEL);
  const places = [0, 1, 2, 3, 4, ERRORS, ERROR_COUNT].map((slot) => slots.byteOffset + 4 * slot);
  const handle = wasm.create_decoder(input.byteOffset, ...places, MAX_ERRORS);
  let intact = true;

  /** The wrapper carries on after a header that libvorbis refuses, so a failure may have harmed the instance. */
  function send(packet: Uint8Array | undefined, call: () => unknown): void {
    try {
      input.set(packet as Uint8Array);
      slots[PACKET_BYTES] = (packet as Uint8Array).length;
      slots[ERROR_COUNT] = 0;
      intact = call() !== false && slots[ERROR_COUNT] === 0;
    } catch {
      intact = false;
    }
    if (intact) return;
    library.retire();
    throw new Rejection("corrupt-audio", "the Vorbis stream does not decode");
  }

  send(identification, () => wasm.send_setup(handle, true));
  send(setup, () => {
    wasm.send_setup(handle, false);
    wasm.init_dsp(handle);
  });
  return {
    decode(packet, target) {
      if (packet.length === 0) return;
      send(packet, () => {
        wasm.decode_packets(handle);
        return slots[CHANNELS] === channels;
      });
      const count = slots[SAMPLES] as number;
      if (count === 0) return;
      const planes = new Uint32Array(wasm.HEAP, slots[PLANES], channels);
      target.append(count, (channel) => new Float32Array(wasm.HEAP, planes[channel], count));
    },
    close() {
      if (intact) wasm.destroy_decoder(handle);
    },
  };
}

export function vorbisCodec(head: Buffer): OggCodec | undefined {
  if (!hasText(head, "\x01vorbis") || head.length < 30) return undefined;
  const channels = head.readUInt8(11);
  const sampleRate = head.readUInt32LE(12);
  return {
    // Readers disagree about the order of more than two channels.
    format: channels <= 2 ? "vorbis" : "other",
    sampleRate,
    channels,
    granuleRate: sampleRate,
    delay: 0,
    gain: 1,
    headerPackets: 3,
    start: (headers) => start(headers, channels),
  };
}
