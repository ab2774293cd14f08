import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { DataError } from "../../base/errors.ts";
import type { SourceSettings } from "../../options/source-options.ts";
import { readBytes } from "../../storage/files.ts";
import type { Source } from "../importer.ts";
import type { Reading } from "../reading.ts";
import { isBareSplitWord, splitNamed } from "../split-names.ts";
import type { TableRow } from "../tables/delimited.ts";
import { type Listing, listingKind } from "../tables/listing-kind.ts";
import { TableReader } from "../tables/table-reader.ts";
import { findShape, type TableShape } from "../tables/table-shape.ts";

const MAX_UNPACKED_BYTES = 500_000_000;
const SAMPLED_ROWS = 100;
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const DAY_MILLISECONDS = 86_400_000;

interface Sheet {
  readonly name: string;
  readonly rows: readonly TableRow[];
  readonly shape: TableShape;
  readonly kind: Listing | undefined;
}

/** Recognising a workbook means reading it, which is too slow to do twice. */
const opened = new WeakMap<Source, Sheet[]>();

export function cellText(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? "");
  // A time such as 0:01:02.5 is stored as part of the calendar's first day.
  const sinceEpoch = value.getTime() - EXCEL_EPOCH;
  return sinceEpoch < DAY_MILLISECONDS ? String(sinceEpoch / 1000) : value.toISOString().replace("T00:00:00.000Z", "");
}

/** Excel stores 1.1 as 1.1000000000000001, while a long whole number must keep every digit. */
function numberText(stored: string): string {
  return /^\d+$/.test(stored) ? stored : String(Number(stored));
}

export async function parseWorkbook(path: string) {
  const bytes = await readBytes(path, MAX_UNPACKED_BYTES);
  let unpacked = 0;
  try {
    unzipSync(bytes, {
      filter({ originalSize }) {
        unpacked += originalSize;
        return false;
      },
    });
    if (unpacked <= MAX_UNPACKED_BYTES) return await readWorkbook(bytes, { trim: false, parseNumber: numberText });
  } catch (error) {
    throw new DataError(
      `${path} cannot be read as a workbook: ${(error as Error).message}`,
      "Save it again as XLSX or CSV, without a password.",
    );
  }
  throw new DataError(`${path} holds over 500 MB of cells.`, "Save it as CSV, which may be of any size.");
}

async function sheetsOf(source: Source, settings: SourceSettings): Promise<Sheet[]> {
  const sheets = opened.get(source) ?? [];
  if (opened.has(source)) return sheets;
  for (const { sheet, data } of await parseWorkbook(source.path)) {
    const rows = data.map((cells, index) => ({ cells: cells.map(cellText), line: index + 1 }));
    const shape = findShape(rows.slice(0, SAMPLED_ROWS), settings.columns);
    sheets.push({ name: sheet, rows, shape, kind: await listingKind(source, shape, settings) });
  }
  opened.set(source, sheets);
  return sheets;
}

function chosen(sheets: readonly Sheet[]): Sheet[] {
  const labelled = sheets.filter(({ kind }) => kind && kind !== "audio-table");
  return labelled.length > 0 ? labelled : sheets.filter(({ kind }) => kind);
}

export async function kindOf(source: Source, settings: SourceSettings): Promise<Listing | undefined> {
  return chosen(await sheetsOf(source, settings))[0]?.kind;
}

export async function read(source: Source, reading: Reading): Promise<void> {
  const all = (await sheetsOf(source, reading.settings)).filter(({ rows }) => rows.length > 0);
  opened.delete(source);
  const sheets = chosen(all).length > 0 ? chosen(all) : all.slice(0, 1);
  for (const sheet of all) {
    if (!sheets.includes(sheet)) {
      reading.note(`The sheet "${sheet.name}" of ${source.name} lists no utterances, and was left out.`);
      continue;
    }
    const split = isBareSplitWord(sheet.name) ? splitNamed(sheet.name) : undefined;
    const reader = new TableReader(reading, sheet.shape, source.path, (row) => {
      row.split ??= split;
      if (sheets.length > 1) row.extra = { sheet: sheet.name, ...row.extra };
    });
    for (const row of sheet.rows) reader.add(row);
    reader.finish();
  }
}
