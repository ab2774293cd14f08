const LANGUAGE_NAMES = new Map(
  Object.entries({
    en: ["eng", "english", "英语", "英文"],
    zh: ["zho", "chi", "cmn", "cn", "chinese", "mandarin", "中文", "汉语", "普通话"],
    ja: ["jpn", "jp", "japanese"],
    tr: ["tur", "turkish"],
  }).flatMap(([code, names]) => names.map((name) => [name, code] as const)),
);

/** `zh` for `zh-CN`, `cmn` or `Mandarin`. */
export function primaryLanguage(code: string | undefined): string | undefined {
  const first = code?.toLowerCase().match(/\p{L}+/u)?.[0];
  return first && (LANGUAGE_NAMES.get(first) ?? first);
}
