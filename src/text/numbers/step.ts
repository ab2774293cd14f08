import { HAN, KANA } from "../scripts.ts";
import { COMMON_HAN } from "../steps/characters.ts";
import { firstFew, type Step } from "../steps/step.ts";
import { english } from "./english.ts";
import { mandarin } from "./mandarin.ts";
import { readNumbers } from "./rules.ts";

// 〇 is a Han character, and already a word.
const numerals = /(?:(?!〇)\p{N})+/gu;
const han = new RegExp(`[${HAN}]`, "u");
const japaneseOrKorean = new RegExp(`[${KANA}\uac00-\ud7a3]`);
/** Letters that are more than a unit after a number. */
const word = /(?<![\dA-Za-z°/])[A-Za-z]|(?![A-Za-z])\p{L}/u;
const foreignLetter = /(?![A-Za-zé])\p{L}/u;

function languageByScript(text: string): string | undefined {
  if (han.test(text)) return japaneseOrKorean.test(text) ? undefined : "zh";
  return foreignLetter.test(text) ? undefined : "en";
}

/** `likely` is the language of a text that has no words to tell by. */
export function numbers(likely: "en" | "zh"): Step {
  return {
    name: "numbers",
    trigger: `[^ -/:-~\u2010-\u2027\u3001\u3002${COMMON_HAN}！，：；？]`,
    apply(text, context) {
      if (text.search(numerals) < 0) return text;
      const isGuess = context.language === undefined && !word.test(text);
      const language = context.language ?? (isGuess ? likely : languageByScript(text));
      const reader = language === "en" ? english : language === "zh" ? mandarin : undefined;
      const doubts: string[] = [];
      const allCapitals = !/[a-z]/.test(text) && /[A-Z]{2}/.test(text);
      const written = reader ? readNumbers(text, reader, allCapitals, doubts) : text;
      if (doubts.length > 0) context.warn("ambiguous-number", `read ${firstFew(doubts, String)}`);
      else if (isGuess) context.warn("ambiguous-number", `read "${text}" as "${written}"; --language is not set`);
      const left = written.match(numerals);
      if (left) context.warn("unread-number", `${firstFew(left)} was not written as words`);
      return written;
    },
  };
}
