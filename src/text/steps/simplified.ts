import { Converter, Locale } from "opencc-js/t2cn";
import { KANA } from "../scripts.ts";
import type { Step } from "./step.ts";

// Taiwan's standard catches 著 for 着. Its phrase variant, `twp`, would swap in words that were not spoken.
const convert = Converter({ from: "tw", to: "cn" });

/** Right in simplified text too, where the converter would spoil them: 显著 would become 显着. */
const SHARED = "著乾藉覆瞭徵吒阪";
/** The converter reads this as Taiwan's 幺, and so would turn 什么 into 什幺. */
const NEVER_CONVERTED = "么";

const dictionaries = [Locale.from.tw, Locale.to.cn].flat(2) as string[];
const pairs = dictionaries
  .flatMap((dictionary) => dictionary.match(/(?<=^|\|). .(?=$|\|)/gu) ?? [])
  .map((entry) => entry.split(" ") as [string, string])
  .filter(([from]) => !`${SHARED}${NEVER_CONVERTED}`.includes(from))
  .map(([from]) => [from, convert(from)] as const)
  .filter(([from, to]) => from !== to);
const TRADITIONAL = pairs.map(([from]) => from).join("");

const candidate = new RegExp(`[${TRADITIONAL}${SHARED}]`, "u");
const traditional = new RegExp(`[${TRADITIONAL}]`, "gu");
const simplifiedOnly = new RegExp(`[${pairs.map(([, to]) => to).join("")}]`, "gu");
const kana = new RegExp(`[${KANA}]`);

export const simplified: Step = {
  name: "simplified",
  trigger: candidate.source,
  apply(text, { language }) {
    if (!candidate.test(text) || (language ? language === "ja" || language === "ko" : kana.test(text))) return text;
    const mostlySimplified = (text.match(simplifiedOnly)?.length ?? 0) > (text.match(traditional)?.length ?? 0);
    if (mostlySimplified) return text.replace(traditional, convert);
    return text.split(NEVER_CONVERTED).map(convert).join(NEVER_CONVERTED);
  },
};
