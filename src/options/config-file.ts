import { readFile } from "node:fs/promises";
import iconv from "iconv-lite";
import { parse } from "yaml";
import { UsageError } from "../base/errors.ts";

function camelCase(key: string): string {
  return key.replace(/^--/, "").replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Reads options from YAML. Keys may be written `min-duration`, `min_duration` or `minDuration`. */
export async function readConfigFile(path: string): Promise<Record<string, unknown>> {
  const hint = "A config file is YAML with one `option: value` on each line.";
  let document: unknown;
  try {
    document = parse(iconv.decode(await readFile(path), "utf8")) ?? {};
  } catch (error) {
    throw new UsageError(`${path}: ${(error as Error).message.trimEnd()}`, hint);
  }
  if (typeof document !== "object" || Array.isArray(document)) throw new UsageError(`${path} holds no options.`, hint);
  const given = Object.entries(document as object).filter(([key, value]) => value !== null && key !== "$schema");
  return Object.fromEntries(given.map(([key, value]) => [camelCase(key), value]));
}
