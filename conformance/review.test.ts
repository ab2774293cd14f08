import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { kaldiFolder, prepared } from "../test/pipeline/support.ts";
import { textsIn } from "../test/review/support.ts";
import { folderWith } from "../test/support/folders.ts";
import { launchChromium, openPage, settled, startReview } from "./review/browser.ts";

const MARKUP = "</script><img src=x onerror=alert(1)> <!--";
const texts = { a: "the wrong label entirely", b: MARKUP, c: "今天天气很好", d: "good words" };
const source = kaldiFolder(Object.entries(texts).map(([id, text]) => ({ id, text, seconds: 2 })));
const heard = folderWith({ text: `a 1 quick brown fox\nb ${MARKUP}\nc 今天天气很好\nd good words\n` });
const options = { split: "none", hypotheses: join(heard, "text") };
const { out } = await prepared(source, options);
const browser = await launchChromium();
after(() => browser.close());

test("the report draws offline in both themes, and shows markup as text", async () => {
  const { page, problems } = await openPage(browser, pathToFileURL(join(out, "report.html")).href, "dark");
  await page.waitForFunction(() => {
    const canvas = document.querySelector("canvas");
    return canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  });
  await page.emulateMedia({ colorScheme: "light" });
  const shown = await page.locator("main").innerText();
  for (const text of [MARKUP, texts.c, "From read to kept", "Splits and leakage"])
    assert.ok(shown.includes(text), text);
  assert.match(await page.locator("#suspect-labels td ins").first().innerText(), /quick brown fox/);
  assert.deepEqual([await page.locator("img").count(), problems], [0, []]);
});

test("filter, play and correct from the keyboard, then prepare again with the page open", async (context) => {
  const server = await startReview(out);
  context.after(server.stop);
  const { page, problems } = await openPage(browser, server.url);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
  };
  const enter = async (key: string, text: string) => {
    await press(key, "Control+a");
    await page.keyboard.insertText(text);
    await press("Enter");
  };
  await page.locator("aside h2", { hasText: "a" }).waitFor();
  await page.locator("canvas.spectrogram").waitFor();
  await press(" ");
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 0.1);
  await press("h");
  await enter("/", "天气");
  assert.equal(await page.locator("#total").innerText(), "1 utterance");
  await enter("e", "今天天气不好");
  await press("e", "z", "Escape", "x", "u");
  await prepared(source, { ...options, out });
  assert.deepEqual(textsIn(out), ["a 1 quick brown fox", `b ${MARKUP}`, "c 今天天气不好", "d good words"]);

  await enter("/", "onerror");
  assert.equal(await page.locator("#label").inputValue(), MARKUP);
  await press("x");
  assert.deepEqual((await prepared(source, { ...options, out })).codes, { b: "rejected-in-review" });
  assert.deepEqual([await page.locator("img").count(), problems], [0, []]);
  assert.equal(await server.stop(), 0);
});
