import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { speechSpan } from "../../src/quality/measures.ts";
import { QualityMeter } from "../../src/quality/meter.ts";
import { blockSizes, inBlocks, joined, noise, resample, sine } from "../dsp/support.ts";
import { voice } from "../support/signals.ts";

const meter = new QualityMeter();

function read(samples, rate = 16000, sizes = [65536]) {
  meter.begin(rate);
  inBlocks(samples, sizes, (block) => meter.push(block));
  return meter.end();
}

const measure = (samples, rate = 16000) => read(samples, rate).measures;
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ± ${tolerance}`);

/** A second of tone between 0.7 s and 0.5 s of nothing, all under noise at `snrDb`. */
function burst(snrDb, rate = 16000) {
  const clean = joined([new Float32Array(0.7 * rate), sine(440, 0.1, 1, rate), new Float32Array(0.5 * rate)]);
  const hiss = noise(clean.length, 1, Math.sqrt((3 * 0.005) / 10 ** (snrDb / 10)));
  return clean.map((value, at) => value + hiss[at]);
}

test("every measure is finite, and depends neither on the blocks nor on the clip before", () => {
  const source = voice(3).map((value) => Math.min(0.2, value));
  const rates = fc.constantFrom(1000, 8000, 16000, 44100, 96000, 768_000);
  fc.assert(
    fc.property(rates, fc.oneof(fc.nat(600), fc.nat(40_000)), blockSizes, (rate, length, sizes) => {
      const samples = source.subarray(5000, 5000 + length);
      const whole = read(samples, rate);
      assert.ok(Object.values(whole.measures).every(Number.isFinite));
      read(noise(3000), 22050);
      assert.deepEqual(read(samples, rate, sizes), whole);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("the hash changes with one step in one sample, with order, with sign and with length", () => {
  const samples = voice(0.3).map((value) => Math.round(value * 32768) / 32768);
  const { hash } = read(samples).print;
  const place = fc.nat(samples.length - 1);
  fc.assert(
    fc.property(place, place, (first, second) => {
      fc.pre(samples[first] !== samples[second]);
      assert.notEqual(read(samples.with(first, samples[first] + 1 / 32768)).print.hash, hash);
      assert.notEqual(read(samples.with(first, samples[second]).with(second, samples[first])).print.hash, hash);
    }),
    { seed: 2, numRuns: 300 },
  );
  assert.notEqual(read(samples.map((value) => -value)).print.hash, hash);
  assert.notEqual(read(joined([samples, [0]])).print.hash, hash);
});

test("level, peak and offset are those of a shifted tone", () => {
  const measures = measure(sine(1000, 0.4, 1, 16000).map((value) => value + 0.1));
  assert.deepEqual([measures.level_db, measures.peak_db, measures.dc_offset], [-10.46, -6.02, 0.1]);
});

test("clipping is found at any level and past full scale, and a clean tone has none", () => {
  // Two thirds of a sine lie beyond half its height.
  const flat = sine(20, 2, 1, 16000).map((value) => Math.max(-1, Math.min(1, value)));
  near(measure(flat).clipping, 2 / 3, 0.01);
  near(measure(flat.map((value) => value * 0.3)).clipping, 2 / 3, 0.01);
  near(measure(sine(20, 2, 1, 16000)).clipping, 2 / 3, 0.01);
  assert.equal(measure(sine(440, 0.5, 1, 16000)).clipping, 0);
});

test("SNR and silence are those of a tone in noise, at any rate", () => {
  for (const rate of [8000, 16000, 48000]) {
    for (const snrDb of [10, 30, 60]) near(measure(burst(snrDb, rate), rate).snr_db, snrDb, 1);
    const measures = measure(burst(30, rate), rate);
    near(measures.leading_silence, 0.685, 0.02);
    near(measures.trailing_silence, 0.485, 0.02);
  }
});

test("padding with zeros does not hide the noise", () => {
  near(measure(joined([new Float32Array(16000), burst(20)])).snr_db, 20, 1);
});

test("an edge is as loud as the speech only where it is cut", () => {
  const { start_db, end_db } = measure(burst(40).subarray(0, 20_003));
  near(start_db, -40, 1.5);
  near(end_db, 0, 1);
});

test("the bandwidth is that of the rate the audio came from", () => {
  const rounded = (samples) => samples.map((value) => Math.round(value * 32768) / 32768);
  assert.equal(measure(voice(1)).bandwidth_hz, 8000);
  near(measure(rounded(resample(voice(1, { rate: 8000 }), 8000, 16000))).bandwidth_hz, 4000, 200);
  near(measure(rounded(resample(voice(1), 16000, 48000)), 48000).bandwidth_hz, 8000, 300);
});

test("trimming keeps a margin round the speech, and all of a clip that is too noisy to tell or silent", () => {
  const span = (samples) => speechSpan(measure(samples), samples.length, 16000);
  const { start, end } = span(burst(30));
  near(start / 16000, 0.49, 0.01);
  near(end / 16000, 1.91, 0.01);
  assert.deepEqual(span(burst(10)), { start: 0, end: 35200 });
  assert.deepEqual(span(new Float32Array(16000)), { start: 0, end: 16000 });
});
