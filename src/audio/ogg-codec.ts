import type { AudioFormat } from "./audio-types.ts";
import type { BlockBuilder } from "./planes.ts";

export interface PacketDecoder {
  decode(packet: Uint8Array, target: BlockBuilder): void;
  close(): void;
}

/** What the first packet of an Ogg stream says. */
export interface OggCodec {
  readonly format: AudioFormat;
  readonly sampleRate: number;
  readonly channels: number;
  /** Granule positions count at this rate. */
  readonly granuleRate: number;
  /** The samples at the start that are not part of the recording. */
  readonly delay: number;
  readonly gain: number;
  /** How many packets, with the first, come before the sound. */
  readonly headerPackets: number;
  start(headers: readonly Uint8Array[]): Promise<PacketDecoder>;
}
