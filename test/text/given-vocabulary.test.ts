import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readGivenVocabulary } from "../../src/text/vocabulary/given-vocabulary.ts";
import { bpeModel, modelBytes } from "../../src/text/vocabulary/sentencepiece-model.ts";
import { folderWith } from "../support/folders.ts";

async function read(contents) {
  const { tokens } = await readGivenVocabulary(join(folderWith({ list: contents }), "list"));
  return tokens.map(({ token, id }) => `${token}=${id}`).join(" ");
}

test("every form of list gives the same ids, however it was saved", async () => {
  for (const form of [
    "[PAD]\n好\n7\n,\n",
    "[PAD] 0\n好 1\n7 2\n, 3\n",
    "好\t1\n\n[PAD]\t0\n,\t3\n7\t2\n",
    "[PAD]\t-1\n好\t90\n7\t3\n,\t3\n",
    "[PAD] 40\n好 30\n7 20\n, 10\n",
    "[PAD]\t0\n好\t-0\n7\t-1.5\n,\t-2e-05\n",
    '["[PAD]", "好", "7", ","]\n',
    '{"好": 1,\n"[PAD]": 0, "7": 2, ",": 3}\n',
  ]) {
    for (const saved of [form, form.trimEnd(), `\ufeff${form.replaceAll("\n", " \r\n")}\r\n\r\n`]) {
      assert.equal(await read(saved), "[PAD]=0 好=1 7=2 ,=3", JSON.stringify(saved));
    }
  }
});

test("gaps in ids, and a space as a token, are kept", async () => {
  assert.equal(await read("a 1\nb 5\n"), "a=1 b=5");
  assert.equal(await read("a\n \nb\n"), "a=0  =1 b=2");
  assert.equal(await read("a\t9\n \t5\nb\t1\n"), "a=0  =1 b=2");
});

test("a list that cannot be trusted is refused with the place and the cause", async () => {
  for (const [contents, message] of [
    ["", /no tokens/],
    ["a\n\nb\n", /line 2 is empty/],
    ["a\nb\na\n", /line 3 repeats the token "a" of line 1/],
    ["a 0\nb 1\nc 1\n", /line 3 repeats the id 1 of line 2/],
    ["a 0\nb 99999999999\n", /line 2 has the id 99999999999, above the limit/],
    ["token id\na 0\nb 1\n", /line 1 is not a token and a number/],
    ["a\nb c\n", /line 2 is not a single token/],
    ['{"model": {"a": 0}}', /entry 1 is not a token with an id/],
    ['["a", "b"', /JSON/],
    [Buffer.from("\ufeffa\nb\n", "utf16le"), /not valid for encoding utf-8/],
    [Buffer.from([0xc4, 0xe3, 0x0a]), /not valid for encoding utf-8/],
  ]) {
    await assert.rejects(read(contents), { name: "UsageError", message });
  }
  await assert.rejects(readGivenVocabulary(join(folderWith(), "absent")), /no such file/);
});

test("a model that is cut short anywhere is refused", async () => {
  const bytes = modelBytes(bpeModel(["▁a", "▁", "a"]));
  assert.equal(await read(bytes), "<blank>=0 <unk>=1 <eos>=2 ▁a=3 ▁=4 a=5");
  for (let length = 12; length < bytes.length; length++) {
    await assert.rejects(read(bytes.subarray(0, length)), { name: "UsageError" });
  }
});
