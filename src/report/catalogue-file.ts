import type { Catalogue } from "../corpus/catalogue.ts";
import { exactPattern, literal } from "../corpus/sql.ts";
import { MEASURE_NAMES, type MeasureName } from "./measure-list.ts";

/** A table expression for one of an output's Parquet files. It also has `file_row_number`, when that is asked for. */
export function catalogueFile(path: string): string {
  return `read_parquet(${literal(exactPattern(path))}, hive_partitioning = false)`;
}

/** The measures that a table has a column for. */
export async function measuresIn(catalogue: Catalogue, table: string): Promise<MeasureName[]> {
  const columns = await catalogue.all<{ column_name: string; column_type: string }>(`DESCRIBE FROM ${table}`);
  const numeric = columns.filter(({ column_type }) => column_type === "DOUBLE").map(({ column_name }) => column_name);
  return MEASURE_NAMES.filter((name) => numeric.includes(name));
}
