import { createWriteStream, existsSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { DataError, systemCode, UsageError } from "../base/errors.ts";
import { formatCount } from "../base/wording.ts";
import { DECISION_COLUMNS } from "./listing.ts";
import { type OutputOptions, type Session, withSession } from "./session.ts";
import { guarded, sheetKind } from "./sheet.ts";

/** A workbook is built in memory. */
const MAX_WORKBOOK_ROWS = 100_000;
const MAX_WORKBOOK_CELL = 32_767;

/** Each with its SQL and its width in a workbook. */
const COLUMNS = {
  id: ["id", 28],
  verdict: ["decided_verdict", 10],
  corrected_text: ["correction", 60],
  source_text: ["raw_text", 60],
  hypothesis: ["hypothesis", 30],
  problems: ["coalesce(code, array_to_string(findings, ' '))", 24],
  audio: ["source_audio", 40],
  span: ["round(source_start, 3) || ' s to ' || coalesce(round(source_end, 3) || ' s', 'the end')", 18],
} as const;

const DECIDED = "correction IS NOT NULL OR decided_verdict IS NOT NULL";
const ROWS = { decided: DECIDED, flagged: `${DECIDED} OR code IS NOT NULL OR len(findings) > 0`, all: "true" };

export interface ExportOptions extends OutputOptions {
  /** Its name ends in `.xlsx`, `.csv` or `.tsv`. */
  readonly file: string;
  /** `flagged` adds the rejected utterances and those with findings. By default, `decided`. */
  readonly rows?: keyof typeof ROWS | undefined;
  /** Replace the file if it exists. */
  readonly force?: boolean | undefined;
}

export interface ExportResult {
  readonly rows: number;
  /** Decisions that no longer fit their source, and so are not in the sheet. */
  readonly notApplied: number;
}

type Batches = AsyncIterable<string[][]>;

async function* cellsOf({ catalogue }: Session, chosen: string): Batches {
  yield [Object.keys(COLUMNS)];
  const cells = Object.values(COLUMNS).map(([value]) => `coalesce(${value}, '')`);
  for await (const rows of catalogue.batches<{ cells: string[] }>(
    `SELECT [${cells}] AS cells ${chosen} ORDER BY seq`,
  )) {
    yield rows.map((row) => row.cells);
  }
}

async function* delimited(batches: Batches, delimiter: string): AsyncGenerator<string> {
  const quoted = (cell: string): string => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  // Without the mark, Excel reads the file in the system's legacy encoding.
  yield "\ufeff";
  for await (const rows of batches) {
    yield rows.map((cells) => `${cells.map(guarded).map(quoted).join(delimiter)}\r\n`).join("");
  }
}

async function writeWorkbook(batches: Batches, file: string): Promise<void> {
  const rows: string[][] = [];
  for await (const batch of batches) rows.push(...batch);
  const long = rows.find((cells) => cells.some(({ length }) => length > MAX_WORKBOOK_CELL));
  if (long) throw new UsageError(`The text of ${long[0]} is too long for a workbook's cell.`, "Export to a .csv file.");
  // The text format also keeps what is typed into a cell later from becoming a number.
  const cells = rows.map((row, index) =>
    row.map((value) => ({ value, type: String, format: "@", ...(index === 0 && { fontWeight: "bold" as const }) })),
  );
  const { default: workbook } = await import("write-excel-file/node");
  const columns = Object.values(COLUMNS).map(([, width]) => ({ width }));
  await pipeline(
    [await workbook(cells, { sheet: "review", columns, stickyRowsCount: 1 }).toBuffer()],
    createWriteStream(file),
  );
}

/** Writes the decisions on an output to a spreadsheet, from which `importDecisions` reads them back. */
export async function exportDecisions({
  file,
  rows = "decided",
  force,
  ...options
}: ExportOptions): Promise<ExportResult> {
  const kind = sheetKind(file);
  if (!Object.hasOwn(ROWS, rows)) throw new UsageError(`--rows ${rows} is not known.`, "Give decided, flagged or all.");
  if (!force && existsSync(file)) {
    throw new UsageError(`${file} exists, and may hold someone's edits.`, "Choose another name, or give --force.");
  }
  return withSession(options, async (session) => {
    const chosen = `FROM stored LEFT JOIN (SELECT seq, correction, verdict AS decided_verdict
      FROM (SELECT seq, ${DECISION_COLUMNS} FROM matched m)) USING (seq) WHERE speed = 1 AND (${ROWS[rows]})`;
    const { count } = await session.catalogue.one<{ count: number }>(`SELECT count(*) AS count ${chosen}`);
    if (kind === "xlsx" && count > MAX_WORKBOOK_ROWS) {
      const limit = formatCount(MAX_WORKBOOK_ROWS);
      throw new UsageError(`${formatCount(count)} rows are over the ${limit} of a workbook.`, "Export to a .csv file.");
    }
    const batches = cellsOf(session, chosen);
    try {
      if (kind === "xlsx") await writeWorkbook(batches, file);
      else await pipeline(delimited(batches, kind === "csv" ? "," : "\t"), createWriteStream(file));
    } catch (error) {
      if (!systemCode(error)) throw error;
      throw new DataError(`${file} cannot be written: ${(error as Error).message}`, "Check its folder.");
    }
    return { rows: count, notApplied: (await session.tally()).notApplied };
  });
}
