import assert from "node:assert/strict";
import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, UnusableDataError } from "../../src/index.ts";
import { readJsonLines, readLines } from "../support/command.ts";
import { folderWith, writeFiles } from "../support/folders.ts";
import { voice, voiceWav, wav } from "../support/signals.ts";
import { kaldiFolder, prepared, snapshot } from "./support.ts";

function faultyFolder() {
  const sound = voice(0.5);
  const folder = kaldiFolder([
    { id: "good" },
    { id: "missing" },
    { id: "empty", bytes: new Uint8Array() },
    { id: "cut", bytes: voiceWav(1).subarray(0, 9000) },
    { id: "page", bytes: Buffer.from("<html>Not found</html>") },
    { id: "silent", bytes: wav([new Float32Array(48000)]) },
    { id: "tiny", seconds: 0.02 },
    { id: "unlabelled", text: "" },
    { id: "opposed", bytes: wav([sound, sound.map((value) => -value)]) },
    { id: "twice" },
  ]);
  rmSync(join(folder, "missing.wav"));
  appendFileSync(join(folder, "text"), "twice other words\nlonely no audio\n");
  appendFileSync(join(folder, "wav.scp"), `mute ${join(folder, "good.wav")}\n`);
  return folder;
}

test("each kind of bad input is a counted rejection with a place and a next step", async () => {
  const folder = faultyFolder();
  const before = snapshot(folder);
  const { summary, codes, rejections, out } = await prepared(folder, { split: "none" });
  assert.deepEqual(codes, {
    missing: "missing-audio",
    empty: "empty-audio",
    cut: "truncated-audio",
    page: "not-audio",
    silent: "silent-audio",
    tiny: "shorter-than-frame",
    unlabelled: "empty-text",
    opposed: "channels-cancel",
    twice: "duplicate-id",
    lonely: "text-without-audio",
    mute: "audio-without-text",
  });
  assert.equal(summary.read, summary.kept + summary.rejected);
  assert.equal(rejections.length, summary.rejected);
  for (const { file, line, message, hint } of rejections) assert.ok(existsSync(file) && line > 0 && message && hint);
  assert.equal(readLines(join(out, "kaldi/train/text")).length, summary.kept);
  assert.deepEqual(snapshot(folder), before);
  assert.equal(existsSync(join(out, "audio")), false);
});

test("check finds what prepare finds, and writes nothing", async () => {
  const [folder, out] = [faultyFolder(), folderWith()];
  const options = { to: ["funasr"], split: "none" };
  const { findings } = await check({ sources: [folder], out, ...options });
  assert.deepEqual(readdirSync(out), []);
  assert.deepEqual(findings, (await prepared(folder, options)).summary.findings);
});

test("silence is kept for a non-speech set", async () => {
  const folder = kaldiFolder([{ id: "silent", bytes: wav([new Float32Array(8000)]) }]);
  assert.equal((await prepared(folder, { allowSilence: true })).summary.kept, 1);
});

test("when nothing is kept, the run fails, says why and lists the rejections", async () => {
  const out = folderWith();
  await assert.rejects(prepared(kaldiFolder([{ id: "a", bytes: new Uint8Array() }]), { out }), (error) => {
    assert.ok(error instanceof UnusableDataError);
    assert.match(error.message, /Nothing was kept.*empty-audio/);
    return true;
  });
  assert.equal(readJsonLines(join(out, "rejected.jsonl")).length, 1);
  assert.equal(existsSync(join(out, "summary.json")), false);
  assert.equal((await prepared(kaldiFolder([{ id: "a" }]), { out })).rejections.length, 0);
});

test("--max-rejected counts faults, and not the user's filters", async () => {
  const folder = kaldiFolder([{ id: "a" }, { id: "b", seconds: 1 }, { id: "c", seconds: 1 }, { id: "d", text: "" }]);
  await assert.rejects(prepared(folder, { maxRejected: "20%" }), /1 of 4 utterances/);
  assert.equal((await prepared(folder, { maxRejected: "25%", maxDuration: 0.5 })).summary.kept, 1);
});

test("segments are kept, clamped or rejected by the true length of their audio", async () => {
  const folder = folderWith({ "r.wav": voiceWav(5) });
  writeFiles(folder, {
    "wav.scp": `r ${join(folder, "r.wav")}\n`,
    reco2dur: "r 8\n",
    segments: "a r 1 2\nb r 4 5.01\nc r 6 7\n",
    text: "a one\nb two\nc three\n",
  });
  for (const headersOnly of [false, true]) {
    const { byId, codes, summary } = await prepared(folder, { split: "none", headersOnly });
    assert.deepEqual([byId.a.start_sample, byId.a.num_samples, byId.b.num_samples], [16000, 16000, 16000]);
    assert.deepEqual(codes, { c: "segment-outside-audio" });
    assert.ok(byId.b.findings.includes("segment-clamped"));
    assert.equal(summary.findings["listed-duration-wrong"], 2);
  }
});

test("the length is that of the audio, not of reco2dur", async () => {
  const folder = writeFiles(kaldiFolder([{ id: "a", seconds: 16009 / 16000 }]), { reco2dur: "a 1.001\n" });
  assert.equal((await prepared(folder)).byId.a.num_samples, 16009);
});
