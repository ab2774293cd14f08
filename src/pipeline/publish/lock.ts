import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DataError } from "../../base/errors.ts";
import type { Catalogue } from "../../corpus/catalogue.ts";
import { literal } from "../../corpus/sql.ts";
import type { Workspace } from "../workspace.ts";

/** The system's file locks belong to a process, so they do not keep two runs of one program apart. */
const heldHere = new Set<string>();

/**
 * Takes the output folder for this run, until the catalogue is closed and the returned function is called. DuckDB holds
 * a system lock on a database file, which works across machines and dies with its process; Node has no such call.
 */
export async function lockOutput(catalogue: Catalogue, { out, stateFolder }: Workspace): Promise<() => void> {
  const path = join(realpathSync(stateFolder), "lock");
  const busy = new DataError(`Another run is writing to ${out}.`, "Wait until it ends, or choose another --out.");
  if (heldHere.has(path)) throw busy;
  heldHere.add(path);
  const attach = (): Promise<unknown> =>
    catalogue.run(`ATTACH ${literal(path)} AS output_lock`).catch((error: Error) => {
      throw /Conflicting lock|Could not set lock|being used by another process/.test(error.message) ? busy : error;
    });
  try {
    await attach().catch((error: unknown) => {
      if (error === busy) throw error;
      // A run was killed while it made the file.
      rmSync(path, { force: true });
      return attach();
    });
  } catch (error) {
    heldHere.delete(path);
    throw error;
  }
  return () => heldHere.delete(path);
}
