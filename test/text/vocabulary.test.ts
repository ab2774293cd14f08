import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { withoutHanSpaces, withScriptSpaces } from "../../src/text/vocabulary/text-sql.ts";
import { tokenise } from "../../src/text/vocabulary/tokenise.ts";
import { BpeTrainer } from "../../src/text/vocabulary/train-bpe.ts";
import { folderWith } from "../support/folders.ts";
import { cleanerFor, settingsOf, TEXTS_QUERY, tokenised, withTexts } from "./support.ts";

const SPACED = { units: "auto", spaceToken: "<space>", minCount: 1 };
const listed = (contents) => join(folderWith({ list: contents }), "list");
const counts = (result) => result.vocabulary.map(({ token, count }) => `${token}${count}`).join(" ");

test("spaces between Han characters are never a token", async () => {
  const result = await tokenised(["你 好 吗\u3000好", "好 ok go", "𠀀 好"], SPACED);
  assert.equal(result.units, "char");
  assert.deepEqual(result.texts, ["你好吗好", "好 ok go", "𠀀好"]);
  assert.deepEqual(result.tokens[1], ["好", "<space>", "o", "k", "<space>", "g", "o"]);
  assert.equal(counts(result), "你1 好4 吗1 <space>2 o2 k1 g1 𠀀1");
});

test("only pooled rows count, and the others' new tokens are reported", async () => {
  const result = await tokenised(["甲乙", { text: "丙甲丙", pooled: false }, { text: null }], SPACED);
  assert.equal(counts(result), "甲1 乙1");
  assert.deepEqual(result.tokens[2], []);
  assert.deepEqual(result.unknown, [{ token: "丙", count: 2, utterances: 1, examples: ["u1"] }]);
  assert.deepEqual(result.coverage, { tokens: 5, unknownTokens: 2, utterances: 1 });
});

test("characters are counted and ordered as they are read, through words or not", async () => {
  const given = fc.sample(fc.string({ unit: fc.constantFrom(..."abcdefghijklmnopq]^\\𠮷好   ") }), {
    seed: 7,
    numRuns: 40,
  });
  const texts = given.map((text, row) => ({ text, pooled: row % 3 > 0 }));
  for (const spaceToken of ["<space>", undefined]) {
    const result = await tokenised(texts, { units: "char", spaceToken, minCount: 6 });
    const seen = new Map();
    for (const token of result.tokens.filter((_, row) => row % 3 > 0).flat())
      seen.set(token, (seen.get(token) ?? 0) + 1);
    const kept = new Map([...seen].filter(([, count]) => count >= 6));
    assert.equal(counts(result), [...kept].map((entry) => entry.join("")).join(" "));
    const unknown = result.tokens.flat().filter((token) => !kept.has(token));
    assert.ok(unknown.length > 0);
    assert.equal(
      result.unknown.reduce((sum, { count }) => sum + count, 0),
      unknown.length,
    );
  }
});

test("the threshold and the size limit keep frequent tokens, and then early ones", async () => {
  const texts = ["丁丙乙乙", "甲甲甲丙"];
  assert.equal(counts(await tokenised(texts, { ...SPACED, minCount: 2 })), "丙2 乙2 甲3");
  assert.equal(counts(await tokenised(texts, { ...SPACED, minCount: 2 }, { minCount: 3 })), "甲3");
  assert.equal(counts(await tokenised(texts, SPACED, { vocabSize: 2 })), "丙2 甲3");
});

test("auto keeps word boundaries and stays within the trainer's limit", async () => {
  const english = ["one two three", "two three"];
  const unitsOf = async (texts, style) => (await tokenised(texts, { ...SPACED, ...style })).units;
  assert.equal(await unitsOf(english, { maxTokens: 13 }), "char");
  assert.equal(await unitsOf(english, { maxTokens: 12 }), "word");
  assert.equal(await unitsOf(english, { maxTokens: 12, longerUnits: "bpe" }), "bpe");
  assert.equal(await unitsOf(english, { spaceToken: undefined }), "word");
  assert.equal(await unitsOf(["一二三四五", "สวัสดี ครับ"], { maxTokens: 3, spaceToken: undefined }), "char");
  const mixed = await tokenised(["打开hello world设置"], { units: "auto", minCount: 1 });
  assert.deepEqual(mixed.tokens, [["打", "开", "hello", "world", "设", "置"]]);
});

test("words that are asked for follow the source's own segmentation", async () => {
  assert.deepEqual((await tokenised(["打开\t设置\n"], SPACED, { units: "word" })).tokens, [["打开", "设置"]]);
});

test("a fixed list keeps its ids, and a character outside it is reported", async () => {
  const tokens = ["<blank>", "<unk>", ..."八七六五四三二一"];
  const result = await tokenised(["一二", "三九九", "九"], SPACED, { vocab: listed(tokens.join("\n")), minCount: 5 });
  const byId = result.vocabulary.toSorted((left, right) => left.given_id - right.given_id);
  assert.deepEqual(
    byId.map(({ token, given_id }) => [given_id, token]),
    [...tokens.entries()],
  );
  assert.deepEqual(result.unknown, [{ token: "九", count: 3, utterances: 2, examples: ["u1", "u2"] }]);
});

test("a list decides the units, and a list of pieces asks for its model", async () => {
  assert.equal((await tokenised(["a cat"], SPACED, { vocab: listed("<unk>\na\ncat\n") })).units, "word");
  const pieces = listed("<unk>\n▁a\n▁c\nat\n好\n");
  assert.equal((await tokenised(["好"], SPACED, { vocab: pieces })).units, "char");
  await assert.rejects(tokenised(["a cat"], SPACED, { vocab: pieces }), /only a list/);
});

test("BPE joins frequent pairs, leaves Han characters single, and its model can be given back", async () => {
  const texts = ["low lower lowest <unk> <unk>", "low 你好 你好", { text: "slow ßß", pooled: false }];
  const learned = await tokenised(texts, SPACED, { units: "bpe" });
  assert.deepEqual(learned.tokens[1], ["▁low", "▁", "你", "好", "你", "好"]);
  assert.deepEqual(
    learned.unknown.map(({ token }) => token),
    ["ßß"],
  );
  assert.ok(!learned.vocabulary.some(({ token }) => token === "<unk>"));
  assert.deepEqual((await tokenised(texts, SPACED, { vocab: listed(learned.model.bytes) })).tokens, learned.tokens);
  assert.equal((await tokenised(texts, SPACED, { units: "bpe", vocabSize: 18 })).vocabulary.length, 18);
});

test("BPE gives the same pieces whether words repeat or not, and none for an empty text", async () => {
  const texts = ["low lower", "slow \0ß", { text: null }];
  const once = await tokenised(texts, SPACED, { units: "bpe" });
  const thrice = await tokenised([...texts, ...texts, ...texts], SPACED, { vocab: listed(once.model.bytes) });
  assert.deepEqual(thrice.tokens, [...once.tokens, ...once.tokens, ...once.tokens]);
  assert.deepEqual(once.tokens[2], []);
  assert.deepEqual((await tokenised([{ text: null }], SPACED, { units: "bpe" })).tokens, [[]]);
});

/** Counts every pair afresh before each merge. */
function slowBpe(words, characters) {
  const symbols = [...characters];
  let cut = words.map(({ word }) => [...word].join(" "));
  for (;;) {
    const pairs = new Map();
    for (const [index, word] of cut.entries()) {
      const parts = word.split(" ");
      for (let at = 1; at < parts.length; at++) {
        const key = symbols.indexOf(parts[at - 1]) * 1000 + symbols.indexOf(parts[at]);
        pairs.set(key, (pairs.get(key) ?? 0) + words[index].count);
      }
    }
    const [best] = [...pairs].sort((left, right) => right[1] - left[1] || left[0] - right[0]);
    if (!best || best[1] < 2) return symbols.slice(characters.length);
    const [left, right] = [symbols[Math.floor(best[0] / 1000)], symbols[best[0] % 1000]];
    if (!symbols.includes(left + right)) symbols.push(left + right);
    cut = cut.map((word) => word.replace(new RegExp(`\\b${left} ${right}\\b`, "g"), left + right));
  }
}

test("the pair queue learns what counting afresh learns", () => {
  const word = fc.string({ unit: fc.constantFrom(..."abc"), minLength: 1, maxLength: 12 });
  const corpus = fc.array(fc.record({ word, count: fc.integer({ min: 1, max: 4 }) }));
  const property = fc.property(corpus, (words) => {
    const trainer = new BpeTrainer([..."abc"]);
    for (const entry of words) trainer.add(entry);
    assert.deepEqual(trainer.learn(900, 2), slowBpe(words, [..."abc"]));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("targets with the same units share one result", () =>
  withTexts(["a b"], async (catalogue) => {
    const styles = [SPACED, { ...SPACED, maxTokens: 200 }, { ...SPACED, spaceToken: "▁" }];
    const results = await Promise.all(styles.map((style) => tokenise(catalogue, TEXTS_QUERY, style, settingsOf())));
    assert.equal(results[0], results[1]);
    assert.notEqual(results[0].tokens, results[2].tokens);
  }));

test("the SQL for Han spacing agrees with the text steps", async () => {
  const texts = [
    "打开hello world设置",
    ...fc.sample(fc.string({ unit: fc.constantFrom(..."一二𠀀，a1%é  ") }), { seed: 2, numRuns: 2000 }),
  ];
  const [joinHan, spaceScripts] = [await cleanerFor("join-han"), await cleanerFor("script-spacing")];
  const rows = await withTexts(texts, (catalogue) =>
    catalogue.all(`SELECT ${withoutHanSpaces("text")} AS joined, ${withScriptSpaces("text")} AS spaced
      FROM texts ORDER BY seq`),
  );
  assert.equal(rows[0].spaced, "打开 hello world 设置");
  assert.deepEqual(
    rows,
    texts.map((text) => ({ joined: joinHan(text).text, spaced: spaceScripts(text).text })),
  );
});
