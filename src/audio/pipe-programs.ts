import type { Effect } from "./audio-types.ts";

/** What one program of a pipe does. An `input` of `-` is the stage before it. */
interface Stage {
  readonly input: string;
  readonly effects: readonly Effect[];
}

const DECIMAL = /^(\d+\.?\d*|\.\d+)$/;
const COUNT = /^[1-9]\d{0,2}$/;
const SOX_TYPES = /^\.?(wav|wavpcm|flac|sph|nist|mp3|ogg|vorbis|opus)$/;
const SOX_QUIET = /^(-q|-D|-R|-V\d?|--no-dither|--no-show-progress)$/;
const SOX_LONG_NAMES: ReadonlyMap<string, string> = new Map([
  ["--type", "-t"],
  ["--rate", "-r"],
  ["--bits", "-b"],
  ["--channels", "-c"],
  ["--encoding", "-e"],
  ["--vol", "-v"],
  ["--volume", "-v"],
]);

function isInput(word: string | undefined): word is string {
  return word !== undefined && (word === "-" || !/^(-|\||[a-z][a-z0-9+]+:)/i.test(word));
}

function decimal(word = ""): number {
  return DECIMAL.test(word) ? Number(word) : Number.NaN;
}

function rateEffect(word = ""): Effect | undefined {
  const sampleRate = /k$/i.test(word) ? decimal(word.slice(0, -1)) * 1000 : decimal(word);
  const usable = Number.isInteger(sampleRate) && sampleRate >= 1000 && sampleRate <= 768_000;
  return usable ? { kind: "rate", sampleRate } : undefined;
}

function channelEffect(word = ""): Effect | undefined {
  return COUNT.test(word) ? { kind: "channel", channel: Number(word) - 1 } : undefined;
}

function mixEffect(channels: string | undefined): Effect | undefined {
  return channels === "1" ? { kind: "mix" } : undefined;
}

function gainEffect(word: string | undefined): Effect | undefined {
  const factor = decimal(word);
  return factor <= 1000 ? { kind: "gain", factor } : undefined;
}

function stageOf(input: string | undefined, effects: readonly (Effect | undefined)[]): Stage | undefined {
  return isInput(input) && !effects.includes(undefined) ? { input, effects: effects as Effect[] } : undefined;
}

function parseFlac(words: readonly string[]): Stage | undefined {
  const letters = new Set<string>();
  const files: string[] = [];
  for (const word of words) {
    if (/^-[cdsf]+$/.test(word)) for (const letter of word) letters.add(letter);
    else if (word === "--decode") letters.add("d");
    else if (word === "--stdout") letters.add("c");
    else if (!["--silent", "--totally-silent", "--"].includes(word)) files.push(word);
  }
  return letters.has("c") && letters.has("d") && files.length === 1 ? stageOf(files[0], []) : undefined;
}

function parseSph2pipe(words: string[]): Stage | undefined {
  let channel: (Effect | undefined)[] = [];
  let trim: (Effect | undefined)[] = [];
  while (words.length > 1) {
    const flag = words.shift();
    if (flag === "-p") continue;
    const value = words.shift() as string;
    if (flag === "-c") channel = [channelEffect(value)];
    else if (flag === "-t") trim = [trimEffect(value.replace(":", " =").split(" "))];
    else if (flag !== "-f" || !["wav", "rif", "sph"].includes(value)) return undefined;
  }
  return stageOf(words[0], [...channel, ...trim]);
}

/** `seconds`, `minutes:seconds` or `hours:minutes:seconds`. */
function clockSeconds(word: string): number {
  return word.split(":").reduce((total, part) => total * 60 + decimal(part), 0);
}

function trimEffect([start = "", end, ...rest]: readonly string[]): Effect | undefined {
  const startSeconds = clockSeconds(start.replace(/^=/, ""));
  if (!Number.isFinite(startSeconds) || rest.length > 0) return undefined;
  if (end === undefined) return { kind: "trim", startSeconds };
  const endSeconds = end.startsWith("=") ? clockSeconds(end.slice(1)) : startSeconds + clockSeconds(end);
  return Number.isFinite(endSeconds) && endSeconds >= startSeconds
    ? { kind: "trim", startSeconds, endSeconds }
    : undefined;
}

function soxEffect(name: string, values: readonly string[]): Effect | undefined {
  if (name === "trim") return trimEffect(values);
  const [value, ...rest] = name === "rate" ? values.filter((word) => !/^-[hv]$/.test(word)) : values;
  if (rest.length > 0) return undefined;
  if (name === "remix") return value === "-" ? { kind: "mix" } : channelEffect(value);
  if (name === "channels") return mixEffect(value);
  if (name === "rate") return rateEffect(value);
  if (name === "vol") return gainEffect(value);
  const factor = decimal(value);
  return name === "speed" && factor >= 0.1 && factor <= 10 ? { kind: "speed", factor } : undefined;
}

/** Takes the options before the next file name off `words`. Undefined when one is not known. */
function takeSoxOptions(words: string[]): Map<string, string> | undefined {
  const options = new Map<string, string>();
  while (words[0]?.startsWith("-") && words[0] !== "-") {
    const word = words.shift() as string;
    if (SOX_QUIET.test(word)) continue;
    const [, flag = "", joined] = /^(--[a-z]+(?==|$)|-[trbcev])=?(.+)?$/.exec(word) ?? [];
    const name = flag.length === 2 ? flag : SOX_LONG_NAMES.get(flag);
    const value = joined ?? words.shift();
    if (name === undefined || value === undefined) return undefined;
    options.set(name, value);
  }
  return options;
}

function parseSox(words: string[]): Stage | undefined {
  const before = takeSoxOptions(words);
  const input = words.shift();
  const after = takeSoxOptions(words);
  if (!before || !after || words.shift() !== "-") return undefined;
  // Any other option before the input overrides its header, or describes raw samples.
  const readsHeader = [...before.keys()].every((name) => name === "-t" || name === "-v");
  if (!readsHeader || !SOX_TYPES.test(before.get("-t") ?? "wav")) return undefined;
  const lossless = /^\.?(wav|wavpcm|flac)$/.test(after.get("-t") ?? "") && /^(16|24|32)$/.test(after.get("-b") ?? "16");
  if (!lossless || !/^signed(-integer)?$/.test(after.get("-e") ?? "signed") || after.has("-v")) return undefined;

  const effects = before.has("-v") ? [gainEffect(before.get("-v"))] : [];
  while (words.length > 0) {
    const name = words.shift() as string;
    const next = words.findIndex((word) => /^[a-z]/.test(word));
    effects.push(soxEffect(name, words.splice(0, next < 0 ? words.length : next)));
  }
  if (after.has("-c")) effects.push(mixEffect(after.get("-c")));
  if (after.has("-r")) effects.push(rateEffect(after.get("-r")));
  return stageOf(input, effects);
}

function parseFfmpeg(words: string[]): Stage | undefined {
  if (!["-", "pipe:", "pipe:1"].includes(words.pop() ?? "")) return undefined;
  let input: string | undefined;
  const output = new Map<string, string>();
  while (words.length > 0) {
    const flag = words.shift() as string;
    if (["-nostdin", "-hide_banner", "-nostats", "-y", "-vn"].includes(flag)) continue;
    const value = words.shift();
    if (value === undefined) return undefined;
    if (flag === "-v" || flag === "-loglevel" || flag === "-threads") continue;
    if (input === undefined && flag === "-i") input = value;
    else if (input !== undefined && ["-f", "-acodec", "-c:a", "-ar", "-ac", "-ab"].includes(flag)) {
      output.set(flag === "-c:a" ? "-acodec" : flag, value);
    } else return undefined;
  }
  if (output.get("-f") !== "wav" || (output.get("-acodec") ?? "pcm_s16le") !== "pcm_s16le") return undefined;
  return stageOf(input, [
    ...(output.has("-ac") ? [mixEffect(output.get("-ac"))] : []),
    ...(output.has("-ar") ? [rateEffect(output.get("-ar"))] : []),
  ]);
}

const PROGRAMS: ReadonlyMap<string, (words: string[]) => Stage | undefined> = new Map([
  ["cat", (words: string[]) => (words.length === 1 ? stageOf(words[0], []) : undefined)],
  ["ffmpeg", parseFfmpeg],
  ["flac", parseFlac],
  ["sox", parseSox],
  ["sph2pipe", parseSph2pipe],
]);

/** Undefined unless every word is understood. */
export function parseStage([program = "", ...words]: readonly string[]): Stage | undefined {
  if (program.includes("=")) return undefined;
  return PROGRAMS.get(program.slice(program.lastIndexOf("/") + 1))?.(words);
}
