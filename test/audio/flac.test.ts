import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { random, voice, wav } from "../support/signals.ts";
import { checkSeeks, decode, decodeAt, errorOf, fixture, id3, rejects, sweep, toPcm, writeAudio } from "./support.ts";

const speech = voice(20);
const path = await writeAudio("flac", [toPcm(speech)]);
const bytes = readFileSync(path);

function withCount(count) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32BE(count, 22);
  return copy;
}

for (const [name, format, tolerance] of [
  ["stereo.flac", "flac16", 2 ** -16],
  ["deep.flac", "flac", 2 ** -23],
]) {
  test(`${name}, from another encoder, is its source`, async () => {
    const audio = await decode(fixture(name));
    assert.deepEqual([audio.format, audio.numSamples, audio.planes[0].length], [format, 4000, 4000]);
    for (const [channel, plane] of audio.planes.entries()) {
      assert.ok(errorOf(plane, (index) => sweep(channel, index / 8000)) < tolerance);
    }
  });
}

const SHAPES = [
  () => -7,
  (next) => 65536 * next() - 32768,
  (next) => (next() < 0.01 ? 32767 : 0),
  (_, index) => (index % 2 ? 32767 : -32768),
  (_, index) => 32767 * Math.sin(index / 300),
  (next, index) => (index % 1000 < 30 ? 60_000 : 6) * (next() - 0.5),
];

test("what is written is read back exactly", async () => {
  const shapes = fc.array(fc.constantFrom(...SHAPES), { minLength: 1, maxLength: 8 });
  const lengths = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 4090, max: 9000 }));
  const rates = fc.constantFrom(8000, 11025, 16000, 100_010, 100_001);
  const property = fc.asyncProperty(shapes, lengths, rates, async (channels, length, rate) => {
    const next = random(length);
    const planes = channels.map((shape) => Int16Array.from({ length }, (_, index) => shape(next, index)));
    const audio = await decodeAt({ path: await writeAudio("flac", planes, rate, 3001) });
    assert.deepEqual([audio.format, audio.sampleRate, audio.numSamples], ["flac16", rate, length]);
    assert.deepEqual(audio.planes.map(toPcm), planes);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the bytes do not depend on how the samples arrive, or on earlier files", async () => {
  await writeAudio("flac", [toPcm(voice(1, { seed: 5 }))]);
  assert.ok(readFileSync(await writeAudio("flac", [toPcm(speech)], 16000, 777)).equals(bytes));
});

test("a written file is compressed, and signed with the MD5 of its samples", () => {
  const samples = wav([speech]).subarray(44);
  assert.ok(bytes.length < 0.7 * samples.length);
  assert.deepEqual(bytes.subarray(26, 42), createHash("md5").update(samples).digest());
});

test("nine channels are refused by name", () => rejects(writeAudio("flac", Array(9).fill([0])), "beyond-flac"));

test("any flipped bit in a frame is found", async () => {
  const flips = fc.asyncProperty(fc.integer({ min: 42, max: 30_000 }), fc.nat(7), (at, bit) => {
    const copy = Buffer.from(bytes);
    copy[at] ^= 1 << bit;
    return rejects(decode(copy), "corrupt-audio");
  });
  await fc.assert(flips, { seed: 2, numRuns: 100 });
});

test("the header's length is verified", async () => {
  await rejects(decode(bytes.subarray(0, bytes.length / 2)), "truncated-audio", /promises 320000 samples/);
  await rejects(decode(withCount(320_001)), "truncated-audio");
  await rejects(decode(withCount(4096)), "corrupt-audio", /more audio follows/);
  await rejects(decode(Buffer.concat([bytes, bytes])), "corrupt-audio", /more audio follows/);
});

test("a stream of unknown length is estimated, then counted", async () => {
  const { estimated, format, planes } = await decode(withCount(0));
  assert.deepEqual([estimated, format, planes[0].length], [true, "other", 320_000]);
  await rejects(decode(withCount(0).subarray(0, -1)), "truncated-audio");
});

test("tags around a stream change nothing", async () => {
  const tagged = await decode(Buffer.concat([id3(5000), bytes, Buffer.from("TAG".padEnd(128))]));
  assert.deepEqual(tagged.planes, (await decode(bytes)).planes);
});

test("frames of another layout are rejected by name", async () => {
  const other = readFileSync(await writeAudio("flac", [toPcm(voice(1))], 8000));
  await rejects(decode(Buffer.concat([withCount(0), other.subarray(42)])), "audio-layout-changes");
});

test("seeking lands shortly before the sample", async () => {
  const [position] = await checkSeeks({ path }, [300_000, 100, 1e9]);
  assert.ok(position > 220_000);
});
