import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { parseWavScpEntry } from "../src/audio/pipe.ts";
import { checkSeeks, decode, decodeAt, fixture, rejects, toPcm, writeAudio } from "../test/audio/support.ts";
import { folderWith } from "../test/support/folders.ts";
import { python, run, sample } from "./support/peers.ts";

/** Decoders of one lossy stream differ in their rounding. */
const LOSSY = 1e-5;
/** Builds of libopus may differ by a few 16-bit steps. */
const OPUS = 1e-3;

/** Files that libsndfile and ffmpeg refuse or misread, with the bytes of a sample and the unused bits at its top. */
const BEYOND_LIBSNDFILE = {
  "pcmwaveformat-24bit-4byte-48kHz-stereo.wav": [4, 8],
  "test-8000Hz-le-3ch-5S-36bit.wav": [5, 0],
  "test-8000Hz-le-3ch-5S-53bit.wav": [7, 0],
  "test-8000Hz-le-3ch-5S-64bit.wav": [8, 0],
};

function filesIn(folder, extension, count) {
  const names = readdirSync(sample(folder), { recursive: true }).filter((name) => name.endsWith(extension));
  assert.equal(names.length, count);
  return names.sort().map((name) => sample(folder, name));
}

const floats = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);
const ffmpeg = (...args) => run("ffmpeg", ["-v", "error", ...args]);
const soxFloats = (input) => floats(run("sox", ["-V1", "-t", "wav", "-", "-t", "f32", "-"], { input }));

function compare({ planes }, expected, tolerance, name) {
  assert.equal(planes[0].length * planes.length, expected.length, `the length of ${name}`);
  let worst = 0;
  for (const [channel, plane] of planes.entries()) {
    for (let index = 0; index < plane.length; index++) {
      worst = Math.max(worst, Math.abs(plane[index] - expected[index * planes.length + channel]));
    }
  }
  assert.ok(worst <= tolerance, `${name} is off by ${worst}`);
}

async function compareWithLibsndfile(paths, tolerance) {
  const folder = folderWith();
  const layouts = python("conformance/audio-peer.py", [folder, ...paths]);
  for (const [index, path] of paths.entries()) {
    const audio = await decodeAt({ path });
    assert.deepEqual([audio.sampleRate, audio.channels], layouts[index]);
    compare(audio, floats(readFileSync(join(folder, String(index)))), tolerance, path);
    if (!audio.estimated) assert.equal(audio.numSamples, audio.planes[0].length);
  }
}

async function compareWithFfmpeg(path, tolerance) {
  compare(await decodeAt({ path }), floats(ffmpeg("-i", path, "-f", "f32le", "-")), tolerance, path);
}

/** Converts one file in several ways, with one run of ffmpeg. */
function convert(source, outputs) {
  const folder = folderWith();
  const paths = Object.keys(outputs).map((name) => join(folder, name));
  ffmpeg("-i", source, ...Object.values(outputs).flatMap((flags, at) => ["-t", "4", ...flags.split(" "), paths[at]]));
  return paths;
}

const librispeech = filesIn("librispeech", ".flac", 231);
const stereo = sample("flac-formats", "subset", "01 - blocksize 4096.flac");

test("LibriSpeech equals libFLAC's output", () => compareWithLibsndfile(librispeech, 0));

test("the FLAC test bench equals flac -d", async () => {
  for (const path of filesIn("flac-formats", ".flac", 29)) {
    if (/increasing number of channels|changing bitdepth/.test(path)) {
      await rejects(decodeAt({ path }), "audio-layout-changes");
    } else if (/starting at frame header/.test(path)) await compareWithFfmpeg(path, 0);
    else {
      const wav = run("flac", ["-d", "-c", "-s", "--channel-map=none", path]);
      const width = wav.readUInt16LE(32) / wav.readUInt16LE(22);
      const data = wav.subarray(wav.indexOf("data") + 8);
      const audio = await decodeAt({ path });
      const expected = new Float32Array(Math.floor(data.length / width));
      for (let index = 0; index < expected.length; index++) {
        expected[index] =
          (width === 1 ? data[index] - 128 : data.readIntLE(index * width, width)) / 2 ** (8 * width - 1);
      }
      compare(audio, expected, 0, path);
    }
  }
});

test("libsndfile reads every sample WAV and SPHERE file that we say it does, to the same samples", async () => {
  const paths = [...filesIn("wav-formats", ".wav", 37), ...filesIn("sph", ".sph", 9)];
  const others = [];
  for (const path of paths) if ((await decodeAt({ path })).format === "other") others.push(path);
  assert.deepEqual(
    others.map((path) => basename(path)),
    Object.keys(BEYOND_LIBSNDFILE),
  );
  await compareWithLibsndfile(
    paths.filter((path) => !others.includes(path)),
    0,
  );
  for (const path of others) {
    const [width, shift] = BEYOND_LIBSNDFILE[basename(path)];
    const bytes = readFileSync(path);
    const start = bytes.indexOf("data") + 8;
    const length = bytes.readUInt32LE(start - 4) / width;
    const top = (index) => bytes.readInt32LE(start + (index + 1) * width - 4) << shift;
    compare(
      await decodeAt({ path }),
      Float32Array.from({ length }, (_, index) => top(index) / 2 ** 31),
      0,
      path,
    );
  }
});

test("Common Voice and other MP3 files agree with libsndfile", () =>
  compareWithLibsndfile(
    [...filesIn("commonvoice", ".mp3", 60), ...filesIn("commonvoice-lab", ".mp3", 3), sample("long", "sonnet001.mp3")],
    LOSSY,
  ));

test("MP3 of each version agrees with ffmpeg, and seeks exactly", async () => {
  for (const path of convert(stereo, {
    "variable.mp3": "-q:a 5",
    "untagged.mp3": "-ar 48000 -ac 1 -q:a 7 -write_xing 0",
    "half.mp3": "-ar 22050 -b:a 32k",
    "quarter.mp3": "-ar 12000 -ac 1 -b:a 8k",
    "second.mp2": "-b:a 128k",
  })) {
    await compareWithFfmpeg(path, path.endsWith("2") ? 1e-4 : LOSSY);
    assert.equal((await decodeAt({ path })).format, /untagged|second/.test(path) ? "other" : "mp3");
    await checkSeeks({ path }, [41_000, 45_000, 90_000, 130_000, 170_000]);
  }
});

test("ADPCM, companded SPHERE, Vorbis and Opus agree with libsndfile", async () => {
  const [ima, microsoft, vorbis, ...opus] = convert(stereo, {
    "ima.wav": "-c:a adpcm_ima_wav",
    "microsoft.wav": "-c:a adpcm_ms",
    "a.ogg": "-q:a 3",
    "full.opus": "-ar 48000",
    "wide.opus": "-ar 16000 -ac 1 -b:a 16k -application voip",
  });
  const sphere = join(folderWith(), "a.sph");
  run("sox", [stereo, "-e", "mu-law", sphere, "trim", "0", "1"]);
  await compareWithLibsndfile([ima, microsoft, sphere], 0);
  await compareWithLibsndfile([vorbis], LOSSY);
  await compareWithLibsndfile(opus, OPUS);
});

test("other formats come from ffmpeg, and are rejected when cut short", async () => {
  for (const path of convert(stereo, { "a.m4a": "-c:a aac", "a.webm": "-ac 1", "a.aiff": "-ac 1" })) {
    await compareWithFfmpeg(path, 0);
    const bytes = readFileSync(path);
    await rejects(decode(bytes.subarray(0, 4 * Math.floor(bytes.length / 8))), "truncated-audio");
  }
  const member = await decode(Buffer.concat([Buffer.alloc(512), fixture("aac.m4a")]), {
    offset: 512,
    length: fixture("aac.m4a").length,
  });
  assert.deepEqual(member.planes, (await decode(fixture("aac.m4a"))).planes);
});

test("a playlist is not followed to the file that it names", async () => {
  const folder = folderWith({ "a.m4a": fixture("aac.m4a") });
  const path = join(folder, "list.m4a");
  writeFileSync(path, "ffconcat version 1.0\nfile a.m4a\n");
  assert.ok(ffmpeg("-i", path, "-f", "f32le", "-").length > 0);
  await rejects(decodeAt({ path }), "not-audio", /playlist/);
});

test("pipes done in-process give what sox gives", async () => {
  // Two resamplers differ near the Nyquist frequency, and sox rounds to 16 bits.
  for (const [effects, tolerance] of [
    ["remix 2 trim 0.25 =1.5", 0],
    ["channels 1 vol 0.5", 2 ** -15],
    ["trim 1 2 speed 0.9", 0.02],
    ["trim 0 2 rate 48000", 0.02],
  ]) {
    const command = `sox -D '${stereo}' -t wav - ${effects}`;
    const location = parseWavScpEntry(`${command} |`);
    assert.equal(location.command, undefined);
    compare(await decodeAt(location), soxFloats(run("sh", ["-c", command])), tolerance, effects);
  }
});

test("flac accepts what we write, which is nearly as small as its own", async () => {
  const sources = [...librispeech.filter((_, index) => index % 20 === 0), stereo];
  const paths = [];
  for (const path of sources) {
    const { planes, sampleRate } = await decodeAt({ path });
    paths.push(await writeAudio("flac", planes.map(toPcm), sampleRate));
  }
  for (const rate of [11025, 100_010, 100_001])
    paths.push(
      await writeAudio(
        "flac",
        [
          [1, 2, 3],
          [0, 0, 0],
        ],
        rate,
      ),
    );
  // This verifies each CRC, and the MD5 of the samples that the writer was given.
  run("flac", ["-t", "-s", "--warnings-as-errors", ...paths]);
  const speechBytes = (files) => files.slice(0, sources.length - 1).reduce((sum, path) => sum + statSync(path).size, 0);
  assert.ok(speechBytes(paths) < 1.02 * speechBytes(sources));
});
