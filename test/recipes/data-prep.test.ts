import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "../pipeline/support.ts";
import { readLines, speechprep } from "../support/command.ts";
import { folderWith, writeFiles } from "../support/folders.ts";

const flac = (name: string) => readFileSync(new URL(`../../examples/tiny/clips/${name}.flac`, import.meta.url));

function corpus(root: string) {
  return folderWith({
    [`${root}/SPEAKERS.TXT`]:
      ";ID |SEX| SUBSET\n7    | F | dev-clean | 8.02 | One\n19   | M | dev-clean | 8.02 | |Two|\n",
    [`${root}/dev-clean/7/42/7-42.trans.txt`]: "7-42-0000 GOOD DAY\n7-42-0001 IT'S LATE\n",
    [`${root}/dev-clean/7/42/7-42-0000.flac`]: flac("f1-1"),
    [`${root}/dev-clean/7/42/7-42-0001.flac`]: flac("f1-2"),
    [`${root}/dev-clean/19/5/19-5.trans.txt`]: "19-5-0000 HELLO\n",
    [`${root}/dev-clean/19/5/19-5-0000.flac`]: flac("m1-1"),
  });
}

function dataPrep(cwd: string, source: string) {
  return speechprep(["recipe", "data_prep", source, "data"], { cwd, env: { ...process.env, LC_ALL: "en_US.UTF-8" } });
}

test("clean input gives the script's five files", () => {
  const cwd = corpus("LibriSpeech");
  assert.equal(dataPrep(cwd, "LibriSpeech/dev-clean").status, 0);
  const names = readdirSync(join(cwd, "data")).filter((name) => !name.startsWith("."));
  assert.deepEqual(Object.fromEntries(names.map((name) => [name, readLines(join(cwd, "data", name))])), {
    "wav.scp": [
      "19-5-0000 flac -c -d -s LibriSpeech/dev-clean/19/5/19-5-0000.flac |",
      "7-42-0000 flac -c -d -s LibriSpeech/dev-clean/7/42/7-42-0000.flac |",
      "7-42-0001 flac -c -d -s LibriSpeech/dev-clean/7/42/7-42-0001.flac |",
    ],
    text: ["19-5-0000 HELLO", "7-42-0000 GOOD DAY", "7-42-0001 IT'S LATE"],
    utt2spk: ["19-5-0000 19-5", "7-42-0000 7-42", "7-42-0001 7-42"],
    spk2utt: ["19-5 19-5-0000", "7-42 7-42-0000 7-42-0001"],
    spk2gender: ["19-5 m", "7-42 f"],
  });
});

test("odd input is quoted, counted or set aside, and a failed run leaves the last good files", () => {
  const cwd = corpus("my corpus");
  assert.equal(dataPrep(cwd, "my corpus/dev-clean").status, 0);
  writeFiles(cwd, {
    "data/feats.scp": "stale\n",
    "my corpus/dev-clean/stray/notes.txt": "notes\n",
    "my corpus/dev-clean/7/42/7-42-0001.flac": flac("f1-2").subarray(0, 9000),
    "my corpus/dev-clean/8/1/8-1.trans.txt": "8-1-0000 NO SEX GIVEN\n",
    "my corpus/dev-clean/8/1/8-1-0000.FLAC": flac("m1-2"),
  });
  const { status, stdout } = dataPrep(cwd, "my corpus/dev-clean");
  assert.equal(status, 0);
  assert.match(stdout, /truncated-audio/);
  assert.equal(
    readLines(join(cwd, "data/wav.scp"))[2],
    "8-1-0000 flac -c -d -s 'my corpus/dev-clean/8/1/8-1-0000.FLAC' |",
  );
  const good = snapshot(join(cwd, "data"));
  assert.deepEqual(Object.keys(good), ["feats.scp.bak", "spk2utt", "text", "utt2spk", "wav.scp"]);
  writeFiles(cwd, { "broken/1/2/1-2.trans.txt": "1-2-0000 WORDS\n", "broken/1/2/1-2-0000.flac": "" });
  assert.equal(dataPrep(cwd, "broken").status, 1);
  assert.deepEqual(snapshot(join(cwd, "data")), good);
});

test("a folder that is not LibriSpeech is refused, as the five files could not describe it", () => {
  const source = folderWith({ "wav.scp": "r r.flac\n", segments: "u r 0 0.5\n", text: "u A\n" });
  assert.match(dataPrep(folderWith(), source).stderr, /lists no utterances/);
});
