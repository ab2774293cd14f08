import { Rejection, UsageError } from "../../base/errors.ts";
import { codePointName } from "../../base/wording.ts";
import { UNSPACED } from "../scripts.ts";
import { tidySpaces } from "./characters.ts";
import { escapePattern, firstFew, type Step } from "./step.ts";

const WORD_PART = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`;
/** Anywhere but inside a word or a number: "don't" and "3.5" are each one. */
const EDGE =
  `(?:(?<!${WORD_PART})|(?!${WORD_PART}))(?!(?<=${WORD_PART})['’]${WORD_PART}|(?<=${WORD_PART}['’])${WORD_PART})` +
  "(?!(?<=\\d)[.,]\\d|(?<=\\d[.,])\\d)";
const endsInWord = new RegExp(`${WORD_PART}$`, "u");

/** Replaces whole words in one pass, the longest first. Symbols, and scripts without spaces, match anywhere. */
export function replaceWords(name: string, table: Readonly<Record<string, string>>): Step {
  const longestFirst = Object.keys(table).sort((left, right) => right.length - left.length);
  const isWord = (key: string): boolean => endsInWord.test(key) || endsInWord.test([...key][0] as string);
  const choices = (keys: string[]): string => keys.map(escapePattern).join("|") || "[^\\s\\S]";
  const pattern = new RegExp(
    `${EDGE}(?:${choices(longestFirst)})${EDGE}|${choices(longestFirst.filter((key) => !isWord(key)))}`,
    "gu",
  );
  const trigger = choices(longestFirst);
  const present = new RegExp(trigger);
  return {
    name,
    trigger,
    apply(text) {
      const replaced = present.test(text) ? text.replace(pattern, (key) => table[key] as string) : text;
      return replaced === text ? text : tidySpaces(replaced);
    },
  };
}

/** RE2 takes time in proportion to the text, whatever the pattern; JavaScript's own engine can take years. */
export async function replacePattern(source: string, replacement: string): Promise<Step> {
  const { RE2JS } = await import("re2js");
  try {
    const pattern = RE2JS.compile(source);
    return {
      name: "pattern",
      // The catalogue's RE2 knows fewer Unicode properties and spellings of a named group.
      trigger: /\\[pPQ]|\(\?[^:]/.test(source) ? "" : source,
      apply(text) {
        const replaced = pattern.matcher(text).replaceAll(replacement);
        return replaced === text ? text : tidySpaces(replaced);
      },
    };
  } catch (error) {
    throw new UsageError(
      `The text step's pattern ${source} cannot be used: ${(error as Error).message}`,
      "Write it in RE2 syntax, which has no look-ahead, look-behind or back-references.",
    );
  }
}

/** `allowed` lists characters and ranges such as `a-z`. The space is always allowed. */
export function alphabet(allowed: string): Step {
  const escaped = (character: string): string => character.replace(/[\\\][^-]/, "\\$&");
  const set = allowed.normalize("NFC").replace(/([^ ])-([^ ])|./gsu, (part: string, first?: string, last?: string) => {
    if (first === undefined || last === undefined) return escaped(part);
    if ((first.codePointAt(0) as number) <= (last.codePointAt(0) as number) && /[\p{L}\p{M}\p{N}]/u.test(first)) {
      return `${escaped(first)}-${escaped(last)}`;
    }
    return `${escaped(first)}\\-${escaped(last)}`;
  });
  const trigger = `[^ ${set}]`;
  const outside = new RegExp(trigger, "gu");
  return {
    name: "alphabet",
    trigger,
    apply(text) {
      const found = text.match(outside);
      if (!found) return text;
      const shown = firstFew(found, (character) => `"${character}" (${codePointName(character)})`);
      throw new Rejection("outside-alphabet", `the alphabet does not have ${shown}`);
    },
  };
}
