import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { readJson } from "../test/support/command.ts";
import { folderWith, writeFiles } from "../test/support/folders.ts";
import { PEERS } from "./support/peers.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const NODES = ["node20", "node24", "node26"];
const MOST_INSTALLED_MB = 160;
const QUIET = ["--prefer-offline", "--no-audit", "--no-fund"];
const execute = promisify(execFile);

function npm(node: string, args: string[], cwd: string) {
  // `npm run` exports its own settings, the project's folder among them.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));
  const PATH = [join(PEERS, node, "bin"), process.env.PATH].join(delimiter);
  return execute(join(PEERS, node, "bin", "npm"), args, { cwd, env: { ...env, PATH } });
}

/** A repository of the tracked files as they are now, so that packing leaves the checkout's `dist/` alone. */
async function snapshot() {
  const folder = folderWith();
  const tracked = (await execute("git", ["ls-files", "-z"], { cwd: ROOT })).stdout.split("\0").filter(Boolean);
  for (const path of tracked) cpSync(join(ROOT, path), join(folder, path));
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Snapshot"]]) {
    await execute("git", args, { cwd: folder });
  }
  return folder;
}

async function install(node: string, from: string) {
  const project = folderWith({ "package.json": '{"type": "module"}' });
  await npm(node, ["install", from, ...QUIET], project);
  return project;
}

async function assertMainJobRuns(node: string, project: string) {
  const PATH = folderWith();
  symlinkSync(join(PEERS, node, "bin", "node"), join(PATH, "node"));
  const args = ["prepare", "node_modules/speechprep/examples/tiny", "--to", "kaldi,funasr,hf", "--out", node];
  await execute(join(project, "node_modules", ".bin", "speechprep"), args, { cwd: project, env: { PATH } });
  const { read, kept } = readJson(join(project, node, "summary.json"));
  assert.deepEqual({ read, kept }, { read: 18, kept: 16 });
  for (const file of ["funasr/am.mvn", "kaldi/train/wav.scp"]) assert.ok(statSync(join(project, node, file)).size > 0);
}

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => statSync(join(folder, path)).isFile());
}

const repository = await snapshot();

test("installing", { concurrency: true }, async (suite) => {
  const fromGit = suite.test("from a git URL", async () => {
    const project = await install("node20", `git+${pathToFileURL(repository)}`);
    for (const node of NODES) await assertMainJobRuns(node, project);
  });
  const fromTarball = suite.test("from the tarball", async (each) => {
    symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
    // The git install compiles the kernels, which is slow enough to do once.
    cpSync(join(ROOT, "dist", "kernels.wasm"), join(repository, "dist", "kernels.wasm"));
    await npm("node24", ["pack"], repository);
    const project = await install(
      "node24",
      join(repository, `speechprep-${readJson(join(ROOT, "package.json")).version}.tgz`),
    );
    const modules = join(project, "node_modules");
    for (const node of NODES) await each.test(`the main job runs on ${node}`, () => assertMainJobRuns(node, project));

    await each.test("the package holds nothing needless, and the install is light", () => {
      const wanted =
        /^(dist|docs|examples)\/|^(README(\.zh)?\.md|CHANGELOG\.md|LICENSE|(package|config\.schema)\.json)$/;
      const needless = filesIn(join(modules, "speechprep")).filter(
        (path) => !wanted.test(path) || path.endsWith(".map"),
      );
      assert.deepEqual(needless, []);
      assert.ok(!existsSync(join(modules, "onnxruntime-node")));
      const megabytes = filesIn(modules).reduce((sum, path) => sum + statSync(join(modules, path)).size, 0) / 1e6;
      each.diagnostic(`${Math.round(megabytes)} MB installed`);
      assert.ok(megabytes < MOST_INSTALLED_MB, `${megabytes} MB`);
    });

    await each.test("the manual's examples compile in a strict project", async () => {
      const pages = ["commands", "sources", "targets"].map((name) =>
        readFileSync(join(ROOT, "docs", `${name}.md`), "utf8"),
      );
      const examples = [...pages.join("").matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => [
        `${index}.ts`,
        code,
      ]);
      assert.ok(examples.length >= pages.length);
      const typeRoots = [join(ROOT, "node_modules", "@types")];
      const compilerOptions = {
        strict: true,
        module: "nodenext",
        target: "es2023",
        noEmit: true,
        types: ["node"],
        typeRoots,
      };
      writeFiles(project, {
        ...Object.fromEntries(examples),
        "wrong.ts": 'import { check } from "speechprep";\n// @ts-expect-error\ncheck({ audio: "mp3" });\n',
        "tsconfig.json": JSON.stringify({ compilerOptions }),
      });
      await execute(join(ROOT, "node_modules", ".bin", "tsc"), [], { cwd: project }).catch(({ stdout }) =>
        assert.fail(stdout),
      );
    });
  });
  await Promise.all([fromGit, fromTarball]);
});
