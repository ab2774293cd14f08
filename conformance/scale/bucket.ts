import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { startSeaweed } from "../support/seaweed.ts";

type Server = Awaited<ReturnType<typeof startSeaweed>>;

/** Uploads a Kaldi directory, with paths that start from its new place. */
export async function putCorpus(server: Server, folder: string, prefix: string) {
  for (const name of readdirSync(folder)) {
    const bytes = readFileSync(join(folder, name));
    await server.put(`${prefix}/${name}`, name === "wav.scp" ? bytes.toString().replaceAll(`${folder}/`, "") : bytes);
  }
}

/** A hash of each object below a prefix, apart from the working state. */
export async function bucketSnapshot(server: Server, prefix: string) {
  const files: Record<string, string> = {};
  for (const name of (await server.list(`${prefix}/`)).keys()) {
    if (name.startsWith(".speechprep/")) continue;
    files[name] = createHash("md5")
      .update(await server.get(`${prefix}/${name}`))
      .digest("hex");
  }
  return files;
}
