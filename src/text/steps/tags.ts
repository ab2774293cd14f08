import { tidySpaces } from "./characters.ts";
import { firstFew, type Step } from "./step.ts";

const NOISES = new Set(
  `applause background beep blank_audio breath breathing click comma cough coughing coughs crosstalk exclamationpoint
  fil inaudible laugh laughing laughs laughter lipsmack music no_speech noise non nps nsn other overlap pause period
  questionmark sigh sighs sil silence smack sneeze sniff spk spn spoken_noise static unintelligible unk vocalized_noise
  噪音 噪声 噪聲 杂音 雜音 笑 笑声 笑聲 咳嗽 音乐 音樂 掌声 掌聲 静音 靜音 呼吸 听不清 聽不清`.split(/\s+/),
);
/** These stand for speech that nobody wrote down. */
const UNWRITTEN = /^(crosstalk|inaudible|overlap|unintelligible|unk|[听聽]不清)$/;
/** Round brackets also hold spoken asides, so only the words that can hardly be one count as tags there. */
const STAGE_DIRECTIONS = /^(applause|coughs|crosstalk|inaudible|laughs|laughter|sighs|笑|[笑掌][声聲])$/;
const bracketed = /[<[{(（【]([^<>[\]{}()（）【】]{1,30})[>\]})）】]/g;

/** Removes known noise tags. Other words in brackets may have been spoken, so they stay. */
export const tags: Step = {
  name: "tags",
  trigger: "[<\\[{(（【]",
  apply(text, { warn }) {
    const unknown: string[] = [];
    const untagged = text.replace(bracketed, (tag: string, inside: string) => {
      const word = inside.trim().toLowerCase().replace(/[ -]/g, "_");
      const isRound = tag[0] === "(" || tag[0] === "（";
      if (isRound ? !STAGE_DIRECTIONS.test(word) : !NOISES.has(word)) {
        if (!isRound) unknown.push(tag);
        return tag;
      }
      if (UNWRITTEN.test(word)) warn("unwritten-speech", `"${tag}" was removed, and no word stands for that speech`);
      return " ";
    });
    if (unknown.length > 0) warn("unknown-tag", `${firstFew(unknown)} was kept as speech`);
    return untagged === text ? text : tidySpaces(untagged);
  },
};
