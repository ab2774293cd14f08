import { extname } from "node:path";
import { UsageError } from "../base/errors.ts";

export type SheetKind = "xlsx" | "csv" | "tsv";

export function sheetKind(file: string): SheetKind {
  const kind = extname(file).slice(1).toLowerCase();
  if (kind === "xlsx" || kind === "csv" || kind === "tsv") return kind;
  throw new UsageError(`${file} is not named as a spreadsheet.`, "Use a name that ends in .xlsx, .csv or .tsv.");
}

/** What a spreadsheet would take for a formula, or would change as a number or date. */
const NOT_TEXT = /^'*(?:\s*[=+\-@]|[\t\r]|(?:[\d.,]+(?:e\d+)?|\d{1,4}(?:[-/:]\d{1,4}){1,2})$)/i;

/** CSV has no types, so an apostrophe keeps such a cell as text. */
export function guarded(cell: string): string {
  return NOT_TEXT.test(cell) ? `'${cell}` : cell;
}

export function unguarded(cell: string): string {
  return cell.startsWith("'") && NOT_TEXT.test(cell) ? cell.slice(1) : cell;
}
