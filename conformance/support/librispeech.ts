import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readLines } from "../../test/support/command.ts";
import { sample } from "./peers.ts";

/** The LibriSpeech samples, in reading order. */
export function librispeech() {
  const root = sample("librispeech", "LibriSpeech");
  const listings = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".trans.txt"),
  );
  return listings.sort().flatMap((name) =>
    readLines(join(root, name)).map((line) => {
      const [id, ...words] = line.split(" ");
      return { id, path: join(root, dirname(name), `${id}.flac`), text: words.join(" ") };
    }),
  );
}
