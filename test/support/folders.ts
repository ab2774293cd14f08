import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let root: string | undefined;

/** A new folder that holds `files` (relative path to contents), removed when the test process ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  if (!root) {
    const made = realpathSync(mkdtempSync(join(tmpdir(), "speechprep-")));
    process.on("exit", () => rmSync(made, { recursive: true, force: true }));
    root = made;
  }
  return writeFiles(mkdtempSync(join(root, "x")), files);
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}
