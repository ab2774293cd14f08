import { PbfReader, PbfWriter } from "pbf";
import { characterMapper } from "./character-map.ts";

/** Stands for the space before a word. */
export const WORD_START = "▁";

// The numbers are those of SentencePiece's ModelProto message.
export const PIECE_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 } as const;
export const ALGORITHM = { unigram: 1, bpe: 2 } as const;
const MODEL = { pieces: 1, trainer: 2, normaliser: 3 } as const;
const PIECE = { text: 1, score: 2, type: 3 } as const;
const TRAINER = {
  algorithm: 3,
  size: 4,
  splitsAtSpaces: 22,
  spaceAsSuffix: 24,
  unknownId: 40,
  startId: 41,
  endId: 42,
  endPiece: 47,
} as const;
const NORMALISER = { name: 1, characterMap: 2, dummyPrefix: 3 } as const;

export interface Piece {
  readonly text: string;
  readonly score: number;
  readonly type: number;
}

export interface PieceModel {
  /** In order of id. */
  readonly pieces: readonly Piece[];
  readonly algorithm: number;
  /** The model's own rules, such as NFKC. Ours has none. */
  readonly normalise?: (text: string) => string;
  /** Whether the first word gets a `▁` like the others. */
  readonly marksFirstWord: boolean;
  /** Whether a space is only ever the start of a piece. */
  readonly splitsAtSpaces: boolean;
}

/** The ids that PaddlePaddle-DeepSpeech needs. Other trainers number the pieces by their own list. */
const RESERVED: readonly Piece[] = [
  { text: "<blank>", score: 0, type: PIECE_TYPE.control },
  { text: "<unk>", score: 0, type: PIECE_TYPE.unknown },
  { text: "<eos>", score: 0, type: PIECE_TYPE.control },
];

/** `learned` is in order of merging, with single characters last. */
export function bpeModel(learned: readonly string[]): PieceModel {
  return {
    pieces: [...RESERVED, ...learned.map((text, rank) => ({ text, score: 0 - rank, type: PIECE_TYPE.normal }))],
    algorithm: ALGORITHM.bpe,
    marksFirstWord: true,
    splitsAtSpaces: true,
  };
}

/** The file form of a `bpeModel`. */
export function modelBytes({ pieces, algorithm }: PieceModel): Uint8Array {
  const writer = new PbfWriter();
  const message = (field: number, write: () => void): void => writer.writeMessage(field, write, undefined);
  for (const { text, score, type } of pieces) {
    message(MODEL.pieces, () => {
      writer.writeStringField(PIECE.text, text);
      writer.writeFloatField(PIECE.score, score);
      writer.writeVarintField(PIECE.type, type);
    });
  }
  message(MODEL.trainer, () => {
    writer.writeVarintField(TRAINER.algorithm, algorithm);
    writer.writeVarintField(TRAINER.size, pieces.length);
    writer.writeVarintField(TRAINER.unknownId, 1);
    writer.writeVarintField(TRAINER.startId, -1);
    writer.writeVarintField(TRAINER.endId, 2);
    writer.writeStringField(TRAINER.endPiece, "<eos>");
  });
  message(MODEL.normaliser, () => writer.writeStringField(NORMALISER.name, "identity"));
  return writer.finish();
}

/** A model opens with its first piece: that piece's text, then its score. */
export function looksLikeModel(bytes: Uint8Array): boolean {
  return bytes[0] === 0x0a && bytes[2] === 0x0a && bytes[4 + (bytes[3] ?? 0)] === 0x15;
}

/** Throws on damaged bytes. */
export function parseModel(bytes: Uint8Array): PieceModel {
  const reader = new PbfReader(bytes);
  const message = (read: (field: number) => void): void => reader.readMessage(read, undefined);
  const pieces: Piece[] = [];
  let algorithm: number = ALGORITHM.unigram;
  let isWhole = false;
  let characterMap: Uint8Array = new Uint8Array();
  let marksFirstWord = true;
  let splitsAtSpaces = true;
  reader.readFields((part) => {
    if (part === MODEL.pieces) {
      const piece = { text: "", score: 0, type: PIECE_TYPE.normal as number };
      message((field) => {
        if (field === PIECE.text) piece.text = reader.readString();
        else if (field === PIECE.score) piece.score = reader.readFloat();
        else if (field === PIECE.type) piece.type = reader.readVarint();
      });
      pieces.push(piece);
    } else if (part === MODEL.trainer) {
      message((field) => {
        if (field === TRAINER.algorithm) algorithm = reader.readVarint();
        else if (field === TRAINER.splitsAtSpaces && !reader.readBoolean()) splitsAtSpaces = false;
        else if (field === TRAINER.spaceAsSuffix && reader.readBoolean()) splitsAtSpaces = false;
      });
    } else if (part === MODEL.normaliser) {
      isWhole = true;
      message((field) => {
        if (field === NORMALISER.characterMap) characterMap = reader.readBytes();
        else if (field === NORMALISER.dummyPrefix) marksFirstWord = reader.readBoolean();
      });
    }
  }, undefined);
  if (!isWhole || reader.pos !== bytes.length) throw new Error("it is cut short");
  const normalise = characterMap.length > 0 ? characterMapper(characterMap) : undefined;
  return { pieces, algorithm, normalise, marksFirstWord, splitsAtSpaces };
}
