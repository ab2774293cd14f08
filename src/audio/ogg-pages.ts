import { Rejection } from "../base/errors.ts";
import { type HeaderReader, hasText } from "./decoder.ts";
import { tagBytes } from "./tags.ts";

export interface OggPage {
  readonly first: boolean;
  readonly last: boolean;
  /** The codec's count of samples at the end of the page's last packet. */
  readonly granule: number;
  /** The packets that end on this page. */
  readonly packets: readonly Buffer[];
}

const HEADER_BYTES = 27;
const MAX_PAGE_BYTES = HEADER_BYTES + 255 * 256;
/** Only a comment with a picture comes near this. */
const MAX_PACKET_BYTES = 1 << 26;
const CHECKSUM_AT = 22;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ ((crc >> 31) & 0x04c11db7);
  return crc;
});

function checksum(page: Buffer): number {
  let crc = 0;
  for (let at = 0; at < page.length; at++) {
    const byte = at >= CHECKSUM_AT && at < CHECKSUM_AT + 4 ? 0 : (page[at] as number);
    crc = (crc << 8) ^ (CRC_TABLE[(crc >>> 24) ^ byte] as number);
  }
  return crc;
}

/** The size of the page that `bytes` start with. It exceeds their length when they hold only a part of it. */
function pageBytes(bytes: Buffer): number {
  const bodyAt = HEADER_BYTES + (bytes[HEADER_BYTES - 1] ?? 0);
  return bytes.subarray(HEADER_BYTES, bodyAt).reduce((sum, length) => sum + length, bodyAt);
}

function granuleOf(page: Buffer): number {
  return Number(page.readBigInt64LE(6));
}

/** The granule position of the last whole page that has one, or 0. */
export async function lastGranule(header: HeaderReader): Promise<number> {
  const tail = await header.peek(Math.max(0, header.source.size - MAX_PAGE_BYTES), MAX_PAGE_BYTES);
  for (let at = tail.lastIndexOf("OggS"); at > 0; at = tail.lastIndexOf("OggS", at - 1)) {
    const page = tail.subarray(at);
    if (pageBytes(page) <= page.length && granuleOf(page) > 0) return granuleOf(page);
  }
  return 0;
}

/** Reads the pages of one stream after another, and verifies their checksums and order. */
export class OggPages {
  readonly #header: HeaderReader;
  #window: Buffer = Buffer.alloc(0);
  #position = 0;
  #serial: number | undefined;
  #sequence = 0;
  #sounding = false;
  #unfinished: Buffer[] = [];
  #unfinishedBytes = 0;

  constructor(header: HeaderReader) {
    this.#header = header;
  }

  #damaged(fault: string): Rejection {
    return new Rejection("corrupt-audio", `the Ogg page at byte ${this.#position} ${fault}`);
  }

  /** Undefined at the end. Recorders that are stopped short leave out the last page's flag, so it is not required. */
  async next(): Promise<OggPage | undefined> {
    if (pageBytes(this.#window) > this.#window.length) {
      this.#window = await this.#header.peek(this.#position, MAX_PAGE_BYTES);
    }
    const size = pageBytes(this.#window);
    const page = this.#window.subarray(0, size);
    const ended = page.length === 0 || tagBytes(this.#window) > 0;
    if (ended && this.#unfinished.length === 0) return undefined;
    if (ended || (page.length < size && hasText(page, "OggS".slice(0, page.length)))) {
      throw new Rejection("truncated-audio", `the file ends inside the Ogg page at byte ${this.#position}`);
    }
    if (!hasText(page, "OggS") || checksum(page) !== page.readInt32LE(CHECKSUM_AT)) throw this.#damaged("is damaged");

    const flags = page.readUInt8(5);
    const first = (flags & 2) > 0;
    const serial = page.readUInt32LE(14);
    const sequence = page.readUInt32LE(18);
    if (!first && serial !== this.#serial) throw this.#damaged("belongs to another stream");
    // A capture of a broadcast jumps from the headers to the middle of the sound.
    if (!first && this.#sounding && sequence !== this.#sequence + 1) throw this.#damaged("follows a gap");
    this.#sounding = !first && (this.#sounding || granuleOf(page) > 0);
    this.#serial = serial;
    this.#sequence = sequence;
    const packets = this.#split(page);
    this.#position += size;
    this.#window = this.#window.subarray(size);
    return { first, last: (flags & 4) > 0, granule: granuleOf(page), packets };
  }

  /** A packet is a run of 255-byte segments and a shorter one. */
  #split(page: Buffer): Buffer[] {
    const packets: Buffer[] = [];
    let start = HEADER_BYTES + page.readUInt8(HEADER_BYTES - 1);
    let end = start;
    for (const length of page.subarray(HEADER_BYTES, start)) {
      end += length;
      if (length === 255) continue;
      const piece = page.subarray(start, end);
      packets.push(this.#unfinished.length > 0 ? Buffer.concat([...this.#unfinished.splice(0), piece]) : piece);
      this.#unfinishedBytes = 0;
      start = end;
    }
    if (end > start) this.#unfinished.push(page.subarray(start, end));
    this.#unfinishedBytes += end - start;
    if (this.#unfinishedBytes > MAX_PACKET_BYTES) throw this.#damaged("continues a packet that does not end");
    return packets;
  }
}
