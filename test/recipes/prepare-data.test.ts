import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { prepareData } from "../../src/index.ts";
import { wavSamples } from "../pipeline/support.ts";
import { CLI, readLines } from "../support/command.ts";
import { folderWith, writeFiles } from "../support/folders.ts";
import { voiceWav } from "../support/signals.ts";

function dataFolder() {
  const folder = folderWith({
    "three.wav": voiceWav(3),
    "one.wav": voiceWav(1, { seed: 1 }),
    "with space.wav": voiceWav(2, { seed: 2 }),
    "piped.wav": voiceWav(0.5, { seed: 3 }),
    "bad.wav": "",
  });
  const originals = {
    "train/wav.scp": `u3 ${folder}/three.wav\nbad ${folder}/bad.wav\nu1 ${folder}/one.wav\nu2 ${folder}/with space.wav\nup sox ${folder}/piped.wav -t wav - speed 0.5 |\nshort\n`,
    "train/text": "u1 Hello   World\nu2 你好 世界\nu3 A B\nup piped\nbad words\nlonely words\n",
    "dev/wav.scp": `d1 ${folder}/with space.wav\n`,
    "dev/text": "d1 Dev\n",
  };
  writeFiles(folder, originals);
  const run = (options = {}) =>
    prepareData({ data_dir: folder, train_set: "train", dev_set: "dev", nj: 1, ...options });
  const lines = (name: string) => readLines(join(folder, "train", name));
  const backups = () =>
    readdirSync(join(folder, "train"))
      .filter((name) => name.includes(".bak"))
      .sort();
  return { folder, originals, run, lines, backups };
}

test("listings are matched and shapes computed, with every loss counted and no pipe or space destroyed", async () => {
  const { folder, originals, run, lines } = dataFolder();
  const { runs, lines: printed } = await run();
  assert.match(printed.join(), /edit .*wav\.scp\.bak or .*text\.bak/);
  assert.deepEqual(lines("text"), ["u3 a b", "u1 hello world", "u2 你好 世界", "up piped"]);
  assert.deepEqual(lines("speech_shape"), ["u3 300,80", "u1 100,80", "u2 200,80", "up 100,80"]);
  assert.deepEqual(
    lines("wav.scp").map((line) => wavSamples(line.split(" ")[1]).length),
    [48000, 16000, 32000, 16000],
  );
  assert.deepEqual([runs[0].read, runs[0].rejected], [7, 3]);
  for (const [name, text] of Object.entries(originals))
    assert.equal(readFileSync(join(folder, `${name}.bak`), "utf8"), text);
});

test("a later run starts from the backup, and an edited listing gets a numbered one", async () => {
  const { folder, originals, run, lines, backups } = dataFolder();
  await run({ speech_length_min: 2000, speech_length_max: 2500 });
  assert.deepEqual(
    [lines("text"), lines("speech_shape"), lines("wav.scp").length],
    [["u2 你好 世界"], ["u2 200,80"], 1],
  );
  writeFiles(folder, { "train.yaml": "frontend_conf:\n  fs: 16k\n  window: hamming\n  lfr_m: 7\n  lfr_n: 3\n" });
  await run({ config: join(folder, "train.yaml"), lfr_n: 6, keep_case: true });
  assert.deepEqual([lines("text")[0], lines("speech_shape")[0]], ["u3 A B", "u3 50,560"]);
  assert.deepEqual(backups(), ["text.bak", "wav.scp.bak"]);
  writeFiles(folder, { "train/text": "u1 New\nu3 Words\n" });
  await run();
  assert.deepEqual(lines("speech_shape"), ["u3 300,80", "u1 100,80"]);
  assert.deepEqual(backups(), ["text.bak", "text.bak.1", "wav.scp.bak"]);
  assert.equal(readFileSync(join(folder, "train/text.bak"), "utf8"), originals["train/text"]);
});

test("a large set gets slices, none of them empty, and stale ones go", async () => {
  const { folder, run, lines } = dataFolder();
  await run({ dataset_type: "large", nj: 100 });
  assert.equal(lines("data.list").length, 4);
  await run({ dataset_type: "large", nj: 3 });
  assert.equal(lines("data.list")[2], `${folder}/train/split/3/wav.scp ${folder}/train/split/3/text`);
  assert.deepEqual(lines("split/3/text"), ["u2 你好 世界", "up piped"]);
  for (const name of ["split/4/text", "speech_shape"]) assert.equal(existsSync(join(folder, "train", name)), false);
});

test("no shapes are computed when they are given, and a folder in their place is no obstacle", async () => {
  const { folder, run, lines } = dataFolder();
  await run({ train_shape_file: "given" });
  assert.equal(existsSync(join(folder, "train/speech_shape")), false);
  writeFiles(folder, { "train/speech_shape/left-over": "" });
  await run();
  assert.equal(lines("speech_shape").length, 4);
});

function launch(folder: string) {
  const args = [CLI, "recipe", "prepare_data", "--data_dir", folder, "--train_set=train", "--valid_set", "dev"];
  const rank = (RANK: string) =>
    new Promise<{ status: unknown; stdout: string }>((resolve) => {
      const env = { ...process.env, RANK, WORLD_SIZE: "3" };
      execFile(process.execPath, args, { env }, (error, stdout) => resolve({ status: error?.code ?? 0, stdout }));
    });
  return Promise.all(["0", "1", "2"].map(rank));
}

test("one rank prepares and the others share its exit status; a failure replaces nothing", async () => {
  const { folder, originals, lines, backups } = dataFolder();
  writeFiles(folder, { "dev/text": "other words\n" });
  assert.deepEqual(
    (await launch(folder)).map(({ status }) => status),
    [1, 1, 1],
  );
  assert.equal(readFileSync(join(folder, "train/text"), "utf8"), originals["train/text"]);
  writeFiles(folder, originals);
  const ranks = await launch(folder);
  assert.deepEqual(
    ranks.map(({ status }) => status),
    [0, 0, 0],
  );
  assert.equal(ranks.filter(({ stdout }) => stdout.includes("Another rank")).length, 2);
  assert.deepEqual([lines("text").length, backups().length], [4, 2]);
});

test("a set with segments is refused, with the command that can cut them", async () => {
  const { folder, run } = dataFolder();
  writeFiles(folder, { "train/segments": "u3 u3 0 1\n" });
  await assert.rejects(run(), /has a segments file/);
});
