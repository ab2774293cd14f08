import assert from "node:assert/strict";
import { test } from "node:test";
import { openAudio } from "../../src/audio/open-audio.ts";
import {
  checkSeeks,
  decode,
  decodeAt,
  errorOf,
  fileOf,
  fixture,
  id3,
  oggPages,
  readRest,
  rejects,
  resealOgg,
  riff,
  sweep,
} from "./support.ts";

const joined = (...parts) => Buffer.concat(parts.map((part) => (typeof part === "string" ? fixture(part) : part)));

for (const [name, ...expected] of [
  ["tagged.mp3", "mp3", 44100, 2, false],
  ["vorbis.ogg", "vorbis", 16000, 2, true],
  ["full.opus", "opus", 48000, 2, true],
  ["wide.opus", "other", 16000, 1, true],
]) {
  test(`${name} has the length and timing of its source`, async () => {
    const { format, sampleRate, channels, estimated, numSamples, planes } = await decode(fixture(name));
    assert.deepEqual([format, sampleRate, channels, estimated], expected);
    assert.deepEqual([numSamples, planes[0].length], [sampleRate / 2, sampleRate / 2]);
    for (const [channel, plane] of planes.entries()) {
      assert.ok(errorOf(plane, (index) => sweep(channel, index / sampleRate)) < 0.025);
    }
  });

  test(`${name} cut in half is truncated`, () => {
    const bytes = fixture(name);
    return rejects(decode(bytes.subarray(0, bytes.length / 2)), "truncated-audio");
  });

  test(`two readers of ${name} do not disturb each other`, async () => {
    const path = fileOf(fixture(name));
    const readers = [await openAudio({ path }), await openAudio({ path })];
    const first = (await readers[0].read())[0];
    const [whole] = await readRest(readers[1]);
    assert.deepEqual(first.slice(), whole.slice(0, first.length));
    assert.deepEqual((await readRest(readers[0]))[0], whole.slice(first.length));
    for (const reader of readers) reader.close();
  });
}

test("an MP3 file without a summary is estimated, and keeps every frame", async () => {
  const { estimated, numSamples, planes } = await decode(fixture("untagged.mp3"));
  assert.deepEqual([estimated, numSamples, planes[0].length], [true, 16 * 576, 16 * 576]);
  await rejects(decode(fixture("untagged.mp3").subarray(0, 1200)), "truncated-audio");
});

test("tags, padding and a WAV wrapper around MP3 frames change nothing", async () => {
  const { planes } = await decode(fixture("untagged.mp3"));
  for (const bytes of [
    joined(id3(70_000), id3(10), Buffer.alloc(300), "untagged.mp3", Buffer.from("TAG".padEnd(128))),
    joined("untagged.mp3", Buffer.alloc(100)),
    riff(fixture("untagged.mp3"), { tag: 0x55 }),
  ]) {
    assert.deepEqual((await decode(bytes)).planes, planes);
  }
});

test("a hole in an MP3 file is damage", async () => {
  await rejects(decode(fixture("long.mp3").fill(0, 4000, 5000)), "corrupt-audio", /break off/);
  await rejects(decode(joined("untagged.mp3", Buffer.alloc(20_000))), "corrupt-audio");
});

test("joined files lose nothing, unless their layouts differ", async () => {
  const mp3 = await decode(joined("tagged.mp3", "tagged.mp3"));
  assert.ok(mp3.estimated && mp3.planes[0].length >= 44100);
  assert.equal((await decode(joined("vorbis.ogg", "vorbis.ogg"))).planes[0].length, 16000);
  await rejects(decode(joined("tagged.mp3", "untagged.mp3")), "audio-layout-changes");
  await rejects(decode(joined("full.opus", "wide.opus")), "audio-layout-changes");
});

test("MP3 gives the same samples after a seek", async () => {
  const positions = await checkSeeks({ path: fileOf(fixture("long.mp3")) }, [90_001, 50_000, 7, 1e9]);
  assert.deepEqual(positions, [89_903, 49_583, 0, 95_663]);
  await checkSeeks({ path: fileOf(fixture("untagged.mp3")) }, [1e9, 100]);
});

test("a damaged or missing Ogg page is found", async () => {
  const damaged = fixture("full.opus");
  damaged[2000] ^= 4;
  await rejects(decode(damaged), "corrupt-audio", /is damaged/);
  await rejects(decode(joined(...oggPages(fixture("full.opus")).toSpliced(4, 1))), "corrupt-audio", /gap/);
});

test("an Ogg stream may stop after any whole page of sound", async () => {
  const pages = oggPages(fixture("full.opus"));
  assert.equal((await decode(joined(...pages.slice(0, 4)))).planes[0].length, 9600 - 312);
  await rejects(decode(joined(...pages.slice(0, 2))), "truncated-audio");
});

for (const [name, streams] of [
  ["full.opus", 700],
  ["vorbis.ogg", 200],
]) {
  test(`${streams} streams like ${name} do not fill the library's memory`, async () => {
    const path = fileOf(joined(...oggPages(fixture(name)).slice(0, 3)));
    const first = await decodeAt({ path });
    for (let count = 0; count < streams; count++) assert.deepEqual(await decodeAt({ path }), first);
  });
}

test("the gain in an Opus header is applied", async () => {
  const bytes = fixture("full.opus");
  bytes.writeInt16LE(-20 * 256, bytes.indexOf("OpusHead") + 16);
  const { planes } = await decode(resealOgg(bytes));
  assert.ok(errorOf(planes[0], (index) => sweep(0, index / 48000) / 10) < 0.0025);
});
