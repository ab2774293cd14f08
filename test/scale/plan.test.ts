import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { merge, plan, prepare, task } from "../../src/index.ts";
import { snapshot } from "../pipeline/support.ts";
import { speechprep } from "../support/command.ts";
import { folderWith } from "../support/folders.ts";
import { cleanRun, mixedJob } from "./support.ts";

const job = mixedJob();
const { out } = job;

test("tasks and merges give the bytes of a local run, with one round for all the packing", async () => {
  const options = { ...job.options, noise: job.source };
  const expected = await cleanRun({ ...job, options });
  const stages = [];
  for (let status = await plan({ ...options, tasks: 2 }); !status.result; status = await merge({ out })) {
    stages.push(status.stage);
    assert.ok(!existsSync(join(out, "summary.json")));
    // The first round loses a task, and has another run twice at once.
    const indexes = stages.length === 1 ? [2, 2] : Array.from({ length: status.tasks }, (_, index) => index + 1);
    await Promise.all(indexes.map((index) => task({ out, index, jobs: 1 })));
  }
  assert.deepEqual(stages, ["Decoding audio", "Decoding audio", "Decoding noise", "Packing audio"]);
  assert.deepEqual(snapshot(out), expected);
  await assert.rejects(merge({ out }), /No plan waits/);
});

test("a plan gives up on tasks that finish nothing, and gives way to another run", async () => {
  rmSync(out, { recursive: true });
  await plan(job.options);
  await assert.rejects(task({ out, index: 0 }), /no task 0/);
  await merge({ out });
  await merge({ out });
  await assert.rejects(merge({ out }), /3 rounds of tasks in a row finished nothing/);
  await prepare(job.options);
  await assert.rejects(task({ out, index: 1 }), /another run took its place/);
});

test("the commands print the number of tasks, and work from any folder", () => {
  const other = join(folderWith(), "out");
  const planned = speechprep(["plan", basename(job.source), "--to", "kaldi", "--out", other], {
    cwd: dirname(job.source),
  });
  assert.equal(planned.stdout, "1\n");
  assert.equal(speechprep(["task", other, "1"]).status, 0);
  const merged = speechprep(["merge", other]);
  assert.equal(merged.stdout, "0\n");
  assert.match(merged.stderr, /kept 16/);
});
