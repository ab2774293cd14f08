import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { folderWith } from "../support/folders.ts";
import { kaldiFolder, prepared, snapshot, speakers } from "./support.ts";

/** Whether each value of a column is in one split only. */
function disjoint(rows, column: string) {
  const pairs = new Set(rows.map((row) => `${row[column]} ${row.split}`));
  return pairs.size === new Set(rows.map((row) => row[column])).size;
}

function sizes({ splits }) {
  return Object.fromEntries(Object.entries(splits).map(([name, { utterances }]) => [name, utterances]));
}

test("a corpus without splits gets 90/5/5 by speaker", async () => {
  const { summary, rows } = await prepared(kaldiFolder(speakers(20, 2)));
  assert.deepEqual(sizes(summary), { train: 36, dev: 2, test: 2 });
  assert.ok(disjoint(rows, "speaker"));
});

test("held-out sizes may be counts or lengths, and may not take everything", async () => {
  const folder = kaldiFolder(speakers(20, 1));
  assert.deepEqual(sizes((await prepared(folder, { split: "dev=3,test=1s" })).summary), { train: 13, dev: 3, test: 4 });
  await assert.rejects(prepared(folder, { split: "dev=2h" }), /leaves none/);
});

test("too few speakers still give a split, and the summary says how it was made", async () => {
  const { summary } = await prepared(kaldiFolder(speakers(2, 10)));
  assert.deepEqual(sizes(summary), { train: 18, dev: 1, test: 1 });
  assert.match(summary.notes.join(" "), /2 speakers, so they were made by recording/);
  assert.equal(summary.splits.test.sharedWithTraining.speakers, 1);
});

test("a lone utterance goes to train", async () => {
  assert.deepEqual(sizes((await prepared(kaldiFolder([{ id: "a" }]))).summary), { train: 1 });
});

test("more data moves no utterance, new ones follow their speaker, and new speakers fill shortfalls", async () => {
  const [folder, out] = [folderWith(), folderWith()];
  const first = await prepared(kaldiFolder(speakers(10, 2), folder), { out, split: "80/10/10" });
  const bytes = snapshot(out);
  await prepared(folder, { out, split: "80/10/10" });
  assert.deepEqual(snapshot(out), bytes);
  const second = await prepared(kaldiFolder(speakers(20, 3), folder), { out, split: "80/10/10" });
  for (const { id, split } of first.rows) assert.equal(second.byId[id].split, split);
  assert.ok(disjoint(second.rows, "speaker"));
  assert.deepEqual(sizes(second.summary), { train: 48, dev: 6, test: 6 });
});

test("the same audio never lands on both sides of a split that we make", async () => {
  const seeds = fc.array(fc.integer({ min: 0, max: 60 }), { minLength: 24, maxLength: 24 });
  await fc.assert(
    fc.asyncProperty(seeds, async (audio) => {
      const rows = speakers(12, 2).map((row, index) => ({ ...row, seed: audio[index] }));
      const made = await prepared(kaldiFolder(rows), { split: "60/20/20" });
      assert.equal(made.summary.kept, 24);
      assert.equal(Object.keys(made.summary.splits).length, 3);
      assert.ok(disjoint(made.rows, "audio_hash"));
      assert.equal(made.summary.findings["duplicate-audio"] ?? 0, 24 - new Set(audio).size);
    }),
    { seed: 1, numRuns: 4 },
  );
});

test("in a source's own splits, the training copy of a test utterance is rejected", async () => {
  const root = folderWith();
  kaldiFolder(
    [
      { id: "a", seed: 1 },
      { id: "b", text: "Same words" },
    ],
    join(root, "train"),
  );
  kaldiFolder(
    [
      { id: "c", seed: 1 },
      { id: "d", text: "same words" },
    ],
    join(root, "test"),
  );
  const { codes, summary } = await prepared(root);
  assert.deepEqual(codes, { a: "held-out-copy" });
  assert.equal(summary.splits.test.sharedWithTraining.sentences, 1);
  assert.deepEqual(sizes((await prepared(root, { split: "none" })).summary), { train: 4 });
});

test("speakers and sentences are separate options, and the cost of both is shown", async () => {
  const folder = kaldiFolder(
    speakers(10, 20).map((row) => ({ ...row, seconds: 0.1, text: `sentence ${row.id.slice(4)}` })),
  );
  const bySentence = await prepared(folder, { splitBy: "sentence" });
  assert.ok(disjoint(bySentence.rows, "text"));
  assert.equal(bySentence.summary.kept, 200);
  const both = await prepared(folder, { splitBy: "speaker,sentence", split: "80/10/10" });
  assert.ok(disjoint(both.rows, "text") && disjoint(both.rows, "speaker"));
  assert.deepEqual(sizes(both.summary), { train: 128, dev: 2, test: 2 });
  assert.match(both.summary.notes.join(" "), /costs 6\.8 s/);
});

test("without a training split, all splits are pooled and the summary says so", async () => {
  const { summary } = await prepared(kaldiFolder([{ id: "a" }], join(folderWith(), "dev-clean")), { to: ["wenet"] });
  assert.deepEqual(Object.keys(summary.splits), ["dev-clean"]);
  assert.match(summary.notes.join(" "), /pool all splits/);
});
