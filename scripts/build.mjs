import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { build } from "esbuild";
import { buildPages } from "./build-pages.mjs";

const KERNELS = "dist/kernels.wasm";
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

function kernelsAreCurrent() {
  if (!existsSync(KERNELS)) return false;
  const sources = readdirSync("kernels", { recursive: true }).map((name) => `kernels/${name}`);
  return [...sources, "scripts/build.mjs"].every((path) => statSync(path).mtimeMs < statSync(KERNELS).mtimeMs);
}

async function buildKernels() {
  const { default: compiler } = await import("assemblyscript/asc");
  const { error } = await compiler.main(
    [
      ...["kernels/index.ts", "--outFile", KERNELS, "--noAssert", "--runtime", "minimal", "--use", "abort="],
      // Level 3 takes over ten times as long to compile, at every install, and runs at most 3% faster.
      ...["--optimizeLevel", "2"],
      // Shared memory never detaches JavaScript's views when it grows.
      ...["--enable", "simd,threads", "--sharedMemory", "--maximumMemory", "32768"],
    ],
    { stderr: process.stderr },
  );
  if (error) throw error;
}

if (!kernelsAreCurrent()) await buildKernels();
await buildPages();
rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts", worker: "src/pipeline/worker.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  // Every command loads zod first, and its hundred files would take a fifth of the time of --help.
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== "zod"),
  platform: "node",
  format: "esm",
  target: "node20",
});
await build({ entryPoints: ["src/pipeline/worker-start.cts"], outfile: "dist/worker-start.cjs", target: "node20" });
copyFileSync("node_modules/zod/LICENSE", "dist/zod.LICENSE");
