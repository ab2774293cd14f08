import { createWriteStream, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { identifier, parquetFile } from "../../corpus/sql.ts";
import { streamFile } from "../../storage/files.ts";
import { isRemote } from "../../storage/paths.ts";
import { damagedFile } from "../errors.ts";
import { withoutExtension } from "../file-names.ts";
import type { Source } from "../importer.ts";
import type { Reading } from "../reading.ts";
import { checkPlan, planColumns } from "../tables/columns.ts";
import { rowMaker } from "../tables/table-rows.ts";

const SAMPLED_ROWS = 50;
const DAMAGED = /magic bytes|too small to be a Parquet|TProtocolException|Footer length|corrupt|don't know what type/i;

interface ParquetColumn {
  readonly column_name: string;
  readonly column_type: string;
}

/** Runs `use` with a table expression for a Parquet file, and its columns. */
export async function withParquet(
  reading: Reading,
  path: string,
  use: (table: string, columns: ParquetColumn[]) => Promise<void>,
): Promise<void> {
  const local = isRemote(path) ? reading.catalogue.scratchPath("copy.parquet") : path;
  if (local !== path) await pipeline(streamFile(path), createWriteStream(local));
  const table = parquetFile(local);
  try {
    await use(table, await reading.catalogue.all<ParquetColumn>(`DESCRIBE FROM ${table}`));
  } catch (error) {
    if (!DAMAGED.test((error as Error).message)) throw error;
    throw damagedFile(path);
  } finally {
    if (local !== path) rmSync(local);
  }
}

/** The column with Hugging Face's Audio feature, or else with bare bytes. */
function embeddedColumn(columns: readonly ParquetColumn[], wanted: string | undefined): ParquetColumn | undefined {
  const holdsBytes = ({ column_type }: ParquetColumn): boolean => /^STRUCT\(.*\bbytes"? BLOB|^BLOB$/.test(column_type);
  const candidates = columns.filter(holdsBytes);
  if (wanted) return candidates.find(({ column_name }) => column_name === wanted);
  return candidates.find(({ column_name }) => /audio|wav|speech|flac|mp3/i.test(column_name)) ?? candidates[0];
}

async function readRows(source: Source, reading: Reading, table: string, all: ParquetColumn[]): Promise<void> {
  const { catalogue, settings } = reading;
  const embedded = embeddedColumn(all, settings.columns?.audio);
  // Bytes and lists of numbers are audio or features, which are far too large to keep as text.
  const columns = all.filter((column) => column === embedded || !/BLOB|(FLOAT|DOUBLE)\[/.test(column.column_type));
  const audio = identifier(embedded?.column_name ?? "");
  const pathInCell = /\bpath"? VARCHAR/.test(embedded?.column_type ?? "") ? `${audio}.path` : "NULL";
  const values = columns.map((column) => (column === embedded ? pathInCell : identifier(column.column_name)));
  const cells = values.map((value, index) => `coalesce(${value}::VARCHAR, '') AS "${index}"`).join(", ");
  const firstRows = await catalogue.all<object>(`SELECT ${cells} FROM ${table} LIMIT ${SAMPLED_ROWS}`);
  const sample = firstRows.map((row) => Object.values(row) as string[]);
  const given = embedded ? { ...settings.columns, audio: embedded.column_name } : settings.columns;
  const plan = planColumns(
    columns.map(({ column_name }) => column_name),
    sample,
    given,
  );
  checkPlan(plan, sample, source.path, given);

  // Asking each row whether it has bytes would read all the audio, unless the first shows that they are rare.
  const hasBytes = embedded ? `${audio}${embedded.column_type === "BLOB" ? "" : ".bytes"} IS NOT NULL` : "false";
  const [first] = await catalogue.all<{ inside: boolean }>(`SELECT ${hasBytes} AS inside FROM ${table} LIMIT 1`);
  const query = `SELECT ${cells}, ${first?.inside || hasBytes} AS inside FROM ${table}`;
  const makeRow = rowMaker(plan, source.path);
  let number = 0;
  for await (const batch of catalogue.batches<{ inside: boolean }>(query)) {
    for (const record of batch) {
      const row = makeRow(Object.values(record) as unknown[] as string[], ++number);
      if (embedded && record.inside) {
        row.name = row.audio ?? row.audioKey ?? `${withoutExtension(source.name)}-${number}`;
        row.audio = source.path;
        row.audioKey = undefined;
        row.access = { cell: { column: embedded.column_name, row: number - 1 } };
      }
      reading.add(row);
    }
  }
}

export function read(source: Source, reading: Reading): Promise<void> {
  return reading.tolerating({}, () =>
    withParquet(reading, source.path, (table, columns) => readRows(source, reading, table, columns)),
  );
}
