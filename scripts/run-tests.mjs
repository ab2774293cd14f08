// Node 20's test runner takes no glob patterns, so the files are listed here.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const [folder, ...nameParts] = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true })
  .map((name) => join(folder, name))
  .filter((path) => path.endsWith(".test.ts"))
  .filter((path) => nameParts.length === 0 || nameParts.some((part) => path.includes(part)))
  .sort();
if (files.length === 0) throw new Error(`No test file in ${folder} matches ${nameParts.join(", ")}`);

const flags = ["--import", "tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
// The tests download nothing.
if (folder === "test") process.env.HF_HUB_OFFLINE = "1";
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
