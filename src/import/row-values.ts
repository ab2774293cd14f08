/** `m` or `f`. Anything else, such as Common Voice's `non-binary`, fits no trainer's gender file. */
export function genderOf(text: string | undefined): "m" | "f" | undefined {
  if (text === undefined || text === "m" || text === "f") return text;
  if (/^(m|male|male_masculine|man|男|男性)$/i.test(text.trim())) return "m";
  return /^(f|female|female_feminine|woman|女|女性)$/i.test(text.trim()) ? "f" : undefined;
}

/** Seconds from `1.5`, `1,5`, `01:02.5` or `0:01:02,500`. Undefined for an empty cell, NaN for anything else. */
export function secondsOf(text: string | undefined): number | undefined {
  const trimmed = text?.trim();
  if (!trimmed) return undefined;
  const match = /^(?:(?:(\d+):)?(\d+):)?(-?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?) ?s?$/i.exec(trimmed);
  if (!match) return Number.NaN;
  const [, hours = 0, minutes = 0, seconds = ""] = match;
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds.replace(",", "."));
}
