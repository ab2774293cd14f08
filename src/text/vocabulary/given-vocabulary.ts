import { systemCode, UsageError } from "../../base/errors.ts";
import { readBytes } from "../../storage/files.ts";
import { ALGORITHM, looksLikeModel, type PieceModel, parseModel } from "./sentencepiece-model.ts";

const LARGEST_FILE_BYTES = 64 << 20;
/** Trainers need a row of weights for every id up to the highest. */
const HIGHEST_ID = 5_000_000;
const FORMS =
  "Give a UTF-8 file with one token on each line (alone, or before its id or count), " +
  "a JSON array of tokens, a JSON object of tokens and ids, or a SentencePiece model.";

export interface GivenToken {
  readonly token: string;
  readonly id: number;
}

export interface GivenVocabulary {
  readonly tokens: readonly GivenToken[];
  readonly model?: { readonly parsed: PieceModel; readonly bytes: Uint8Array };
}

/** `place` is a line or an entry, for messages. */
type Entry = GivenToken & { readonly place: string };

function fromJson(text: string): Entry[] {
  const parsed: object = JSON.parse(text);
  const pairs = Array.isArray(parsed) ? parsed.map((token, id) => [token, id]) : Object.entries(parsed);
  return pairs.map(([token, id], index) => {
    const place = `entry ${index + 1}`;
    if (typeof token !== "string" || !isId(id)) throw new Error(`${place} is not a token with an id`);
    return { token, id, place };
  });
}

function isId(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

/** Ids follow a space or leave few gaps. Counts and scores fall down a list, or follow a tab. */
function areIds(numbers: readonly number[], tabbed: boolean): boolean {
  if (!numbers.every(isId)) return false;
  const falls = numbers.every((number, at) => number <= (numbers[at - 1] ?? number));
  const rises = numbers.every((number, at) => number > (numbers[at - 1] ?? -1));
  const isDense = new Set(numbers).size === numbers.length && numbers.every((number) => number <= numbers.length);
  return falls ? isDense && numbers.includes(0) : isDense || rises || !tabbed;
}

const NUMBERED = /^(?: *(\S+?)|(\s))(?:[\t ]+|[,;])(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)$/;
const LONGEST_LINE = 1000;

function fromLines(text: string): Entry[] {
  const lines = text.split(/\r\n?|\n/).map((line, index) => {
    const place = `line ${index + 1}`;
    if (line.length > LONGEST_LINE) throw new Error(`${place} has more than ${LONGEST_LINE} characters`);
    return { line, index, place, numbered: NUMBERED.exec(line.trimEnd()) };
  });
  const written = lines.filter(({ line }) => line.trim() !== "");
  const hasNumbers = written.filter(({ numbered }) => numbered).length * 2 > written.length;
  // A lone space is a token in some lists.
  const filled = hasNumbers ? written : lines.filter(({ line }) => line.trim() !== "" || /^[^\t]$/.test(line));
  const tokens = filled.map(({ line, place, numbered }) => {
    const token = hasNumbers ? (numbered?.[1] ?? numbered?.[2]) : line.trim() || line;
    if (token !== undefined && !/\S\s/.test(token)) return token;
    throw new Error(`${place} is not ${hasNumbers ? "a token and a number, as the others are" : "a single token"}`);
  });
  const numbers = filled.map(({ numbered }) => Number(numbered?.[3]));
  const hasIds = hasNumbers && areIds(numbers, text.includes("\t"));
  return filled.map(({ index, place }, at) => {
    if (!hasIds && index !== at) throw new Error(`line ${at + 1} is empty, which leaves the later ids in doubt`);
    return { token: tokens[at] as string, id: hasIds ? (numbers[at] as number) : at, place };
  });
}

function distinct(entries: readonly Entry[]): GivenToken[] {
  if (entries.length === 0) throw new Error("it lists no tokens");
  const seen = new Map<string | number, string>();
  for (const { token, id, place } of entries) {
    if (id > HIGHEST_ID) throw new Error(`${place} has the id ${id}, above the limit of ${HIGHEST_ID}`);
    for (const key of [token, id]) {
      const what = key === id ? `id ${id}` : `token ${JSON.stringify(token)}`;
      if (seen.has(key)) throw new Error(`${place} repeats the ${what} of ${seen.get(key)}`);
      seen.set(key, place);
    }
  }
  return entries.map(({ token, id }) => ({ token, id })).sort((left, right) => left.id - right.id);
}

function parse(bytes: Buffer): GivenVocabulary {
  if (bytes.length > LARGEST_FILE_BYTES) throw new Error(`it is larger than ${LARGEST_FILE_BYTES >> 20} MB`);
  if (looksLikeModel(bytes)) {
    const parsed = parseModel(bytes);
    if (parsed.algorithm > ALGORITHM.bpe || !parsed.splitsAtSpaces) {
      throw new Error("only unigram and BPE models whose pieces stay inside words are read");
    }
    const entries = parsed.pieces.map(({ text }, id) => ({ token: text, id, place: `piece ${id}` }));
    return { tokens: distinct(entries), model: { parsed, bytes } };
  }
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return { tokens: distinct(/^\s*[[{]\s*["\]}]\s*\S/.test(text) ? fromJson(text) : fromLines(text)) };
}

/** Reads the file that `--vocab` names. */
export async function readGivenVocabulary(path: string): Promise<GivenVocabulary> {
  try {
    return parse(await readBytes(path, LARGEST_FILE_BYTES + 1));
  } catch (error) {
    const cause = systemCode(error) === "ENOENT" ? "there is no such file" : (error as Error).message;
    throw new UsageError(`--vocab ${path} cannot be used: ${cause}`, FORMS);
  }
}
