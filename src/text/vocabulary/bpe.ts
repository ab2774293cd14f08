import { UsageError } from "../../base/errors.ts";
import type { Catalogue } from "../../corpus/catalogue.ts";
import { literal } from "../../corpus/sql.ts";
import { HAN, HAN_TEXT } from "../scripts.ts";
import { createSegmenter } from "./segment.ts";
import { bpeModel, type PieceModel, WORD_START } from "./sentencepiece-model.ts";
import { BpeTrainer, type WordCount } from "./train-bpe.ts";

/** Han characters come on top of this. */
const DEFAULT_PIECES = 5000;
/** Rarer words hardly move the counts of pairs, and would take memory without end. */
const TRAINING_WORDS = 500_000;
// A piece is made of letters or of digits. Han characters and symbols stay single, so no piece can spell `<unk>`.
const STRETCH = `${WORD_START}?(?:(?:[^\\PL${HAN}]|[\\pM'’\u200c\u200d])+|[^\\PN${HAN}]+)`;
/** Every merge walks through each word that it touches, so a longer word counts by its start alone. */
const LONGEST_WORD = 200;
const han = new RegExp(`[${HAN_TEXT}]`, "u");

/** Learns from the pooled rows of the table `texts`. */
export async function trainModel(
  catalogue: Catalogue,
  texts: string,
  limits: { readonly size: number | undefined; readonly minCount: number },
): Promise<PieceModel> {
  const words = `${texts}_words`;
  await catalogue.run(`CREATE TABLE ${words} AS SELECT '${WORD_START}' || word AS word, count(*) AS count
    FROM (SELECT unnest(string_split(text, ' ')) AS word FROM ${texts} WHERE pooled AND text <> '') GROUP BY word`);
  const seen = await catalogue.all<{ symbol: string }>(`SELECT symbol
    FROM (SELECT unnest(string_split(word, '')) AS symbol, count FROM ${words})
    WHERE symbol NOT IN ('${WORD_START}', chr(0)) GROUP BY symbol HAVING sum(count) >= ${limits.minCount}
    ORDER BY sum(count) DESC, symbol`);
  const characters = [WORD_START, ...seen.map(({ symbol }) => symbol)];
  const size = limits.size ?? DEFAULT_PIECES + characters.filter((character) => han.test(character)).length;
  if (size < 2) throw new UsageError("BPE needs room for more than one piece.", "Raise --vocab-size.");
  characters.splice(size);

  const trainer = new BpeTrainer(characters);
  const stretches = `SELECT left(stretch, ${LONGEST_WORD}) AS word, sum(count)::BIGINT AS count
    FROM (SELECT unnest(regexp_extract_all(word, ${literal(STRETCH)})) AS stretch, count FROM ${words})
    GROUP BY ALL ORDER BY count DESC, word LIMIT ${TRAINING_WORDS}`;
  for await (const batch of catalogue.batches<WordCount>(stretches)) for (const word of batch) trainer.add(word);
  await catalogue.run(`DROP TABLE ${words}`);
  return bpeModel([...trainer.learn(size - characters.length, Math.max(2, limits.minCount)), ...characters]);
}

/** Makes the table `pieces(seq, pieces)`: each row of `texts` as pieces with spaces between. */
export async function segmentAll(
  catalogue: Catalogue,
  texts: string,
  model: PieceModel,
  pieces: string,
): Promise<void> {
  const columns = { seq: "BIGINT", pieces: "VARCHAR" };
  await catalogue.createTable(pieces, columns);
  const writer = catalogue.writer(pieces, columns);
  const segment = createSegmenter(model);
  for await (const rows of catalogue.batches<{ seq: number; text: string }>(`SELECT seq, text FROM ${texts}`)) {
    for (const { seq, text } of rows) writer.add({ seq, pieces: segment(text) });
  }
  await writer.finish();
}
