import { styleText } from "node:util";
import type { SpeechprepError } from "../base/errors.ts";

export type Style = Extract<Parameters<typeof styleText>[0], string>;

export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text;
}

/** Users' text must not steer the terminal, so control characters are shown by number. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function printError({ message, hint }: Pick<SpeechprepError, "message" | "hint">): void {
  const lines = message.split("\n").map(printable).join("\n       ");
  process.stderr.write(`${styled("red", "error", process.stderr)}: ${lines}\n       ${printable(hint)}\n`);
}

/** Pads cells into columns. Those listed in `rightAligned` hold numbers. */
export function table(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    rightAligned.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => `  ${row.map(pad).join("   ")}`.trimEnd());
}
