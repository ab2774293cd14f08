import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { openAudio } from "../../src/audio/open-audio.ts";
import { folderWith } from "../support/folders.ts";
import { voiceWav, wav } from "../support/signals.ts";
import { checkSeeks, decode, decodeAt, errorOf, fileOf, fixture, rejects, riff, sphere, sweep } from "./support.ts";

const clips = [voiceWav(0.2), fixture("stereo.flac"), fixture("tagged.mp3"), fixture("vorbis.ogg")];
const played = await Promise.all(clips.map(async (clip) => (await decode(clip)).planes));

/** Sets an environment variable for the length of a test. */
function setVariable(context, name, value) {
  const old = process.env[name];
  process.env[name] = value;
  context.after(() => (old === undefined ? delete process.env[name] : Object.assign(process.env, { [name]: old })));
}

test("a path that is no readable file is rejected", async () => {
  await rejects(decodeAt({ path: join(folderWith(), "absent.wav") }), "missing-audio");
  await rejects(decodeAt({ path: folderWith() }), "unreadable-audio", /folder/);
});

test("what stands in for audio is named", async () => {
  await rejects(decode("version https://git-lfs.github.com/spec/v1\n"), "not-audio", /Git LFS/);
  await rejects(decode("<!DOCTYPE html><title>Not found</title>"), "not-audio", /web page/);
  await rejects(decode("#EXTM3U\n#EXTINF:1,\nother.wav\n"), "not-audio", /playlist/);
  await rejects(decode(voiceWav(1).subarray(44)), "not-audio");
});

test("without ffmpeg, the formats that need it say so", async (context) => {
  setVariable(context, "PATH", folderWith());
  await rejects(decode(fixture("aac.m4a")), "needs-ffmpeg", /M4A/);
  await rejects(decode(sphere([1], { sample_coding: "pcm,embedded-shorten-v2.00" })), "needs-ffmpeg", /SPHERE/);
});

test("a range of a file is read like a file", async () => {
  const path = fileOf(Buffer.concat(clips));
  let offset = 0;
  for (const [index, { length }] of clips.entries()) {
    const audio = await decodeAt({ path, offset, length });
    assert.deepEqual([audio.planes, audio.bytes], [played[index], length]);
    offset += length;
  }
  await rejects(decodeAt({ path, offset: offset - 10, length: 11 }), "truncated-audio");
});

test("an ark entry ends where its own header says", async () => {
  const ark = (...entry) => Buffer.concat(["a ", ...entry, "b ", clips[0]].map((part) => Buffer.from(part)));
  const audio = await decode(ark(clips[0]), { offset: 2 });
  assert.deepEqual([audio.planes, audio.bytes], [played[0], clips[0].length]);
  assert.deepEqual((await decode(ark(clips[1]), { offset: 2 })).planes, played[1]);
  const length = [2, clips[2].length & 255, clips[2].length >> 8];
  assert.deepEqual((await decode(ark("AUDIO", length, clips[2]), { offset: 2 })).planes, played[2]);
  await rejects(decode(ark(riff([])), { offset: 2 }), "empty-audio");
  await rejects(decode(ark(riff([0, 0], { size: 0xffffffff })), { offset: 2 }), "corrupt-audio");
});

test("Parquet cells are read in any order, from structs and from plain columns", async () => {
  const binary = (name) => ({ name, type: "BYTE_ARRAY", repetition_type: "OPTIONAL" });
  const struct = { name: "audio", num_children: 1, repetition_type: "OPTIONAL" };
  const table = parquetWriteBuffer({
    schema: [{ name: "root", num_children: 2 }, struct, binary("bytes"), binary("plain")],
    columnData: [
      { name: "audio", data: [...clips.map((bytes) => ({ bytes })), null] },
      { name: "plain", data: [null, ...clips] },
    ],
    rowGroupSize: 3,
    pageSize: 1000,
    codec: "GZIP",
    compressors: { GZIP: (bytes) => gzipSync(bytes) },
  });
  const path = fileOf(new Uint8Array(table));
  const cell = (column, row) => decodeAt({ path, cell: { column, row } });
  for (const row of [1, 2, 3, 0]) assert.deepEqual((await cell("audio", row)).planes, played[row]);
  assert.deepEqual((await cell("plain", 1)).planes, played[0]);
  await rejects(cell("audio", 4), "missing-audio");
  await rejects(cell("audio", 5), "corrupt-audio", /only 5 rows/);
  await rejects(decode(clips[0], { cell: { column: "audio", row: 0 } }), "corrupt-audio");
});

const SECONDS = 5;
const sweeps = [0, 1].map((channel) => Array.from({ length: 16000 * SECONDS }, (_, at) => sweep(channel, at / 16000)));
const stereo = fileOf(wav(sweeps));
const left = (time) => sweep(0, time);
const trim = { kind: "trim", startSeconds: 1.5, endSeconds: 4.75 };

for (const [effects, expected, sound] of [
  [[{ kind: "channel", channel: 1 }], [16000, 1, 80000], (time) => sweep(1, time)],
  [[{ kind: "mix" }], [16000, 1, 80000], (time) => (left(time) + sweep(1, time)) / 2],
  [[{ kind: "gain", factor: 0.25 }], [16000, 2, 80000], (time) => left(time) / 4],
  [[{ kind: "rate", sampleRate: 44100 }], [44100, 2, 220500], left],
  [[{ kind: "speed", factor: 0.9 }], [16000, 2, 88889], (time) => left(0.9 * time)],
  [[{ kind: "speed", factor: 1.037 }], [16000, 2, 77146], (time) => left(1.037 * time)],
  [[trim, { kind: "rate", sampleRate: 8000 }], [8000, 2, 26000], (time) => left(1.5 + time)],
  [[{ kind: "speed", factor: 2 }, trim], [16000, 2, 16000], (time) => left(2 * (1.5 + time))],
]) {
  test(`${effects.map((effect) => Object.values(effect).join(" ")).join(", ")} gives what the header says`, async () => {
    const { format, sampleRate, channels, numSamples, planes } = await decodeAt({ path: stereo, effects });
    assert.deepEqual([format, sampleRate, channels, numSamples], ["other", ...expected]);
    assert.equal(planes[0].length, numSamples);
    // A resampler rings where the sound starts and stops.
    assert.ok(errorOf(planes[0].subarray(500, -500), (index) => sound((index + 500) / sampleRate)) < 2e-5);
  });
}

test("effects that change nothing leave the format as it is", async () => {
  const effects = [{ kind: "mix" }, { kind: "rate", sampleRate: 16000 }, { kind: "speed", factor: 1 }];
  assert.equal((await decode(clips[0], { effects })).format, "wav16");
});

test("effects that ask for what is not there are rejected", async () => {
  await rejects(decodeAt({ path: stereo, effects: [{ kind: "channel", channel: 2 }] }), "missing-channel");
  await rejects(decodeAt({ path: stereo, effects: [{ kind: "trim", startSeconds: 9 }] }), "empty-audio");
});

test("a seek counts from the start of a trim", async () => {
  assert.deepEqual(await checkSeeks({ path: stereo, effects: [trim, { kind: "mix" }] }, [9, 1e6]), [9, 52000]);
});

const node = (script, ...args) => ({ path: `"${process.execPath}" -e "${script}" ${args.join(" ")}`, command: true });

test("readers of a command share one run, and leave no file behind", async (context) => {
  const log = fileOf("");
  const temporary = folderWith();
  setVariable(context, "TMPDIR", temporary);
  const script = "fs.appendFileSync(process.argv[1], 'x'); process.stdout.write(fs.readFileSync(process.argv[2]))";
  const location = node(script, `"${log}"`, `"${fileOf(clips[1])}"`);
  const first = await openAudio(location);
  assert.deepEqual([first.info.numSamples, first.version], [4000, undefined]);
  assert.deepEqual((await decodeAt(location)).planes, played[1]);
  first.close();
  assert.deepEqual([readFileSync(log, "utf8"), readdirSync(temporary)], ["x", []]);
});

test("a command that fails or prints nothing is rejected with its reason", async () => {
  await rejects(decodeAt(node("console.error('no disk'); process.exit(3)")), "command-failed", /status 3: no disk/);
  await rejects(decodeAt(node("0")), "command-failed", /printed nothing/);
});
