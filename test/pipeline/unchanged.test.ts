import assert from "node:assert/strict";
import { appendFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, writeFiles } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";
import { kaldiFolder, prepared, snapshot } from "./support.ts";

test("a re-run stops early only while the input and the output are both as they were", async () => {
  const [folder, out] = [kaldiFolder([{ id: "a" }, { id: "b" }]), folderWith()];
  const run = (options = {}) => prepared(folder, { out, audio: "wav", split: "none", ...options });
  const skips = async (options = {}) =>
    (await run(options)).summary.notices.some((notice) => /Nothing has changed/.test(notice));
  const first = await run();
  const bytes = snapshot(out);
  assert.equal(await skips({ jobs: 2 }), true);

  for (const damage of [
    () => rmSync(first.byId.a.audio),
    () => rmSync(join(out, "kaldi/train/text")),
    () => appendFileSync(join(out, "kaldi/train/utt2spk"), "x y\n"),
  ]) {
    damage();
    assert.equal(await skips(), false);
    assert.deepEqual(snapshot(out), bytes);
  }

  const { mtime } = statSync(join(folder, "a.wav"));
  writeFiles(folder, { "a.wav": voiceWav(0.25, { seed: 99 }) });
  utimesSync(join(folder, "a.wav"), mtime, mtime);
  assert.notEqual((await run()).byId.a.audio_hash, first.byId.a.audio_hash);
  writeFiles(folder, { text: "a words of b\nb words of a\n" });
  assert.equal((await run()).byId.a.text, "words of b");
  assert.equal((await run({ text: "uppercase" })).byId.a.text, "WORDS OF B");
});
