import TinyQueue from "tinyqueue";

/** SentencePiece's own limit, in characters. */
const LONGEST_PIECE = 16;

export interface WordCount {
  readonly word: string;
  readonly count: number;
}

interface Word {
  symbols: number[];
  readonly count: number;
}

interface Pair {
  readonly left: number;
  readonly right: number;
  count: number;
  /** The words that hold the pair, or once did. */
  words: Word[];
}

/** Ties go to the pair of earlier symbols, so the result does not depend on the order of the words. */
function priority(first: { pair: Pair; count: number }, second: { pair: Pair; count: number }): number {
  return second.count - first.count || first.pair.left - second.pair.left || first.pair.right - second.pair.right;
}

/** Learns pieces by joining the most frequent pair, again and again. A merge touches only the words that hold it. */
export class BpeTrainer {
  readonly #texts: string[];
  readonly #ids: Map<string, number>;
  readonly #pairs = new Map<number, Map<number, Pair>>();
  /** The pairs that have become more frequent since they were last queued. */
  readonly #risen = new Set<Pair>();

  /** No piece holds a character that is not listed. */
  constructor(characters: readonly string[]) {
    this.#texts = [...characters];
    this.#ids = new Map(characters.map((character, id) => [character, id]));
  }

  add({ word, count }: WordCount): void {
    const entry = { symbols: Array.from(word, (character) => this.#ids.get(character) ?? -1), count };
    for (let at = 1; at < entry.symbols.length; at++) {
      this.#count(entry.symbols[at - 1] as number, entry.symbols[at] as number, entry, 1);
    }
  }

  /** At most `limit` new pieces, in the order of their making, each from a pair seen `minCount` times or more. */
  learn(limit: number, minCount: number): string[] {
    const firstLearned = this.#texts.length;
    const queue = new TinyQueue<{ pair: Pair; count: number }>([], priority);
    while (this.#texts.length - firstLearned < limit) {
      for (const pair of this.#risen) if (pair.count >= minCount) queue.push({ pair, count: pair.count });
      this.#risen.clear();
      const best = queue.pop();
      if (!best) break;
      // A count that has fallen is put right only when it comes to the front.
      if (best.count === best.pair.count) this.#merge(best.pair);
      else this.#risen.add(best.pair);
    }
    return this.#texts.slice(firstLearned);
  }

  #count(left: number, right: number, word: Word, sign: 1 | -1): void {
    if (left < 0 || right < 0) return;
    let row = this.#pairs.get(left);
    if (!row) {
      row = new Map();
      this.#pairs.set(left, row);
    }
    let pair = row.get(right);
    if (!pair) {
      pair = { left, right, count: 0, words: [] };
      row.set(right, pair);
    }
    pair.count += sign * word.count;
    if (sign < 0) return;
    if (pair.words.at(-1) !== word) pair.words.push(word);
    this.#risen.add(pair);
  }

  #merge(pair: Pair): void {
    const { left, right, words } = pair;
    const text = `${this.#texts[left]}${this.#texts[right]}`;
    if ([...text].length > LONGEST_PIECE) return;
    const joined = this.#ids.get(text) ?? this.#texts.push(text) - 1;
    this.#ids.set(text, joined);
    pair.words = [];
    for (const word of words) {
      const { symbols } = word;
      let kept = 0;
      for (let at = 0; at < symbols.length; at++) {
        if (symbols[at] !== left || symbols[at + 1] !== right) {
          symbols[kept++] = symbols[at] as number;
          continue;
        }
        const before = kept > 0 ? (symbols[kept - 1] as number) : -1;
        const after = symbols[++at + 1] ?? -1;
        this.#count(before, left, word, -1);
        this.#count(left, right, word, -1);
        this.#count(right, after, word, -1);
        this.#count(before, joined, word, 1);
        this.#count(joined, after, word, 1);
        symbols[kept++] = joined;
      }
      symbols.length = kept;
    }
  }
}
