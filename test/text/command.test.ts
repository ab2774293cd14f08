import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readJson, readLines, speechprep } from "../support/command.ts";
import { folderWith } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";

/** A Kaldi directory whose utterances are u0, u1 and so on, and the command run beside it. */
function corpus(texts, files = {}) {
  const folder = folderWith({
    ...Object.fromEntries(texts.map((_, seed) => [`${seed}.wav`, voiceWav(3, { seed })])),
    "train/wav.scp": texts.map((_, row) => `u${row} ${row}.wav\n`).join(""),
    "train/text": texts.map((text, row) => `u${row} ${text}\n`).join(""),
    ...files,
  });
  const run = (line) => speechprep(line.split(" "), { cwd: folder });
  const prepare = (options) => {
    const { status, stderr } = run(`prepare train --out out ${options}`);
    assert.equal(status, 0, stderr);
    return {
      lines: (path) => readLines(join(folder, "out", path)),
      summary: readJson(join(folder, "out/summary.json")),
    };
  };
  return { run, prepare };
}

test("odd spaces are replaced by default, and check shows the line and the code point", () => {
  const { run, prepare } = corpus(["plain", "a\u00a0b", "c\u3000d", "e\rf"]);
  const { lines, summary } = prepare("--to kaldi");
  assert.deepEqual(lines("kaldi/train/text"), ["u0 plain", "u1 a b", "u2 c d", "u3 e f"]);
  assert.equal(summary.findings["invisible-character"], 3);
  assert.match(run("check train").stdout, /text:2\b.*U\+00A0/);
});

test("the config file overrides the reading of a number, and a guess is flagged", () => {
  const config = 'text:\n  - replace: { "110": 一一零 }\n  - zh\n  - spoken\n';
  const { prepare } = corpus(["13912345678，对吗", "13912345678对吗", "拨打110。"], { "config.yaml": config });
  const { lines, summary } = prepare("--to kaldi --config config.yaml");
  assert.deepEqual(lines("kaldi/train/text"), [
    "u0 幺三九幺二三四五六七八对吗",
    "u1 幺三九幺二三四五六七八对吗",
    "u2 拨打一一零",
  ]);
  assert.equal(summary.findings["ambiguous-number"], 2);
});

test("funasr gets spaces where the script changes, with no --text", () => {
  const { lines } = corpus(["打开hello world设置"]).prepare("--to funasr");
  assert.deepEqual(lines("funasr/train/text"), ["u0 打开 hello world 设置"]);
});

test("a given list is written with its ids, and a character outside it is reported", () => {
  const units = ["<blank>", "<unk>", ..."八七六五四三二一"].map((token, id) => `${token} ${id}`);
  const { run, prepare } = corpus(["一二", "三九九"], { "units.txt": units.join("\n") });
  assert.deepEqual(prepare("--to wenet --vocab units.txt").lines("wenet/units.txt"), units);
  assert.match(run("check train --to wenet --vocab units.txt").stdout, /"九" \(2, as in u1\)/);
  const { status, stderr } = run("check train --to wenet --vocab absent.txt");
  assert.equal(status, 2);
  assert.match(stderr, /^error: --vocab absent.txt cannot be used/);
});
