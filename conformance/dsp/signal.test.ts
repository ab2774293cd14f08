import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LoudnessMeter } from "../../src/dsp/loudness.ts";
import { allocate } from "../../src/kernels/memory.ts";
import { decodeAt } from "../../test/audio/support.ts";
import { resample } from "../../test/dsp/support.ts";
import { aliasDb, passFigures, passingSweep, RATE_PAIRS, stoppedSweep } from "../../test/dsp/sweep.ts";
import { folderWith } from "../../test/support/folders.ts";
import { python, run, sample } from "../support/peers.ts";

test("the resampler is flat within 0.05 dB, on time, and keeps aliases under -120 dB", (t) => {
  const sweeps = new Map();
  for (const [from, to] of RATE_PAIRS) {
    sweeps.set(`${from}-${to}-pass.f32`, passingSweep(from, to, from));
    const stopped = stoppedSweep(from, to);
    if (stopped) sweeps.set(`${from}-${to}-stop.f32`, stopped);
  }
  const folder = folderWith(Object.fromEntries(sweeps));
  assert.equal(python("conformance/dsp/resample.py", [folder]), sweeps.size);
  const bySoxr = (name) => new Float32Array(new Uint8Array(readFileSync(join(folder, `${name}.soxr`))).buffer);

  for (const [from, to] of RATE_PAIRS) {
    const [pass, stop] = ["pass", "stop"].map((kind) => `${from}-${to}-${kind}.f32`);
    const expected = passingSweep(from, to, to);
    const [ours, soxr] = [(name) => resample(sweeps.get(name), from, to), bySoxr].map((output) => {
      const passed = output(pass);
      const aliases = sweeps.has(stop) ? aliasDb(output(stop), to) : -Infinity;
      return { ...passFigures(passed, expected, to), aliases, length: passed.length };
    });
    const shown = ({ gainDb, restDb, aliases }) =>
      `gain ${gainDb.toFixed(4)}, remainder ${restDb.toFixed(0)}, aliases ${aliases.toFixed(0)} dB`;
    t.diagnostic(`${from} to ${to}: ${shown(ours)}; soxr HQ: ${shown(soxr)}`);
    assert.equal(ours.length, soxr.length);
    assert.ok(ours.gainDb < 0.05 && ours.restDb < -120 && ours.aliases < -120, `${from} to ${to}: ${shown(ours)}`);
  }
});

test("loudness is within 0.1 LU of ffmpeg's ebur128", async (t) => {
  const surround = join(folderWith(), "surround.wav");
  const speech = sample("long", "michaelandsickmichael.wav");
  const spread = "aresample=48000,pan=5.1|c0=0.5*c0|c1=0.1*c0|c2=0.3*c0|c3=c0|c4=0.6*c0|c5=0.2*c0";
  run("ffmpeg", ["-i", speech, "-t", "8", "-af", spread, surround]);
  for (const path of [
    speech,
    surround,
    sample("long", "sonnet001.mp3"),
    sample("librispeech/LibriSpeech/test-other/1688/142285/1688-142285-0000.flac"),
  ]) {
    const { planes, sampleRate } = await decodeAt({ path });
    const meter = new LoudnessMeter(sampleRate, planes.length);
    meter.push(
      planes.map((plane) => {
        const block = allocate(Float32Array, plane.length);
        block.set(plane);
        return block;
      }),
    );
    const filter = "ebur128=metadata=1,ametadata=print:key=lavfi.r128.I:file=-";
    const printed = run("ffmpeg", ["-i", path, "-af", filter, "-f", "null", "-"]).toString();
    const difference = meter.end() - Number(printed.split("=").at(-1));
    t.diagnostic(`${planes.length} channels at ${sampleRate} Hz: ${difference.toFixed(3)} LU`);
    assert.ok(Math.abs(difference) < 0.1);
  }
});
