import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { estimate, prepare } from "../../src/index.ts";
import { kaldiFolder, prepared, snapshot, speakers } from "../pipeline/support.ts";
import { folderWith, writeFiles } from "../support/folders.ts";
import { voiceWav, wav } from "../support/signals.ts";
import { cleanRun, mixedJob, mixedRows, workDone } from "./support.ts";

function smallJob() {
  const job = mixedJob(kaldiFolder(mixedRows(6, 1)));
  return { ...job, options: { ...job.options, split: "none", jobs: 1 } };
}

test("only what changed is done again, and the result is that of a clean run", async () => {
  const job = smallJob();
  const { source, out, options } = job;
  assert.equal((await workDone(options)).decoded, 6);
  assert.deepEqual(await workDone(options), { decoded: 0, packed: 0 });

  const text = join(source, "text");
  writeFileSync(text, readFileSync(text, "utf8").replace("words of s00-1", "a corrected label"));
  assert.equal((await workDone(options)).decoded, 0);

  // Neither its size nor its time gives the change away.
  const replaced = join(source, "s00-0.wav");
  const { atime, mtime } = statSync(replaced);
  writeFileSync(replaced, voiceWav(1, { seed: 500, rate: 8000 }));
  utimesSync(replaced, atime, mtime);
  assert.equal((await workDone(options)).decoded, 1);

  const copy = Object.keys(snapshot(out)).find((name) => name.startsWith("audio/"));
  rmSync(join(out, copy));
  assert.equal((await workDone(options)).decoded, 1);

  const files = snapshot(out);
  rmSync(out, { recursive: true });
  assert.deepEqual(files, await cleanRun(job));
});

test("files that are no longer wanted go, and the user's own stay", async () => {
  const { out, options } = smallJob();
  await prepare(options);
  writeFiles(out, { "wenet/notes.txt": "mine", "audio/00/mine.wav": "mine" });
  appendFileSync(join(out, "kaldi/train/text"), "an edit\n");
  const { notices } = await prepare({ ...options, to: "kaldi", features: undefined, rate: "keep" });
  const left = Object.keys(snapshot(out)).filter((name) => /^(wenet|webdataset|audio)\/|feats/.test(name));
  assert.deepEqual(left, ["audio/00/mine.wav", "wenet/notes.txt"]);
  const aside = /moved to (.*)\.$/.exec(notices[0])[1];
  assert.match(readFileSync(join(aside, "kaldi/train/text"), "utf8"), /an edit/);
});

test("nothing is replaced when a file of the user's is in the way, or most of the data is gone", async () => {
  const { source, out, options } = smallJob();
  await prepare({ ...options, to: "kaldi" });
  writeFiles(out, { "wenet/units.txt": "mine" });
  const before = snapshot(out);
  await assert.rejects(prepare(options), /did not write are in the way of .*units\.txt/);
  for (const id of ["s00-0", "s00-1", "s01-0", "s01-1"]) rmSync(join(source, `${id}.wav`));
  await assert.rejects(prepare({ ...options, to: "kaldi" }), /finds only 2/);
  assert.deepEqual(snapshot(out), before);
  assert.equal((await prepare({ ...options, to: "kaldi", force: true })).kept, 2);
});

test("a result that verified part of a recording does not vouch for the rest", async () => {
  const samples = Float32Array.from({ length: 60 * 8000 }, (_, index) => 0.1 * Math.sin(index / 7));
  const header = wav([[]], 8000);
  const fields = [
    [4, 36 + samples.byteLength],
    [20, 3 + (1 << 16)],
    [28, 32000],
    [32, 4 + (32 << 16)],
    [40, samples.byteLength],
  ];
  for (const [offset, value] of fields) header.writeUInt32LE(value, offset);
  samples[samples.length - 1] = Number.NaN;
  const source = folderWith({
    "r.wav": Buffer.concat([header, Buffer.from(samples.buffer)]),
    "wav.scp": "r r.wav\n",
    segments: "a r 0 25\nb r 25 35\nc r 50 51\n",
    text: "a one\nb two\nc three\n",
  });
  const options = { sources: [source, kaldiFolder(speakers(2, 1))], to: "lhotse", rate: "keep", out: folderWith() };
  assert.ok((await prepared(options.sources, options)).codes.a);
  assert.ok((await prepared(options.sources, { ...options, where: "id NOT IN ('b', 'c')" })).codes.a);
});

test("an estimate scales a sample up to the whole, and writes nothing", async () => {
  const source = folderWith();
  const ids = Array.from({ length: 120 }, (_, index) => `u${index}`);
  writeFiles(source, {
    ...Object.fromEntries(ids.map((id, seed) => [`${id}.wav`, voiceWav(60, { seed, rate: 1000 })])),
    "wav.scp": ids.map((id) => `${id} ${id}.wav\n`).join(""),
    text: ids.map((id) => `${id} words of ${id}\n`).join(""),
  });
  const options = {
    sources: [source],
    to: "kaldi",
    audio: "wav",
    rate: "keep",
    out: join(folderWith(), "out"),
  } as const;
  const found = await estimate(options);
  assert.ok(!existsSync(options.out));
  assert.deepEqual([found.sampledSeconds, found.keptSeconds], [3600, 7200]);
  await prepare(options);
  const bytes = Object.keys(snapshot(options.out)).reduce(
    (sum, name) => sum + statSync(join(options.out, name)).size,
    0,
  );
  assert.ok(Math.abs(found.outputBytes / bytes - 1) < 0.05, `${found.outputBytes} for ${bytes}`);
});
