import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";
import { kaldiFolder, prepared, speakers } from "./support.ts";

test("new splits of a speed-perturbed corpus keep each version with its original", async () => {
  for (const rows of [speakers(6, 1), speakers(6, 1).map(({ id }) => ({ id }))]) {
    const perturbed = await prepared(kaldiFolder(rows), { speed: "0.9,1.0,1.1", split: "none" });
    const { byId, summary } = await prepared(perturbed.out, { split: "60/20/20" });
    assert.equal(Object.keys(summary.splits).length, 3);
    for (const { id } of rows) {
      assert.deepEqual([byId[`sp0.9-${id}`].split, byId[`sp1.1-${id}`].split], [byId[id].split, byId[id].split]);
    }
  }
});

test("unlabelled audio is kept only in a split of its own", async () => {
  const labelled = kaldiFolder(speakers(2, 1));
  const mixed = await prepared([labelled, folderWith({ "x.wav": voiceWav(0.25) })]);
  assert.deepEqual(mixed.codes, { x: "audio-without-text" });
  const apart = await prepared([labelled, folderWith({ "test/x.wav": voiceWav(0.25) })]);
  assert.deepEqual([apart.byId.x.split, apart.byId.x.text], ["test", ""]);
});

test("under --relative the catalogue names the copies, even beside a target that packs its audio", async () => {
  const { rows, out } = await prepared(kaldiFolder([{ id: "a" }]), { to: ["audiofolder", "kaldi"], relative: true });
  assert.ok(!isAbsolute(rows[0].audio) && existsSync(join(out, rows[0].audio)));
});
