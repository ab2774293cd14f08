import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FBANK_80 } from "../../src/features/feature-spec.ts";
import { encodeDoubleMatrix, encodeMatrix } from "../../src/features/kaldi-matrix.ts";
import { decodeAt } from "../../test/audio/support.ts";
import { featuresOf, joined, largestDifference, moments, noise, sumsOf } from "../../test/dsp/support.ts";
import { folderWith } from "../../test/support/folders.ts";
import { wav } from "../../test/support/signals.ts";
import { python, run, sample } from "../support/peers.ts";

const TOLERANCE = 1e-3;

const every = (step, folder, extension) =>
  readdirSync(sample(folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .sort()
    .filter((_, index) => index % step === 0)
    .map((name) => sample(folder, name));
const paths = [...every(30, "librispeech", ".flac"), ...every(12, "aishell", ".wav"), ...every(28, "thchs30", ".wav")];
const clips = [];
for (const path of paths) clips.push(Float32Array.from((await decodeAt({ path })).planes[0]));

/** The matrices of an archive of plain floats. */
function matrices(archive: Buffer) {
  const found = [];
  for (let at = 0; at < archive.length; ) {
    const sizes = archive.indexOf("\0BFM ", at) + 5;
    at = sizes + 10 + 4 * archive.readInt32LE(sizes + 1) * archive.readInt32LE(sizes + 6);
    found.push(new Float32Array(new Uint8Array(archive.subarray(sizes + 10, at)).buffer));
  }
  return found;
}

function archiveOf(entries: Uint8Array[]) {
  return Buffer.concat(entries.flatMap((entry, index) => [Buffer.from(`u${index} `), entry]));
}

function byKaldi(spec, rate, signals) {
  const folder = folderWith(
    Object.fromEntries(signals.map((samples, index) => [`${index}.wav`, wav([samples], rate)])),
  );
  const options = {
    dither: 0,
    "sample-frequency": rate,
    "window-type": spec.window,
    "frame-length": spec.frameLengthMs,
    "frame-shift": spec.frameShiftMs,
    "num-mel-bins": spec.numMelBins,
    "low-freq": spec.lowFreq,
    "high-freq": spec.highFreq,
    "snip-edges": spec.snipEdges,
    "preemphasis-coefficient": spec.preemphasis,
    "remove-dc-offset": spec.removeDcOffset,
    "use-energy": spec.useEnergy,
    ...(spec.kind === "mfcc" && { "num-ceps": spec.numCeps, "cepstral-lifter": spec.cepstralLifter }),
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const input = signals.map((_, index) => `u${index} ${join(folder, `${index}.wav`)}\n`).join("");
  return matrices(run(`compute-${spec.kind}-feats`, [...flags, "scp:-", "ark:-"], { input }));
}

/** FunASR's rule: each row is centred on every `n`th frame, and the first and last frames repeat outwards. */
function stacked(rows, width, { m, n }) {
  const frames = rows.length / width;
  return joined(
    Array.from({ length: Math.ceil(frames / n) * m }, (_, slot) => {
      const frame = Math.max(0, Math.min(frames - 1, Math.floor(slot / m) * n + (slot % m) - Math.floor((m - 1) / 2)));
      return rows.subarray(frame * width, (frame + 1) * width);
    }),
  );
}

function momentsError(actual, expected) {
  return Math.max(
    largestDifference(actual.mean, expected.mean),
    largestDifference(actual.deviation, expected.deviation),
  );
}

const MFCC = { ...FBANK_80, kind: "mfcc", numMelBins: 23, useEnergy: true };

for (const [name, spec, rate = 16000] of [
  ["fbank 80", FBANK_80],
  ["fbank, Hamming, stacked 7 by 6", { ...FBANK_80, window: "hamming", stack: { m: 7, n: 6 } }],
  ["fbank with energy and mirrored edges", { ...FBANK_80, window: "hanning", useEnergy: true, snipEdges: false }],
  ["fbank of raw frames", { ...FBANK_80, window: "rectangular", preemphasis: 0, removeDcOffset: false }],
  ["fbank at 8 kHz", { ...FBANK_80, window: "sine", numMelBins: 23, lowFreq: 64, highFreq: 3800 }, 8000],
  ["fbank at 22.05 kHz", { ...FBANK_80, frameLengthMs: 50, frameShiftMs: 12.5, snipEdges: false }, 22050],
  ["MFCC 13", MFCC],
  ["MFCC 40", { ...MFCC, numMelBins: 40, numCeps: 40, useEnergy: false, lowFreq: 40, highFreq: -400 }],
  ["MFCC at 44.1 kHz, unliftered", { ...MFCC, window: "blackman", cepstralLifter: 0 }, 44100],
]) {
  test(`${name} agrees with Kaldi`, (t) => {
    // The last clips are shorter than a frame, or only just longer.
    const signals = [...clips, ...[300, 700, 1300].map((length) => clips[0].subarray(8000, 8000 + length))];
    const actual = signals.map((samples) => featuresOf(spec, rate)(samples));
    const expected = byKaldi(spec, rate, signals).map((rows) => (spec.stack ? stacked(rows, 80, spec.stack) : rows));
    const error = momentsError(moments(actual), moments(expected.map((rows) => sumsOf(rows, actual[0].dimension))));
    const worst = Math.max(...actual.map(({ rows }, index) => largestDifference(rows, expected[index])));
    t.diagnostic(`statistics within ${error.toExponential(1)}, values within ${worst.toExponential(1)}`);
    assert.ok(error < TOLERANCE);
    // Both sides round in single precision, which shows in bins that lie 100 dB under the rest of their frame.
    assert.ok(worst < 0.05);
  });
}

test("the other trainers' front ends agree with NumPy and torchaudio", (t) => {
  const expected = python("conformance/dsp/front_ends.py", paths);
  for (const [name, spec] of Object.entries({
    "log spectrum": { kind: "log-spectrum", levelDb: -20 },
    "log-mel 512": { kind: "log-mel", fftLength: 512, hopLength: 128, numMelBins: 80 },
    "log-mel 400": { kind: "log-mel", fftLength: 400, hopLength: 160, numMelBins: 80 },
    "levelled fbank": { ...FBANK_80, levelDb: -20 },
  })) {
    const actual = clips.map((samples) => featuresOf(spec)(samples));
    const error = momentsError(moments(actual), expected[name]);
    t.diagnostic(`${name}: statistics within ${error.toExponential(1)}`);
    assert.equal(
      actual.reduce((total, { frames }) => total + frames, 0),
      expected[name].frames,
    );
    assert.ok(error < TOLERANCE);
  }
});

test("Kaldi reads plain matrices exactly, and compressed ones as closely as its own", (t) => {
  const fbank = featuresOf(FBANK_80)(clips[0]).rows;
  const cases = [
    [fbank, 80],
    [featuresOf(MFCC)(clips[1]).rows, 13],
    ...[1, 8, 9, 17].map((rows) => [fbank.subarray(0, 80 * rows), 80]),
    [noise(70_000), 1],
    [new Float32Array(60).fill(-15.9), 3],
  ];
  const archive = (compressed) =>
    archiveOf(cases.map(([values, columns]) => encodeMatrix(values, values.length / columns, columns, compressed)));
  const copy = (input, ...flags) => run("copy-feats", [...flags, "ark:-", "ark:-"], { input });
  assert.ok(copy(archive(false)).equals(archive(false)));

  const kaldis = copy(archive(false), "--compress=true");
  assert.equal(archive(true).length, kaldis.length);
  const [ours, theirs] = [archive(true), kaldis].map((input) => matrices(copy(input)));
  for (const [index, [values]] of cases.entries()) {
    const [ourError, theirError] = [ours, theirs].map((all) => largestDifference(all[index], values));
    t.diagnostic(`${values.length} values: within ${ourError.toExponential(2)}, Kaldi ${theirError.toExponential(2)}`);
    assert.ok(ourError <= 1.01 * theirError + 1e-6);
  }

  const input = archiveOf([encodeDoubleMatrix(Float64Array.of(1.5, -2, 3, 4, 5, 0), 2, 3)]);
  assert.match(run("copy-matrix", ["ark:-", "ark,t:-"], { input }).toString(), /u0 +\[\s+1.5 -2 3\s+4 5 0 \]/);
});
