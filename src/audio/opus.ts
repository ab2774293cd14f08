import { Rejection } from "../base/errors.ts";
import { hasText } from "./decoder.ts";
import { moduleOf, SharedInstance } from "./library-module.ts";
import type { OggCodec, PacketDecoder } from "./ogg-codec.ts";

interface Exports {
  opus_frame_decoder_create(
    rate: number,
    channels: number,
    streams: number,
    coupled: number,
    mapping: number,
    skip: number,
    forceStereo: number,
  ): number;
  opus_frame_decode_float_deinterleaved(handle: number, input: number, bytes: number, output: number): number;
  opus_frame_decoder_destroy(handle: number): void;
}

const FULL_RATE = 48000;
const LOWER_RATES = [8000, 12000, 16000, 24000];
const MAX_PACKET_SAMPLES = 5760;
/** RFC 7845 allows this much for each stream. */
const MAX_PACKET_BYTES = 61_440;
const MAX_CHANNELS = 32;

const library = new SharedInstance(async () => moduleOf<Exports>(new (await import("opus-decoder")).OpusDecoder()));

/** `layout` is the count of streams, the count of stereo ones, and each channel's place among them. */
async function start(sampleRate: number, channels: number, layout: Uint8Array): Promise<PacketDecoder> {
  const wasm = await library.take(4 * channels * MAX_PACKET_SAMPLES);
  const [streams = 1, coupled = 0] = layout;
  const values = channels * MAX_PACKET_SAMPLES;
  const inputBytes = streams * MAX_PACKET_BYTES;
  const output = new Float32Array(wasm.HEAP, wasm.malloc(4 * values + inputBytes), values);
  const input = new Uint8Array(wasm.HEAP, output.byteOffset + output.byteLength, inputBytes);
  input.set(layout.subarray(2));
  const handle = wasm.opus_frame_decoder_create(sampleRate, channels, streams, coupled, input.byteOffset, 0, 0);
  return {
    decode(packet, target) {
      let count = -1;
      if (packet.length > 0 && packet.length <= input.length) {
        input.set(packet);
        count = wasm.opus_frame_decode_float_deinterleaved(handle, input.byteOffset, packet.length, output.byteOffset);
      }
      if (count < 0) throw new Rejection("corrupt-audio", "an Opus packet does not decode");
      target.append(count, (channel) => output.subarray(channel * count, (channel + 1) * count));
    },
    close() {
      wasm.opus_frame_decoder_destroy(handle);
      wasm.free(output.byteOffset);
    },
  };
}

export function opusCodec(head: Buffer): OggCodec | undefined {
  if (!hasText(head, "OpusHead") || head.length < 19) return undefined;
  const channels = head.readUInt8(9);
  const family = head.readUInt8(18);
  if (channels > MAX_CHANNELS || family === 3) return undefined;
  const layout = family === 0 ? Uint8Array.of(1, channels - 1, 0, 1) : head.subarray(19, 21 + channels);
  const [streams = 0, coupled = 0, ...places] = layout;
  const fits = streams >= Math.max(1, coupled) && streams <= MAX_CHANNELS && places.length >= channels;
  if (!fits || places.slice(0, channels).some((place) => place >= streams + coupled && place !== 255)) {
    throw new Rejection("corrupt-audio", "the Opus header gives an impossible channel layout");
  }
  // Like libsndfile, this decodes at the lowest rate that holds what the encoder was given.
  const recordedRate = head.readUInt32LE(12) || FULL_RATE;
  const sampleRate = LOWER_RATES.find((rate) => rate >= recordedRate) ?? FULL_RATE;
  return {
    // ffmpeg always gives the full rate, so a trainer's readers would disagree about any other.
    format: sampleRate === FULL_RATE && channels <= 2 ? "opus" : "other",
    sampleRate,
    channels,
    granuleRate: FULL_RATE,
    delay: Math.floor((head.readUInt16LE(10) * sampleRate) / FULL_RATE),
    gain: 10 ** (head.readInt16LE(16) / (20 * 256)),
    headerPackets: 2,
    start: () => start(sampleRate, channels, layout),
  };
}
