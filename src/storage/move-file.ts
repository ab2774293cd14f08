import { copyFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { systemCode } from "../base/errors.ts";

/** A rename that also reaches another disk, where a link leads there. `to` is never seen half written. */
export function moveFile(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    const partial = `${to}.speechprep-part`;
    const { atimeMs, mtimeMs } = statSync(from);
    copyFileSync(from, partial);
    utimesSync(partial, atimeMs / 1000, mtimeMs / 1000);
    renameSync(partial, to);
    rmSync(from);
  }
}
