import assert from "node:assert/strict";
import { join } from "node:path";
import * as z from "zod";
import { Catalogue } from "../../src/corpus/catalogue.ts";
import { FINDING_COLUMNS, IMPORTED_COLUMNS } from "../../src/corpus/tables.ts";
import { importSources } from "../../src/import/import-sources.ts";
import { sourceOptions } from "../../src/options/source-options.ts";
import { folderWith } from "../support/folders.ts";

export type Row = Record<keyof typeof IMPORTED_COLUMNS, string & number>;
export type Options = z.input<z.ZodObject<typeof sourceOptions>> & { exclude?: string[] };

/** Imports sources, and checks what must hold of every import. */
export async function imported(
  sources: string | string[],
  { exclude = [], ...options }: Options = {},
  afterwards?: (catalogue: Catalogue) => Promise<unknown>,
) {
  const catalogue = await Catalogue.open(join(folderWith(), "scratch"), 1);
  try {
    await catalogue.createTable("findings", FINDING_COLUMNS);
    const settings = z.object(sourceOptions).parse(options);
    const summaries = await importSources(catalogue, [sources].flat(), settings, { exclude });
    await afterwards?.(catalogue);
    const rows = await catalogue.all<Row>("FROM imported ORDER BY seq");
    const kept = rows.filter((row) => !row.code);
    const rejected = rows.filter((row) => row.code);
    assert.deepEqual(Object.keys(rows[0]), Object.keys(IMPORTED_COLUMNS));
    assert.equal(new Set(rows.map((row) => row.seq)).size, rows.length);
    assert.equal(new Set(kept.map((row) => row.id)).size, kept.length);
    assert.ok(rows.every((row) => row.id && row.file && row.seq !== null && (row.code ? row.message : row.audio)));
    const findings = await catalogue.all<{ code: string; message: string }>("FROM findings ORDER BY seq");
    return { rows, kept, rejected, findings, kind: summaries[0].kind, notes: summaries.flatMap(({ notes }) => notes) };
  } finally {
    catalogue.close();
  }
}

/** The named columns of each row. */
export function pick(rows: Row[], ...columns: (keyof Row)[]) {
  return rows.map((row) => columns.map((column) => row[column]));
}

/** Importers never open audio, so empty files will do. */
export function audio(...names: string[]) {
  return Object.fromEntries(names.map((name) => [name, ""]));
}
