import path from "node:path";

const REMOTE_PREFIX = "s3://";

/** Whether a path is an `s3://` address, which `node:path` would mangle. */
export function isRemote(location: string): boolean {
  return location.startsWith(REMOTE_PREFIX);
}

export function isAbsolute(location: string): boolean {
  return isRemote(location) || path.isAbsolute(location);
}

/** The absolute form of `location`, which starts from `base` when it is relative. */
export function resolvePath(location: string, base: string = process.cwd()): string {
  if (!isRemote(location) && (path.isAbsolute(location) || !isRemote(base))) return path.resolve(base, location);
  const address = isRemote(location) ? location : `${base}/${location}`;
  return `s3:/${path.posix.resolve("/", address.slice(REMOTE_PREFIX.length))}`;
}

/** A cheap join of an absolute folder and the name of one of its entries. */
export function childPath(folder: string, name: string): string {
  const separator = isRemote(folder) ? "/" : path.sep;
  return folder.endsWith(separator) ? folder + name : folder + separator + name;
}

/** The folder that holds `location`. A root or a bucket is its own parent. */
export function parentPath(location: string): string {
  if (!isRemote(location)) return path.dirname(location);
  const slash = location.lastIndexOf("/");
  return slash < REMOTE_PREFIX.length ? location : location.slice(0, slash);
}
