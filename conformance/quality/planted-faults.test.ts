import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { parquetRows } from "../../test/pipeline/support.ts";
import { speechprep } from "../../test/support/command.ts";
import { folderWith } from "../../test/support/folders.ts";
import { python, sample } from "../support/peers.ts";

const CODES = {
  clipped: "clipping",
  band_limited: "narrow-band",
  noisy: "low-snr",
  cut: "cut-off",
  duplicate: "duplicate-audio",
};

test("95% of each kind of planted fault is found, and at most 2% of untouched utterances are flagged", async (t) => {
  const [source, out] = [folderWith(), folderWith()];
  const { utterances } = python("conformance/quality/plant_faults.py", [sample(), source, "reporting"]);
  const options = ["--to", "lhotse", "--rate", "keep", "--split", "none", "--out", out];
  const { status, stderr } = speechprep(["prepare", join(source, "list.txt"), ...options]);
  assert.equal(status, 0, stderr);

  const rows = await parquetRows(join(out, "corpus.parquet"));
  assert.ok(utterances > 150);
  assert.equal(rows.length, 6 * utterances);
  const flagged = (kind, code) =>
    rows.filter((row) => basename(dirname(row.source_audio)) === kind && row.findings?.includes(code)).length;
  const table = Object.entries(CODES).map(([kind, code]) => [code, flagged(kind, code), flagged("untouched", code)]);
  for (const [code, found, untouched] of table) {
    t.diagnostic(`${code}: ${found} of ${utterances} found, ${untouched} untouched flagged`);
  }
  assert.deepEqual(
    table.filter(([, found, untouched]) => found < 0.95 * utterances || untouched > 0.02 * utterances),
    [],
  );
});
