import { Rejection } from "../base/errors.ts";
import { hasText } from "./decoder.ts";
import type { OggCodec, PacketDecoder } from "./ogg-codec.ts";

/** The package's inner decoder. Its outer one neither verifies pages nor reports a file that is cut short. */
interface Libvorbis {
  sendSetupHeader(packet: Uint8Array): void;
  initDsp(): void;
  decodePackets(packets: Uint8Array[]): { channelData: Float32Array[]; samplesDecoded: number; errors: unknown[] };
}

/** Each stream has an instance of its own, so one that fails inside the library harms no other. */
function guarded<Result>(call: () => Result): Result {
  try {
    return call();
  } catch {
    throw new Rejection("corrupt-audio", "the Vorbis stream does not decode");
  }
}

async function start([identification, , setup]: readonly Uint8Array[], channels: number): Promise<PacketDecoder> {
  const outer = new (await import("@wasm-audio-decoders/ogg-vorbis")).OggVorbisDecoder();
  await outer.ready;
  const library = (outer as unknown as { _decoder: Libvorbis })._decoder;
  guarded(() => {
    library.sendSetupHeader(identification as Uint8Array);
    library.sendSetupHeader(setup as Uint8Array);
    library.initDsp();
  });
  return {
    decode(packet, target) {
      if (packet.length === 0) return;
      const { channelData, samplesDecoded, errors } = guarded(() => library.decodePackets([packet]));
      if (errors.length > 0 || channelData.length !== channels) {
        throw new Rejection("corrupt-audio", "a Vorbis packet does not decode");
      }
      target.append(samplesDecoded, (channel) => channelData[channel] as Float32Array);
    },
    close() {},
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
