import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { LoudnessMeter } from "../../src/dsp/loudness.ts";
import { voice } from "../support/signals.ts";
import { blockSizes, inBlocks, joined, sine } from "./support.ts";

function loudness(samples, rate, channels, sizes = [65536]) {
  const meter = new LoudnessMeter(rate, channels);
  inBlocks(samples, sizes, (block) => meter.push(new Array(channels).fill(block)));
  return meter.end();
}

const tone = (dbfs, seconds, rate) => sine(1000, 10 ** (dbfs / 20), seconds, rate);

test("a full-scale 997 Hz tone in one channel is -3.01 LUFS, as BS.1770 says", () => {
  assert.ok(Math.abs(loudness(sine(997, 1, 2, 48000), 48000, 1) + 3.01) < 0.01);
  for (const rate of [8000, 16000, 44100]) assert.ok(Math.abs(loudness(sine(997, 1, 2, rate), rate, 1) + 3.01) < 0.1);
});

test("the gates leave out silence and quiet passages", () => {
  const parts = [tone(-72, 3, 16000), tone(-36, 3, 16000), tone(-23, 30, 16000), tone(-36, 3, 16000)];
  assert.ok(Math.abs(loudness(joined(parts), 16000, 2) + 23) < 0.1);
  assert.equal(loudness(parts[0], 16000, 1), -Infinity);
});

test("the loudness does not depend on the blocks", () => {
  const samples = voice(1.5);
  const expected = loudness(samples, 11025, 1);
  fc.assert(
    fc.property(blockSizes, (sizes) => loudness(samples, 11025, 1, sizes) === expected),
    { seed: 1, numRuns: 15 },
  );
});
