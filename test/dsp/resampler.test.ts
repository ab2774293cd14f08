import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Resampler } from "../../src/dsp/resampler.ts";
import { blockSizes, largestDifference, noise, resample, resampleWith, sine } from "./support.ts";
import { RATE_PAIRS } from "./sweep.ts";

test("the output has the rounded length, and depends neither on the blocks nor on the clip before", () => {
  const resamplers = RATE_PAIRS.map(([from, to]) => ({ from, to, resampler: new Resampler(from, to) }));
  const lengths = fc.oneof(fc.nat(40), fc.nat(60_000));
  fc.assert(
    fc.property(fc.constantFrom(...resamplers), lengths, blockSizes, ({ from, to, resampler }, length, sizes) => {
      const samples = noise(length, length);
      const whole = resampleWith(resampler, samples);
      assert.equal(whole.length, Math.round((length * to) / from));
      assert.equal(largestDifference(resampleWith(resampler, samples, sizes), whole), 0);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test("between any two rates, a tone comes out as the same tone at the same time", () => {
  const rates = fc.oneof(
    fc.integer({ min: 1000, max: 200_000 }),
    fc.integer({ min: 2, max: 100 }).map((multiple) => 800 * multiple),
  );
  const share = fc.integer({ min: 5, max: 85 });
  fc.assert(
    fc.property(rates, rates, share, (from, to, percent) => {
      const hertz = (Math.min(from, to) * percent) / 200;
      const seconds = 500 / Math.min(from, to);
      const actual = resample(sine(hertz, 1, seconds, from), from, to);
      const middle = (samples) => samples.subarray(0.2 * actual.length, 0.8 * actual.length);
      assert.ok(largestDifference(middle(actual), middle(sine(hertz, 1, seconds, to))) < 3e-6);
    }),
    {
      seed: 2,
      numRuns: 30,
      examples: [
        [768_000, 1000, 50],
        [1000, 768_000, 50],
      ],
    },
  );
});

test("a tone above the new Nyquist frequency vanishes", () => {
  for (const from of [17600, 44100, 44101]) {
    const middle = resample(sine(8050, 1, 0.2, from), from, 16000).subarray(200, -200);
    assert.ok(Math.max(...middle.map(Math.abs)) < 2e-6);
  }
});
