import { Rejection } from "../base/errors.ts";
import type { AudioBlock, AudioInfo } from "./audio-types.ts";
import { amplify } from "./channels.ts";
import { checkLayout, type Decoder, type HeaderReader } from "./decoder.ts";
import type { OggCodec, PacketDecoder } from "./ogg-codec.ts";
import { lastGranule, type OggPage, OggPages } from "./ogg-pages.ts";
import { opusCodec } from "./opus.ts";
import { BlockBuilder } from "./planes.ts";
import { vorbisCodec } from "./vorbis.ts";

/** No codec packs more sound than this into a byte, so a greater granule position is no count of samples. */
const MAX_SAMPLES_PER_BYTE = 4096;

function codecOf({ packets: [head] }: OggPage): OggCodec | undefined {
  return head && (opusCodec(head) ?? vorbisCodec(head));
}

function samplesAt(granule: number, { sampleRate, granuleRate }: OggCodec): number {
  return Math.floor((granule * sampleRate) / granuleRate);
}

/** One of the streams that follow each other in a file. */
class Link {
  readonly #codec: OggCodec;
  readonly #headers: Uint8Array[] = [];
  #decoder: PacketDecoder | undefined;
  #toSkip: number;
  /** Where the last page with sound ended, by its granule position. */
  #reached = 0;

  constructor(codec: OggCodec) {
    this.#codec = codec;
    this.#toSkip = codec.delay;
  }

  get hasSound(): boolean {
    return this.#decoder !== undefined;
  }

  /** The page's part of the recording, which may be empty. */
  async decode({ packets, granule, last }: OggPage, output: BlockBuilder): Promise<AudioBlock> {
    const codec = this.#codec;
    for (const packet of packets) {
      if (this.#headers.length < codec.headerPackets) this.#headers.push(packet);
      else {
        this.#decoder ??= await codec.start(this.#headers);
        this.#decoder.decode(packet, output);
      }
    }
    const decoded = output.length;
    if (decoded === 0) return output.take();
    // A granule position that falls short cuts the end of the last page, or else the start of the first.
    const position = samplesAt(granule, codec);
    const counted = granule < 0 || position < this.#reached ? decoded : Math.min(decoded, position - this.#reached);
    if (this.#reached === 0 && !last) this.#toSkip = Math.max(this.#toSkip, decoded - counted);
    this.#reached = granule > 0 ? position : this.#reached + decoded;
    const start = Math.min(this.#toSkip, decoded);
    this.#toSkip -= start;
    const block = output.take(start, last ? counted : decoded);
    return codec.gain === 1 ? block : amplify(block, codec.gain);
  }

  close(): void {
    this.#decoder?.close();
    this.#decoder = undefined;
  }
}

class OggDecoder implements Decoder {
  readonly info: AudioInfo;
  readonly #pages: OggPages;
  readonly #output: BlockBuilder;
  #link: Link | undefined;

  constructor(header: HeaderReader, info: AudioInfo) {
    this.info = info;
    this.#pages = new OggPages(header);
    this.#output = new BlockBuilder(info.channels);
  }

  #startLink(page: OggPage): Link {
    const codec = codecOf(page);
    if (codec?.sampleRate !== this.info.sampleRate || codec.channels !== this.info.channels) {
      throw new Rejection("audio-layout-changes", "an Ogg stream with another layout follows the first");
    }
    this.#link?.close();
    return new Link(codec);
  }

  async read(): Promise<AudioBlock | undefined> {
    for (let page = await this.#pages.next(); page; page = await this.#pages.next()) {
      if (page.first || !this.#link) this.#link = this.#startLink(page);
      const block = await this.#link.decode(page, this.#output);
      if (block[0]?.length) return block;
    }
    if (!this.#link?.hasSound) throw new Rejection("truncated-audio", "the Ogg stream ends before its first sound");
    return undefined;
  }

  close(): void {
    this.#link?.close();
    this.#output.release();
  }
}

/**
 * Vorbis or Opus on its own. Undefined for another codec, or for streams side by side. The length is an estimate,
 * because granule positions may start late, jump, or start again.
 */
export async function openOgg(header: HeaderReader): Promise<Decoder | undefined> {
  const pages = new OggPages(header);
  const codec = codecOf((await pages.next()) as OggPage);
  if (!codec || (await pages.next())?.first) return undefined;
  const { format, sampleRate, channels, delay } = codec;
  checkLayout(sampleRate, channels);
  const end = Math.min(samplesAt(await lastGranule(header), codec), MAX_SAMPLES_PER_BYTE * header.source.size);
  return new OggDecoder(header, {
    format,
    sampleRate,
    channels,
    numSamples: Math.max(0, end - delay),
    estimated: true,
  });
}
