import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { folderWith } from "../test/support/folders.ts";
import { tokenised } from "../test/text/support.ts";
import { englishTranscripts, mandarinTranscripts, peer } from "./text/support.ts";

const BPE = { units: "bpe", minCount: 1 };
const english = englishTranscripts();
const mandarin = mandarinTranscripts();
const parts = [..."AAAEETHß'’  好的𠮷é\u0301क्ष7ﬁ\u200c\u200d，～", "THE", "<unk>", "<eos>", "[X]"];
const awkward = fc.sample(fc.string({ unit: fc.constantFrom(...parts), minLength: 1, maxLength: 30 }), {
  seed: 1,
  numRuns: 1000,
});
const unseen = (texts) => texts.map((text) => ({ text, pooled: false }));

function assertSameAsSentencePiece(ours, model) {
  const theirs = peer("segment", ours.texts, model);
  for (const [row, tokens] of ours.tokens.entries()) assert.equal(tokens.join(" "), theirs.tokens[row].join(" "));
  // A given model lists `<unk>`, so a transcript that spells it out is covered.
  const spelled = ours.given ? ours.tokens.flat().filter((token) => token === "<unk>").length : 0;
  assert.equal(ours.coverage.unknownTokens + spelled, theirs.unknown);
  assert.deepEqual(
    ours.model.pieces.map(({ text }) => text),
    theirs.pieces,
  );
  return theirs;
}

for (const [name, texts, vocabSize] of [
  ["English", [...english, ...unseen([...mandarin, ...awkward])], 500],
  ["English with few pieces", [...english, ...unseen(awkward)], 20],
  ["mixed scripts", [...english, ...mandarin, ...awkward], undefined],
]) {
  test(`sentencepiece loads our model of ${name}, and segments identically`, async () => {
    const ours = await tokenised(texts, BPE, { vocabSize });
    const theirs = assertSameAsSentencePiece(ours, join(folderWith({ model: ours.model.bytes }), "model"));
    assert.deepEqual(theirs.special, [1, 2]);
    if (vocabSize) assert.equal(ours.vocabulary.length, vocabSize);
  });
}

function trained(texts, options) {
  const prefix = join(folderWith(), "theirs");
  peer("train", texts, JSON.stringify({ model_prefix: prefix, ...options }));
  return prefix;
}

for (const options of [
  { model_type: "bpe" },
  { model_type: "unigram" },
  { model_type: "bpe", byte_fallback: true, user_defined_symbols: ["[X]"], add_dummy_prefix: false },
  { model_type: "unigram", normalization_rule_name: "nmt_nfkc_cf", user_defined_symbols: ["[X]"] },
  { model_type: "bpe", normalization_rule_tsv: join(folderWith({ rules: "DF\t53 53\n54 48\tDE\n37\t\n" }), "rules") },
]) {
  test(`a model that sentencepiece trained segments identically: ${options.model_type}, ${Object.keys(options).at(-1)}`, async () => {
    const prefix = trained([...english, ...mandarin], { vocab_size: 1200, ...options });
    const vocab = `${prefix}.model`;
    const { pieces } = assertSameAsSentencePiece(await tokenised([...awkward, ...mandarin], BPE, { vocab }), vocab);
    // Words that repeat are cut once and looked up.
    assertSameAsSentencePiece(await tokenised([...english, ...english, ...awkward], BPE, { vocab }), vocab);

    const { vocabulary } = await tokenised(["a"], BPE, { vocab: `${prefix}.vocab`, units: "char" });
    assert.equal(vocabulary.length, pieces.length);
    for (const { token, given_id } of vocabulary) assert.equal(token, pieces[given_id]);
  });
}

test("our pieces are as economical as sentencepiece's own, within 1%", async (context) => {
  const ours = await tokenised(english, BPE, { vocabSize: 500 });
  const prefix = trained(english, { model_type: "bpe", vocab_size: 503, character_coverage: 1 });
  const theirs = peer("segment", english, `${prefix}.model`).tokens.flat().length;
  context.diagnostic(`${ours.coverage.tokens} tokens against ${theirs}`);
  assert.ok(ours.coverage.tokens <= theirs * 1.01);
});
