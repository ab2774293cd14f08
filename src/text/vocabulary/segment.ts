import TinyQueue from "tinyqueue";
import { escapePattern } from "../steps/step.ts";
import { ALGORITHM, PIECE_TYPE, type PieceModel, WORD_START } from "./sentencepiece-model.ts";

const REMEMBERED_WORDS = 500_000;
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

function wordSplitter(model: PieceModel): Splitter {
  const ofType = (type: number): PieceModel["pieces"] => model.pieces.filter((piece) => piece.type === type);
  const scores = new Map(ofType(PIECE_TYPE.normal).map(({ text, score }) => [text, score]));
  const split = model.algorithm === ALGORITHM.bpe ? byMerging(scores) : byLikelihood(scores);
  const hasBytes = ofType(PIECE_TYPE.byte).length > 0;
  const fixed = ofType(PIECE_TYPE.userDefined).map(({ text }) => text);
  fixed.sort((left, right) => right.length - left.length);
  const fixedPiece = new RegExp(`(${fixed.map(escapePattern).join("|") || "[]"})`);

  const withUnknowns = (part: string): string[] => {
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
  };
  return (word) => word.split(fixedPiece).flatMap((part, index) => (index % 2 === 1 ? [part] : withUnknowns(part)));
}

/** Segments as SentencePiece does. Takes a text with single spaces, and gives its pieces with spaces between. */
export function createSegmenter(model: PieceModel): (text: string) => string {
  const split = wordSplitter(model);
  const remembered = new Map<string, string>();
  const piecesOf = (word: string): string => {
    let pieces = remembered.get(word);
    if (pieces === undefined) {
      pieces = split(WORD_START + word).join(" ");
      if (remembered.size < REMEMBERED_WORDS) remembered.set(word, pieces);
    }
    return pieces;
  };
  return (given) => {
    let text = model.normalisation === "identity" ? given : given.normalize("NFKC");
    if (model.normalisation.endsWith("_cf")) text = text.toLowerCase();
    const words = text.split(" ").filter((word) => word !== "");
    return words.map((word, at) => (at > 0 || model.marksFirstWord ? piecesOf(word) : split(word).join(" "))).join(" ");
  };
}
