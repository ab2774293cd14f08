import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { prepared } from "../pipeline/support.ts";
import { folderWith } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";
import { reviewing } from "./support.ts";

const numbers = Array.from({ length: 130 }, (_, index) => index);
const source = folderWith({
  "r.wav": voiceWav(14),
  "wav.scp": "r r.wav\n",
  segments: `${numbers.map((n) => `u${n} r ${n / 10} ${n / 10 + 0.5}\n`).join("")}bare r 1 2\npiped p 0 1\n`,
  text: `${numbers.map((n) => `u${n} ${n === 7 ? "今天 天气 (Good)" : "words"}\n`).join("")}piped words\n`,
});
appendFileSync(join(source, "wav.scp"), "p some-decoder p.bin |\n");
const { out } = await prepared(source, { split: "none" });

test("only the page's own origin, host and secret are served", async (context) => {
  const { url, post, send } = await reviewing(context, out);
  const status = async (address: string, headers = {}) => {
    const [response] = await once(get(address, { headers }), "response");
    return response.resume().statusCode;
  };
  assert.equal(new URL(url).hostname, "127.0.0.1");
  assert.equal(await status(url), 200);
  assert.equal(await status(url, { host: "other.example" }), 403);
  assert.equal(await status(url, { origin: "http://other.example" }), 403);
  assert.equal(await status(new URL("/", url).href), 403);
  assert.equal((await send("audio", { path: join(source, "r.wav") })).status, 400);
  assert.equal((await send("decide", { seq: 0, text: " " })).status, 400);
  assert.equal((await post("decide/earlier", { seq: 0, verdict: "reject" })).status, 409);
});

test("a row's own samples are served, and no command is run", async (context) => {
  const { rows, send } = await reviewing(context, out);
  const audio = async (search: string) => send("audio", { seq: (await rows({ search }))[0].seq });
  const span = (from: number, to: number) =>
    readFileSync(join(source, "r.wav")).subarray(44 + 32000 * from, 44 + 32000 * to);
  assert.deepEqual(Buffer.from(await (await audio("u55")).arrayBuffer(), 44), span(5.5, 6));
  assert.deepEqual(Buffer.from(await (await audio("bare")).arrayBuffer(), 44), span(1, 2));
  assert.match(await (await audio("piped")).text(), /--allow-commands/);
});

test("search ignores case and Chinese word spaces, and pages skip nothing while rows are decided", async (context) => {
  const { rows, send } = await reviewing(context, out);
  assert.deepEqual(
    (await rows({ search: "天天气 (good" })).map(({ id }) => id),
    ["u7"],
  );
  const filter = { decision: "none", sort: "duration", descending: true };
  const first = await rows(filter);
  await send("decide", { seq: first[0].seq, verdict: "accept" });
  const second = await rows({ ...filter, after: first.at(-1).seq });
  assert.equal(new Set([...first, ...second].map(({ id }) => id)).size, 132);
});
