import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const STATE_FOLDER = ".speechprep";

/** The folders that a run works in. */
export interface Workspace {
  /** The output folder. Undefined for a run that writes nothing. */
  readonly out: string | undefined;
  readonly stateFolder: string;
  /** Results that later runs may reuse. */
  readonly cacheFolder: string;
  /** Names this attempt. Results in `sessionFolder` hold for it alone. */
  readonly session: string;
  readonly sessionFolder: string;
  /** The catalogue's. It is in use before the lock is taken, so no two runs share it. */
  readonly scratchFolder: string;
}

export function newWorkspace(out: string | undefined): Workspace {
  const session = randomBytes(6).toString("hex");
  const stateFolder = out === undefined ? mkdtempSync(join(tmpdir(), "speechprep-")) : join(out, STATE_FOLDER);
  return {
    out,
    stateFolder,
    cacheFolder: join(stateFolder, "cache"),
    session,
    sessionFolder: join(stateFolder, "session"),
    scratchFolder: join(stateFolder, "scratch", session),
  };
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** Clears what a dead run left. Only the holder of the lock may call it. */
export function beginSession({ session, sessionFolder, scratchFolder }: Workspace): void {
  for (const name of readdirSync(dirname(scratchFolder))) {
    if (name !== session) removeTree(join(dirname(scratchFolder), name));
  }
  removeTree(sessionFolder);
  mkdirSync(sessionFolder);
}

export function endSession(workspace: Workspace): void {
  removeTree(workspace.out === undefined ? workspace.stateFolder : workspace.sessionFolder);
}
