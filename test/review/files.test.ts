import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diff, exportDecisions, importDecisions } from "../../src/index.ts";
import { reportHtml } from "../../src/report/html.ts";
import { kaldiFolder, prepared, speakers } from "../pipeline/support.ts";
import { readJsonLines, speechprep } from "../support/command.ts";
import { folderWith } from "../support/folders.ts";

test("decisions come back from each kind of sheet, and no cell is a formula", async () => {
  const { out } = await prepared(kaldiFolder([{ id: "007" }, { id: "b" }, { id: "c" }]));
  const corrections = join(out, "corrections.jsonl");
  const decisions = [
    { id: "007", text: '=1+1, "好"; \n\n<b>' },
    { id: "b", text: "'-x", verdict: "reject" },
  ];
  for (const kind of ["xlsx", "tsv", "csv"]) {
    const file = join(folderWith(), `sheet.${kind}`);
    writeFileSync(corrections, decisions.map((line) => `${JSON.stringify(line)}\n`).join(""));
    assert.equal((await exportDecisions({ out, file, rows: "all" })).rows, 3);
    await assert.rejects(exportDecisions({ out, file }), /exists/);
    if (kind === "csv") assert.match(readFileSync(file, "utf8"), /\n'007,,"'=1\+1/);
    rmSync(corrections);
    assert.deepEqual((await importDecisions({ out, file })).refused, []);
    assert.deepEqual(
      readJsonLines(corrections).map(({ formatVersion, source, ...rest }) => rest),
      decisions,
    );
    assert.equal((await importDecisions({ out, file })).unchanged, 2);
  }
  const edited =
    "My review\n\nID;Verdict;Source text\n007;;words of 007\nb;Clear;words of b\nc;reject;other\nz;accept;\n";
  const result = await importDecisions({ out, file: join(folderWith({ "a.csv": edited }), "a.csv") });
  assert.deepEqual([result.imported, result.keptDespiteBlank, result.refused.map(({ line }) => line)], [1, 1, [6, 7]]);
});

test("diff tells what was added, removed, relabelled and moved", async () => {
  const old = await prepared(kaldiFolder([{ id: "a" }, { id: "b" }, { id: "c" }, { id: "d" }]), { split: "none" });
  const rows = [
    { id: "a", text: "words for a" },
    { id: "b", text: "" },
    { id: "c", seed: 1 },
    { id: "d" },
    { id: "e" },
  ];
  const later = await prepared(kaldiFolder(rows), { split: "none" });
  const found = await diff({ old: old.out, new: later.out });
  assert.deepEqual(found.added.utterances, [{ id: "e", old: null, new: "train" }]);
  assert.deepEqual(found.removed.utterances, [{ id: "b", old: "train", new: "empty-text" }]);
  assert.deepEqual([found.relabelled.count, found.otherAudio.count, found.moved.count, found.unchanged], [1, 1, 0, 1]);
  assert.match(speechprep(["diff", old.out, later.out]).stdout, /a: words \[-of-\] \{\+for\+\} a/);
  const held = await prepared(later.out, { split: "test=1" });
  assert.equal((await diff({ old: later.out, new: held.out })).moved.utterances[0].new, "test");
});

test("the report has the same bytes on any number of threads, and stays under 3 MB", async () => {
  const source = kaldiFolder(speakers(4, 4));
  const { out, summary } = await prepared(source);
  const first = readFileSync(join(out, "report.html"), "utf8");
  rmSync(out, { recursive: true });
  await prepared(source, { out, jobs: 3 });
  assert.ok(readFileSync(join(out, "report.html"), "utf8") === first);
  assert.match(first, /chart\.js [\d.]+\s+The MIT License/);
  const notes = Array(2000).fill("<".repeat(2000));
  const sources = Array(30).fill({ path: "", kind: "", notes });
  const huge = reportHtml({ summary: { ...summary, sources }, histograms: [], rankings: [], speakers: {} });
  assert.ok(Buffer.byteLength(huge) < 3e6);
});

test("docs/codes.md is current; `npm run codes` writes it", () => {
  const page = join(folderWith(), "codes.md");
  execFileSync(process.execPath, ["--import", "tsx", "scripts/codes-page.ts", page]);
  assert.equal(readFileSync("docs/codes.md", "utf8"), readFileSync(page, "utf8"));
});
