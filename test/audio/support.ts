import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createAudioWriter } from "../../src/audio/audio-writer.ts";
import { openAudio } from "../../src/audio/open-audio.ts";
import { allocate, release } from "../../src/kernels/memory.ts";
import { folderWith } from "../support/folders.ts";

export function fixture(name) {
  return readFileSync(new URL(`../fixtures/audio/${name}`, import.meta.url));
}

/** The sound of the fixtures, at `time` seconds. */
export function sweep(channel, time) {
  const [level, start, rise] = channel === 0 ? [0.4, 200, 100] : [0.3, 500, 50];
  return level * Math.sin(2 * Math.PI * (start + rise * time) * time);
}

/** The root mean square of the difference from `expected(index)`. */
export function errorOf(samples, expected) {
  return Math.sqrt(samples.reduce((sum, value, index) => sum + (value - expected(index)) ** 2, 0) / samples.length);
}

/** The name says nothing of the content. */
export function fileOf(bytes) {
  return join(folderWith({ clip: bytes }), "clip");
}

/** Everything from the reader's position on, as an array for each channel. */
export async function readRest(reader) {
  const blocks = [];
  for (let block = await reader.read(); block; block = await reader.read()) {
    blocks.push(block.map((plane) => Buffer.from(plane.slice().buffer)));
  }
  return Array.from({ length: reader.info.channels }, (_, channel) => {
    const bytes = Buffer.concat(blocks.map((block) => block[channel]));
    return new Float32Array(new Uint8Array(bytes).buffer);
  });
}

export async function decodeAt(location) {
  const reader = await openAudio(location);
  try {
    return { ...reader.info, bytes: reader.bytes, planes: await readRest(reader) };
  } finally {
    reader.close();
  }
}

export function decode(bytes, access = {}) {
  return decodeAt({ path: fileOf(bytes), ...access });
}

export function rejects(decoding, code, message = /./) {
  return assert.rejects(decoding, { name: "Rejection", code, message });
}

/** After each seek, the rest must be what playing from the start gives. Returns the positions reached. */
export async function checkSeeks(location, targets) {
  const { planes } = await decodeAt(location);
  const reader = await openAudio(location);
  const positions = [];
  for (const target of targets) {
    const position = await reader.seek(target);
    assert.ok(position <= Math.min(target, planes[0].length), `${position} for ${target}`);
    const rest = planes.map((plane) => plane.subarray(position));
    assert.ok(isDeepStrictEqual(await readRest(reader), rest), `the samples differ after a seek to ${target}`);
    positions.push(position);
  }
  reader.close();
  return positions;
}

/** Writes 16-bit planes in pieces of `step` samples, and returns the path. */
export async function writeAudio(format, planes, rate = 16000, step = 50_000) {
  const path = join(folderWith(), `clip.${format}`);
  const writer = await createAudioWriter(path, format, rate, planes.length);
  const held = planes.map((plane) => allocate(Int16Array, plane.length));
  for (const [channel, plane] of planes.entries()) held[channel].set(plane);
  for (let at = 0; at < planes[0].length; at += step) writer.write(held.map((plane) => plane.subarray(at, at + step)));
  held.forEach(release);
  assert.equal(await writer.finish(), readFileSync(path).length);
  return path;
}

export function toPcm(samples) {
  return Int16Array.from(samples, (value) => Math.round(value * 32768));
}

function integer(value, bytes, bigEndian) {
  const field = Buffer.alloc(bytes);
  field[bigEndian ? "writeUIntBE" : "writeUIntLE"](value, 0, bytes);
  return field;
}

export function chunk(name, body, { size = body.length, bigEndian = false } = {}) {
  return Buffer.concat([Buffer.from(name), integer(size, 4, bigEndian), body, Buffer.alloc(body.length % 2)]);
}

/** A WAV file at 8 kHz with any header. `before` holds chunks that go before the format. */
export function riff(data, options = {}) {
  const { tag = 1, bits = 16, channels = 1, mark = "RIFF", size, riffSize, before = [], extension = [] } = options;
  const bigEndian = mark === "RIFX";
  const block = (channels * bits) / 8;
  const fields = [tag, channels, 8000, 8000 * block, block, bits];
  const format = fields.map((value, index) => integer(value, index === 2 || index === 3 ? 4 : 2, bigEndian));
  const chunks = [
    ...before,
    chunk("fmt ", Buffer.concat([...format, Buffer.from(extension)]), { bigEndian }),
    chunk("data", Buffer.from(data), { size, bigEndian }),
  ];
  return chunk(mark, Buffer.concat([Buffer.from("WAVE"), ...chunks]), { size: riffSize, bigEndian });
}

export function sphere(data, fields) {
  const lines = Object.entries({ sample_rate: 8000, channel_count: 1, ...fields }).map(
    ([name, value]) => `${name} ${typeof value === "number" ? "-i" : `-s${value.length}`} ${value}\n`,
  );
  return Buffer.concat([Buffer.from(`NIST_1A\n   1024\n${lines.join("")}end_head\n`.padEnd(1024)), Buffer.from(data)]);
}

export function id3(bodyBytes) {
  const size = [21, 14, 7, 0].map((shift) => (bodyBytes >> shift) & 127);
  return Buffer.concat([Buffer.from("ID3\x04\0\0"), Buffer.from(size), Buffer.alloc(bodyBytes)]);
}

export function oggPages(bytes) {
  const starts = [];
  for (let at = bytes.indexOf("OggS"); at >= 0; at = bytes.indexOf("OggS", at + 1)) starts.push(at);
  return starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
}

/** Corrects the checksums in place, so that an edit reaches the codec. */
export function resealOgg(bytes) {
  for (const page of oggPages(bytes).filter(({ length }) => length >= 27)) {
    let crc = 0;
    for (const byte of page.fill(0, 22, 26)) {
      crc ^= byte << 24;
      for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
    }
    page.writeInt32LE(crc, 22);
  }
  return bytes;
}
