import assert from "node:assert/strict";
import { test } from "node:test";
import { UsageError } from "../../src/index.ts";
import { folderWith } from "../support/folders.ts";
import { voice, voiceWav, wav } from "../support/signals.ts";
import { kaldiFolder, prepared, speakers } from "./support.ts";

const graded = () => kaldiFolder([0.25, 0.5, 1].map((seconds, index) => ({ id: "abc"[index], seconds })));

test("duration limits are inclusive, and are filters rather than faults", async () => {
  const { codes, summary } = await prepared(graded(), { minDuration: 0.5, maxDuration: 0.5 });
  assert.deepEqual(codes, { a: "too-short", c: "too-long" });
  assert.equal(summary.faults, 0);
});

test("--where sees lengths and measures", async () => {
  const folder = kaldiFolder([
    { id: "loud", seconds: 1 },
    { id: "short" },
    { id: "quiet", bytes: wav([voice(1).map((value) => value / 100)]) },
  ]);
  const { codes } = await prepared(folder, { where: "duration > 0.5 AND level_db > -45 -- a comment" });
  assert.deepEqual(codes, { short: "filtered-out", quiet: "filtered-out" });
});

test("--where compares a source's numbers as numbers, and its codes as text", async () => {
  const folder = folderWith({
    "a.wav": voiceWav(0.25, { seed: 1 }),
    "b.wav": voiceWav(0.25, { seed: 2 }),
    "c.wav": voiceWav(0.25, { seed: 3 }),
    "list.csv": "audio,text,votes,room no.\na.wav,one,10,007\nb.wav,two,9,007\nc.wav,three,11,7\n",
  });
  const { rows } = await prepared(folder, { where: `votes > 9 AND "room no." = '007'` });
  assert.deepEqual(
    rows.map((row) => [row.id, row["room no."]]),
    [["a", "007"]],
  );
});

test("--where takes one expression, and names the columns when it is wrong", async () => {
  const folder = graded();
  for (const where of [
    "true) UNION SELECT (1",
    "true; DROP TABLE utterances",
    "id IN (FROM read_csv('x'))",
    "lenght > 1",
  ]) {
    await assert.rejects(prepared(folder, { where }), UsageError, where);
  }
  await assert.rejects(prepared(folder, { where: "level_db > 0", headersOnly: true }), /needs the audio to be decoded/);
});

test("a subset is a seeded sample, and a larger one holds the smaller", async () => {
  const folder = kaldiFolder(speakers(4, 5));
  const ids = async (subset: string, seed = 0) => (await prepared(folder, { subset, seed })).rows.map(({ id }) => id);
  const [few, more, other] = [await ids("5"), await ids("2.5s"), await ids("5", 1)];
  assert.deepEqual([few.length, more.length], [5, 10]);
  assert.ok(few.every((id) => more.includes(id)));
  assert.notDeepEqual(few, other);
});
