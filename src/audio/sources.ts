import { Rejection, systemCode } from "../base/errors.ts";
import { openFile } from "../storage/files.ts";
import type { ByteSource } from "../storage/store.ts";

const MISSING = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);
const UNREADABLE: Readonly<Record<string, string>> = {
  EACCES: "may not be read",
  EPERM: "may not be read",
  EISDIR: "is a folder",
  ELOOP: "is a link that leads to itself",
  ENXIO: "is not a file",
};

/** A fault of one path as a rejection. A fault of the machine or the network stays as it is. */
export function asRejection(error: unknown, path: string): unknown {
  const code = systemCode(error) ?? "";
  if (MISSING.has(code)) return new Rejection("missing-audio", `${path} does not exist`);
  const reason = UNREADABLE[code];
  return reason ? new Rejection("unreadable-audio", `${path} ${reason}`) : error;
}

/** A file, or the part of it that starts at `offset`. */
export async function openRange(path: string, offset = 0, length?: number): Promise<ByteSource> {
  const file = await openFile(path);
  if (offset === 0 && length === undefined) return file;
  const size = length ?? file.size - offset;
  if (offset + (length ?? 1) > file.size) {
    file.close();
    throw new Rejection("truncated-audio", `${path} has ${file.size} bytes, too few for an entry at byte ${offset}`);
  }
  return {
    size,
    version: file.version,
    read: (target, position) => file.read(target.subarray(0, Math.max(0, size - position)), offset + position),
    close: () => file.close(),
  };
}
