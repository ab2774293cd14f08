import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { prepare } from "../../src/index.ts";
import { readJson, speechprep } from "../support/command.ts";
import { folderWith } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";
import { kaldiFolder, snapshot, speakers } from "./support.ts";

test("the same input gives the same bytes for any worker count and locale", () => {
  const rows = speakers(8, 3).map((row, seed) => ({
    ...row,
    bytes: voiceWav(3, { rate: seed % 2 ? 8000 : 16000, seed }),
  }));
  const [folder, out] = [kaldiFolder(rows), join(folderWith(), "out")];
  const run = (jobs: string, LC_ALL: string) => {
    rmSync(out, { recursive: true, force: true });
    const args = ["prepare", folder, "--to", "kaldi,funasr,deepspeech,wenet,hf", "--out", out, "--jobs", jobs];
    const { status, stderr } = speechprep(args, { env: { ...process.env, LC_ALL } });
    assert.equal(status, 0, stderr);
    return snapshot(out);
  };
  assert.deepEqual(run("1", "C"), run("3", "tr_TR.UTF-8"));
});

test("the exit status tells done from bad data and wrong usage", () => {
  const [good, bad] = [kaldiFolder([{ id: "a" }]), kaldiFolder([{ id: "a" }, { id: "b\u001b[2J", text: "" }])];
  assert.equal(speechprep(["check", good]).status, 0);
  const checked = speechprep(["check", bad]);
  assert.equal(checked.status, 1);
  assert.match(checked.stdout, /fault\[empty-text\].*\n.*text:2: b\\x1b\[2J/);
  const cwd = folderWith();
  for (const args of [
    ["prepare", good, "--out", "out"],
    ["prepare", good, "--to", "kaldy", "--out", "out"],
    ["prepare", "nowhere", "--to", "kaldi", "--out", "out"],
    ["prepare", good, "--to", "kaldi", "--out", good],
    ["check", good, "--rate", "fast"],
    ["check", good, "--no-such-flag"],
  ]) {
    const { status, stderr } = speechprep(args, { cwd });
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, /^error: /);
  }
  assert.deepEqual(readdirSync(cwd), []);
});

test("a config file gives the same options, and flags win over it", () => {
  const source = JSON.stringify(kaldiFolder(speakers(3, 1)));
  const cwd = folderWith({
    "job.yaml": `\ufeffsources: [${source}]\r\nto: kaldi\r\nout: out\r\nmin-duration: 9\r\nsplit: none\r\n`,
  });
  const { status, stdout } = speechprep(["prepare", "--config", "job.yaml", "--min-duration", "0.1", "--json"], {
    cwd,
  });
  assert.equal(status, 0);
  assert.equal(JSON.parse(stdout).splits.train.utterances, 3);
  assert.deepEqual(JSON.parse(stdout), readJson(join(cwd, "out/summary.json")));
});

test("the library reports progress, and stops on a signal without publishing", async () => {
  const [out, controller] = [folderWith(), new AbortController()];
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage) && stage === "Decoding audio" && controller.abort();
  const options = { sources: [kaldiFolder(speakers(2, 2))], to: ["kaldi"], out };
  await assert.rejects(prepare({ ...options, onProgress, signal: controller.signal }), { name: "AbortError" });
  assert.ok(stages.has("Reading headers"));
  assert.deepEqual(snapshot(out), {});
  assert.equal((await prepare(options)).kept, 4);
});
