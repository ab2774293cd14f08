import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as z from "zod";
import { optionReference } from "../../scripts/option-reference.ts";
import { readJson } from "../support/command.ts";

test("the options page and the config schema are current", () => {
  for (const [path, contents] of Object.entries(optionReference)) {
    assert.ok(readFileSync(path, "utf8") === contents, `${path} is stale: run \`npm run options\``);
  }
});

test("the config schema takes each spelling of a key, and refuses wrong keys and values", () => {
  const { patternProperties, definitions } = readJson("config.schema.json");
  const accepts = (key: string, value: unknown) =>
    Object.entries(patternProperties).some(
      ([pattern, rules]) =>
        new RegExp(pattern).test(key) &&
        z.fromJSONSchema({ $schema: "http://json-schema.org/draft-07/schema#", ...rules, definitions }).safeParse(value)
          .success,
    );
  for (const key of ["min-duration", "min_duration", "minDuration", "--min-duration"])
    assert.ok(accepts(key, 1.5), key);
  const right = {
    to: "kaldi,hf",
    text: ["zh", { replace: { a: "b" } }],
    columns: { text: 3 },
    rate: "keep",
    seed: null,
  };
  for (const [key, value] of Object.entries(right)) assert.ok(accepts(key, value), key);
  const wrong = { minduration: 1, text: ["chinese"], rate: 5, jobs: "many", audio: "mp3", speed: [9] };
  for (const [key, value] of Object.entries(wrong)) assert.ok(!accepts(key, value), key);
});

test("the lock file names no registry, and runs no install script of ONNX Runtime", () => {
  const { packages } = readJson("package-lock.json");
  assert.deepEqual(
    Object.keys(packages).filter((name) => packages[name].resolved),
    [],
  );
  assert.ok(
    !packages["node_modules/onnxruntime-node"].hasInstallScript,
    "Delete its hasInstallScript line: npm 10 knows no allowScripts, and the script downloads CUDA libraries.",
  );
});
