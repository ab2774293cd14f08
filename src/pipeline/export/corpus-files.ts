import { codes } from "../../codes/index.ts";
import type { Catalogue } from "../../corpus/catalogue.ts";
import { literal } from "../../corpus/sql.ts";
import { CORPUS_FILE, FORMAT_VERSION, REJECTED_CATALOGUE_FILE } from "../../report/summary.ts";
import type { Staging } from "../publish/staging.ts";

export async function writeRejections(catalogue: Catalogue, path: string): Promise<void> {
  const hints = Object.entries(codes).map(([code, { hint }]) => `(${literal(code)}, ${literal(hint)})`);
  await catalogue.writeLines(
    path,
    `SELECT json_object('id', id, 'code', code, 'message', message, 'file', file, 'line', line, 'hint', hint)::VARCHAR
    FROM utterances LEFT JOIN (VALUES ${hints}) hints(code, hint) USING (code) WHERE code IS NOT NULL ORDER BY seq`,
  );
}

function writeParquet(catalogue: Catalogue, path: string, query: string): Promise<number> {
  return catalogue.run(`COPY (${query}) TO ${literal(path)}
    (FORMAT parquet, USE_TMP_FILE false, KV_METADATA {speechprep_format: '${FORMAT_VERSION}'})`);
}

/** Writes the kept and the rejected rows of the view `corpus`. */
export async function writeCatalogues(catalogue: Catalogue, staging: Staging): Promise<void> {
  const remarks = "(SELECT seq, list_sort(list(code)) AS findings FROM findings GROUP BY seq)";
  await writeParquet(
    catalogue,
    staging.stage(CORPUS_FILE),
    `SELECT * EXCLUDE (seq, code, message) REPLACE (coalesce(findings, []) AS findings)
    FROM corpus LEFT JOIN ${remarks} USING (seq) WHERE code IS NULL ORDER BY seq`,
  );
  const rejected = "SELECT * EXCLUDE (seq) FROM corpus WHERE code IS NOT NULL ORDER BY seq";
  await writeParquet(catalogue, staging.stage(REJECTED_CATALOGUE_FILE), rejected);
}
