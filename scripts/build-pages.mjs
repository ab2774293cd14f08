import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** A package without a licence file has the text at the end of its README. */
function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = readFileSync(join(folder, file ?? "README.md"), "utf8");
  const notice = file ? text : text.slice(text.search(/^#+ licen[cs]e/im));
  return `/*! ${name} ${version}\n\n${notice.trim().replace(/[<>]|\*\//g, "")}\n*/\n`;
}

/** Bundles each page into one script and one style sheet, with the licences of the libraries in it. */
export async function buildPages() {
  const { outputFiles, metafile } = await build({
    entryPoints: { report: "src/report/page/main.tsx", review: "src/review/page/main.tsx" },
    outdir: "dist/pages",
    bundle: true,
    minify: true,
    legalComments: "none",
    target: "es2023",
    metafile: true,
    write: false,
  });
  mkdirSync("dist/pages", { recursive: true });
  const outputs = Object.entries(metafile.outputs);
  for (const { path, text } of outputFiles) {
    const [, { inputs }] = outputs.find(([name]) => path.endsWith(join(name)));
    const folders = Object.keys(inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
    writeFileSync(path, [...new Set(folders)].sort().map(licenceOf).join("") + text);
  }
}
