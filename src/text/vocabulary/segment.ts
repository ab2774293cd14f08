import TinyQueue from "tinyqueue";
import { escapePattern } from "../steps/step.ts";
import { ALGORITHM, PIECE_TYPE, type PieceModel, WORD_START } from "./sentencepiece-model.ts";

const REMEMBERED_WORDS = 500_000;
/** Longer ones are sentences of a script without spaces, and seldom come again. */
const LONGEST_REMEMBERED = 32;
const SPACE = 0x20;
/** SentencePiece scores an unknown character this far below the rarest piece. */
const UNKNOWN_PENALTY = 10;

type Scores = ReadonlyMap<string, number>;
type Splitter = (word: string) => string[];

/** Joins the neighbours that make the best piece, the leftmost first, until none make one. */
function byMerging(scores: Scores): Splitter {
  return (word) => {
    const symbols = [...word];
    const next = symbols.map((_, at) => at + 1);
    const previous = symbols.map((_, at) => at - 1);
    const queue = new TinyQueue<{ at: number; piece: string; score: number }>(
      [],
      (first, second) => second.score - first.score || first.at - second.at,
    );
    const joinedAt = (at: number): string => {
      const following = symbols[at] && symbols[next[at] as number];
      return following ? symbols[at] + following : "";
    };
    const offer = (at: number): void => {
      const piece = joinedAt(at);
      const score = scores.get(piece);
      if (score !== undefined) queue.push({ at, piece, score });
    };
    for (let at = 0; at < symbols.length; at++) offer(at);
    for (let best = queue.pop(); best; best = queue.pop()) {
      const { at, piece } = best;
      if (joinedAt(at) !== piece) continue;
      const taken = next[at] as number;
      symbols[at] = piece;
      symbols[taken] = "";
      next[at] = next[taken] as number;
      previous[next[at] as number] = at;
      offer(previous[at] as number);
      offer(at);
    }
    return symbols.filter((symbol) => symbol !== "");
  };
}

/** The pieces with the highest total score. */
function byLikelihood(scores: Scores): Splitter {
  const longest = [...scores.keys()].reduce((most, piece) => Math.max(most, piece.length), 1);
  const unknown = [...scores.values()].reduce((least, score) => Math.min(least, score), 0) - UNKNOWN_PENALTY;
  return (word) => {
    const characters = [...word];
    const best = [{ total: 0, start: 0, piece: "" }];
    for (let start = 0; start < characters.length; start++) {
      let piece = "";
      for (let end = start + 1; end <= characters.length && end - start <= longest; end++) {
        piece += characters[end - 1];
        const score = scores.get(piece) ?? (end === start + 1 ? unknown : undefined);
        if (score === undefined) continue;
        const total = (best[start]?.total as number) + score;
        if (total > (best[end]?.total ?? Number.NEGATIVE_INFINITY)) best[end] = { total, start, piece };
      }
    }
    const pieces: string[] = [];
    for (let step = best[characters.length]; step?.piece; step = best[step.start]) pieces.push(step.piece);
    return pieces.reverse();
  };
}

function bytePieces(character: string): string[] {
  return [...Buffer.from(character)].map((byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
}

function ofType(model: PieceModel, type: number): PieceModel["pieces"] {
  return model.pieces.filter((piece) => piece.type === type);
}

/** Passes the parts between a model's user-defined pieces through `change`. Those pieces are never altered or cut. */
function aroundFixed(model: PieceModel, change: Splitter): Splitter {
  const fixed = ofType(model, PIECE_TYPE.userDefined).map(({ text }) => text);
  if (fixed.length === 0) return change;
  fixed.sort((left, right) => right.length - left.length);
  const fixedPiece = new RegExp(`(${fixed.map(escapePattern).join("|")})`);
  return (text) => text.split(fixedPiece).flatMap((part, index) => (index % 2 === 1 ? [part] : change(part)));
}

function wordSplitter(model: PieceModel): Splitter {
  const scores = new Map(ofType(model, PIECE_TYPE.normal).map(({ text, score }) => [text, score]));
  const split = model.algorithm === ALGORITHM.bpe ? byMerging(scores) : byLikelihood(scores);
  const hasBytes = ofType(model, PIECE_TYPE.byte).length > 0;

  return aroundFixed(model, (part) => {
    const pieces: string[] = [];
    let afterUnknown = false;
    for (const piece of split(part)) {
      const known = scores.has(piece);
      if (!known && hasBytes) pieces.push(...bytePieces(piece));
      // SentencePiece gives a run of unknown characters as one piece.
      else pieces.push(!known && afterUnknown ? pieces.pop() + piece : piece);
      afterUnknown = !known;
    }
    return pieces;
  });
}

/** By code unit: the piece, after a space, of each character that is a piece and part of no other. */
function loneCharacters(model: PieceModel): (string | undefined)[] {
  const lone = new Array<string | undefined>(0x10000).fill(undefined);
  for (const { text } of ofType(model, PIECE_TYPE.normal)) if (text.length === 1) lone[text.charCodeAt(0)] = ` ${text}`;
  for (const { text } of model.pieces) {
    if (text.length > 1) for (let at = 0; at < text.length; at++) lone[text.charCodeAt(at)] = undefined;
  }
  return lone;
}

function normaliser(model: PieceModel): (text: string) => string {
  const { normalise } = model;
  if (!normalise) return (text) => text;
  const parts = aroundFixed(model, (part) => [normalise(part)]);
  return (given) => {
    const text = parts(given).join("");
    return text === given ? given : text.replace(/ +/g, " ").replace(/^ | $/g, "");
  };
}

/** Segments as SentencePiece does. Takes a text with single spaces, and gives its pieces with spaces between. */
export function createSegmenter(model: PieceModel): (text: string) => string {
  const [normalised, split, lone] = [normaliser(model), wordSplitter(model), loneCharacters(model)];
  const remembered = [new Map<string, string>(), new Map<string, string>()] as const;
  const piecesOf = (stretch: string, startsWord: boolean): string => {
    const known = remembered[startsWord ? 1 : 0];
    let pieces = known.get(stretch);
    if (pieces === undefined) {
      pieces = ["", ...split(startsWord ? WORD_START + stretch : stretch)].join(" ");
      if (stretch.length <= LONGEST_REMEMBERED && known.size < REMEMBERED_WORDS) known.set(stretch, pieces);
    }
    return pieces;
  };
  return (given) => {
    const text = normalised(given);
    if (text === "") return "";
    // No piece crosses a space or a lone character, so the stretches between them are cut one by one.
    let pieces = "";
    let start = 0;
    let startsWord = model.marksFirstWord;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : SPACE;
      const single = lone[code];
      if (code !== SPACE && single === undefined) continue;
      if (at > start || startsWord) pieces += piecesOf(text.slice(start, at), startsWord);
      startsWord = code === SPACE;
      if (!startsWord) pieces += single;
      start = at + 1;
    }
    return pieces.slice(1);
  };
}
