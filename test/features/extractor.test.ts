import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FBANK_80 } from "../../src/features/feature-spec.ts";
import { frameCount } from "../../src/features/frames.ts";
import { blockSizes, featuresOf, largestDifference, moments, noise, sumsOf } from "../dsp/support.ts";

const SPECTRUM = { kind: "log-spectrum", levelDb: -20 };
const SPECS = [
  FBANK_80,
  { ...FBANK_80, snipEdges: false, useEnergy: true },
  { ...FBANK_80, kind: "mfcc", numMelBins: 23, useEnergy: true },
  { ...FBANK_80, numMelBins: 10, frameLengthMs: 10.1, frameShiftMs: 30, snipEdges: false },
  { ...FBANK_80, window: "hamming", stack: { m: 7, n: 6 } },
  { ...FBANK_80, stack: { m: 2, n: 5 } },
  { ...FBANK_80, levelDb: -20 },
  SPECTRUM,
  { kind: "log-mel", fftLength: 512, hopLength: 128, numMelBins: 80 },
];

test("rows and sums agree, and depend neither on the blocks nor on the clip before", () => {
  const kinds = fc.constantFrom(...SPECS.map((spec) => ({ spec, compute: featuresOf(spec) })));
  fc.assert(
    fc.property(kinds, fc.oneof(fc.nat(700), fc.nat(30_000)), blockSizes, ({ spec, compute }, length, sizes) => {
      const samples = noise(length, length);
      const whole = compute(samples);
      assert.deepEqual(compute(samples, sizes), whole);
      assert.equal(whole.frames, Math.ceil(frameCount(spec, 16000, length) / (spec.stack?.n ?? 1)));
      const expected = sumsOf(whole.rows, whole.dimension);
      assert.equal(expected.frames, whole.frames);
      assert.ok(largestDifference(whole.sums, expected.sums) <= 1e-5 * whole.frames);
      assert.ok(largestDifference(whole.squares, expected.squares) <= 1e-3 * whole.frames);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("the log spectrum matches figures from PaddlePaddle-DeepSpeech's own function", () => {
  const samples = new Float32Array(1600).map((_, n) => (((31 * n * n + 17 * n) % 20001) - 10000) / 32768);
  const result = featuresOf(SPECTRUM)(samples);
  const { mean, deviation } = moments([result]);
  assert.equal(result.frames, 9);
  for (const [bin, ...expected] of [
    [0, -15.0156, -15.4133, 1.3305],
    [1, -13.9084, -14.5471, 1.4607],
    [80, -14.6314, -15.204, 1.7441],
    [160, -13.8385, -14.3716, 1.0528],
  ]) {
    assert.ok(largestDifference([result.rows[bin], mean[bin], deviation[bin]], expected) < 1e-4, `bin ${bin}`);
  }
});

test("silence lies on each feature's floor, with no variance", () => {
  for (const [spec, floor] of [
    [FBANK_80, 2 ** -23],
    [SPECTRUM, 1e-14],
  ]) {
    const { mean, deviation } = moments([featuresOf(spec)(new Float32Array(16000))]);
    assert.ok(mean.every((value) => Math.abs(value - Math.log(floor)) < 1e-5));
    assert.ok(Math.max(...deviation) < 1e-5);
  }
});

test("options that give no features are refused with the reason", () => {
  for (const [options, reason] of [
    [{ numMelBins: 200 }, /too many/],
    [{ highFreq: 9000 }, /cannot run from 20 Hz to 9000 Hz/],
    [{ frameShiftMs: 0.01 }, /every 0 at/],
    [{ kind: "mfcc", numCeps: 81 }, /81 cepstral/],
    [{ stack: { m: 0, n: 1 } }, /Cannot stack/],
  ]) {
    assert.throws(() => featuresOf({ ...FBANK_80, ...options }), reason);
  }
});
