import { literal } from "../../corpus/sql.ts";
import { ALPHANUMERIC, HAN, HAN_TEXT } from "../scripts.ts";
import { SPACES, UNTIDY } from "../steps/characters.ts";

// Each function takes an SQL expression and gives one. A cheap test goes first, because replacing is slow.

export function matches(text: string, pattern: string): string {
  return `regexp_matches(${text}, ${literal(pattern)})`;
}

function replaced(text: string, pattern: string, replacement: string): string {
  return `regexp_replace(${text}, ${literal(pattern)}, ${literal(replacement)}, 'g')`;
}

/** Every run of white space as one space, and none at the ends. */
export function withPlainSpaces(text: string): string {
  return `CASE WHEN ${matches(text, UNTIDY)} THEN trim(${replaced(text, `[${SPACES}]+`, " ")}, ' ') ELSE ${text} END`;
}

/** `打开 设置 hello world` becomes `打开设置 hello world`. */
export function withoutHanSpaces(text: string): string {
  const gap = `([${HAN_TEXT}]) +([${HAN_TEXT}])`;
  // RE2 has no look-ahead, so one pass takes every other gap.
  return `CASE WHEN NOT ${matches(text, gap)} THEN ${text}
    WHEN ${matches(text, `^[${HAN_TEXT}][${HAN_TEXT} ]*[${HAN_TEXT}]$`)} THEN replace(${text}, ' ', '')
    ELSE ${replaced(replaced(text, gap, "\\1\\2"), gap, "\\1\\2")} END`;
}

/** `打开hello world设置` becomes `打开 hello world 设置`. */
export function withScriptSpaces(text: string): string {
  const leaving = `([${HAN}])([${ALPHANUMERIC}])`;
  const entering = `([${ALPHANUMERIC}%])([${HAN}])`;
  return `CASE WHEN ${matches(text, `${leaving}|${entering}`)}
    THEN ${replaced(replaced(text, leaving, "\\1 \\2"), entering, "\\1 \\2")} ELSE ${text} END`;
}
