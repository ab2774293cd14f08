import { Converter, Locale } from "opencc-js/t2cn";
import { KANA } from "../scripts.ts";
import type { Step } from "./step.ts";

// Taiwan's standard catches 著 for 着. Its phrase variant, `twp`, would swap in words that were not spoken.
const openCc = Converter({ from: "tw", to: "cn" });

/** Right in simplified text too, where the converter would spoil them: 土著 would become 土着. */
const SHARED = "著乾藉覆瞭徵吒阪";
/** Words such as 原著 and 卓著, which the converter does not know, and would give 着. */
const KEPT_ZHU = /著(?<=(?:[土卓原編專遺]|(?<![討議爭談辯評])論|(?<!翻)譯).)/;
/** The converter also reads 么 as Taiwan's 幺, and so would turn 什么 into 什幺. */
const neverConverted = new RegExp(`(么|${KEPT_ZHU.source})`);

function convert(text: string): string {
  return text
    .split(neverConverted)
    .map((part, index) => (index % 2 === 1 ? part : openCc(part)))
    .join("");
}

const keys = ([Locale.from.tw, Locale.to.cn].flat(2) as string[]).flatMap(
  (dictionary) => dictionary.match(/(?<=^|\|)[^ ]+/g) ?? [],
);
const pairs = keys
  .filter((key) => /^.$/u.test(key))
  .map((from) => [from, convert(from)] as const)
  .filter(([from, to]) => from !== to);
const certain = pairs.filter(([from]) => !SHARED.includes(from));
const TRADITIONAL = `[${certain.map(([from]) => from).join("")}]`;
const traditional = new RegExp(TRADITIONAL, "gu");

// The converter takes several passes through tries. Most characters need only these tables, by code unit.
const UNITS = 0x10000;
const alone = new Uint16Array(UNITS).map((_, code) => code);
/** 1 for a character that only traditional text has, and -1 for one that conversion makes. */
const evidence = new Int8Array(UNITS);
/** Stands in `alone` for what the tables leave out: characters beyond 16 bits, and compatibility ideographs. */
const UNTABLED = 0xd800;
alone.fill(UNTABLED, 0xd800, 0xfb00);
for (const [from, to] of pairs)
  if (from.length === 1) alone[from.charCodeAt(0)] = to.length > 1 ? UNTABLED : to.charCodeAt(0);
for (const [, to] of certain) if (to.length === 1) evidence[to.charCodeAt(0)] = -1;
for (const [from] of certain) if (from.length === 1) evidence[from.charCodeAt(0)] = 1;

function simpleAt(text: string, at: number): number {
  return alone[text.charCodeAt(at)] as number;
}

/** Neighbours in the converter's phrases, as a hashed set. A false match costs only time. */
const inPhrase = new Uint8Array(1 << 20);
const slot = (left: number, right: number): number => (left * 1021 + right) & (inPhrase.length - 1);
for (const key of keys) {
  for (let at = 1; at < key.length; at++) inPhrase[slot(simpleAt(key, at - 1), simpleAt(key, at))] = 1;
}

const REMEMBERED_PHRASES = 100_000;
const phrases = new Map<string, string>();

function convertPhrase(phrase: string): string {
  let converted = phrases.get(phrase);
  if (converted === undefined) {
    converted = convert(phrase);
    if (phrases.size < REMEMBERED_PHRASES) phrases.set(phrase, converted);
  }
  return converted;
}

/** Its code units become the arguments of one call. */
const LONGEST_BY_TABLE = 10_000;

/** The same result as `convert`. */
function convertByTable(text: string): string {
  if (text.length > LONGEST_BY_TABLE || KEPT_ZHU.test(text)) return convert(text);
  const codes: number[] = [];
  for (let start = 0, end = 1; start < text.length; start = end++) {
    while (end < text.length && inPhrase[slot(simpleAt(text, end - 1), simpleAt(text, end))]) end++;
    if (simpleAt(text, start) === UNTABLED || simpleAt(text, end - 1) === UNTABLED) return convert(text);
    if (end === start + 1) {
      codes.push(simpleAt(text, start));
      continue;
    }
    const phrase = convertPhrase(text.slice(start, end));
    for (let at = 0; at < phrase.length; at++) codes.push(phrase.charCodeAt(at));
  }
  return String.fromCharCode(...codes);
}

const kana = new RegExp(`[${KANA}]`);

export const simplified: Step = {
  name: "simplified",
  trigger: TRADITIONAL,
  apply(text, { language }) {
    if (text.search(traditional) < 0) return text;
    if (language ? language === "ja" || language === "ko" : kana.test(text)) return text;
    let balance = 0;
    for (let at = 0; at < text.length; at++) balance += evidence[text.charCodeAt(at)] as number;
    return balance < 0 ? text.replace(traditional, convertPhrase) : convertByTable(text);
  },
};
