import { homedir } from "node:os";
import { join } from "node:path";

/** The folder for all programs' caches. An empty variable counts as unset, as the XDG specification says. */
export function userCacheFolder(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}
