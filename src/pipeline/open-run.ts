import { availableParallelism } from "node:os";
import { DataError, SpeechprepError } from "../base/errors.ts";
import { Catalogue } from "../corpus/catalogue.ts";
import { targetNeeds } from "../export/registry.ts";
import type { Settings } from "../options/settings.ts";
import { lockOutput } from "./publish/lock.ts";
import type { Run, RunControls } from "./run.ts";
import { createThreadExecutor } from "./work/thread-executor.ts";
import { beginSession, endSession, newWorkspace } from "./workspace.ts";

/** A worker's error arrives without its `code`, and DuckDB's has none, so the message is all there is to go by. */
function explained(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof SpeechprepError) return error;
  const again = "then run the same command again; its finished work is kept.";
  if (/ENOSPC|EDQUOT|No space left|quota exceeded/i.test(error.message)) {
    return new DataError(`The disk is full: ${error.message}`, `Free some space, ${again}`);
  }
  if (/EACCES|EPERM|EROFS|Permission denied/.test(error.message)) {
    return new DataError(`A file cannot be written: ${error.message}`, `Correct the permissions, ${again}`);
  }
  return error;
}

/** Sets a run up, hands it to `job` and clears up after it. Without `out`, it leaves nothing behind. */
export async function withRun<Result>(
  settings: Settings,
  out: string | undefined,
  { signal, onProgress }: RunControls,
  job: (run: Run) => Promise<Result>,
): Promise<Result> {
  const cleanUps: (() => unknown)[] = [];
  try {
    signal?.throwIfAborted();
    const targets = await Promise.all(settings.to.map((name) => targetNeeds(name, settings)));
    const threads = settings.jobs ?? availableParallelism();
    const workspace = newWorkspace(out);
    const executor = createThreadExecutor(threads, signal);
    cleanUps.push(() => executor.close());
    const catalogue = await Catalogue.open(workspace.scratchFolder, threads);
    const interrupt = (): void => catalogue.interrupt();
    signal?.addEventListener("abort", interrupt);
    let unlock: (() => void) | undefined;
    cleanUps.push(() => {
      signal?.removeEventListener("abort", interrupt);
      catalogue.close();
      unlock?.();
    });
    if (out !== undefined) unlock = await lockOutput(catalogue, workspace);
    beginSession(workspace);
    // The workers stop first, and the lock goes last, so that nothing writes without it.
    cleanUps.splice(1, 0, () => endSession(workspace));
    const report: Run["onProgress"] = (event) => {
      signal?.throwIfAborted();
      onProgress?.(event);
    };
    return await job({ settings, targets, catalogue, workspace, executor, signal, onProgress: report, notes: [] });
  } catch (error) {
    throw signal?.aborted ? signal.reason : explained(error);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
