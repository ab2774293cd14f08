import { AUDIO_EXTENSION } from "../file-names.ts";
import type { Source } from "../importer.ts";
import type { Reading } from "../reading.ts";

export async function read(source: Source, reading: Reading): Promise<void> {
  for await (const batch of reading.lineBatches(source.path)) {
    for (const { text, line } of batch) {
      const [audio = "", label] = text.split("\t");
      const spaced = new RegExp(`^(\\S+${AUDIO_EXTENSION}) +(.*)$`, "is").exec(text);
      if (label !== undefined) reading.add({ audio: audio.trim(), text: label, line });
      else if (spaced) reading.add({ audio: spaced[1], text: spaced[2], line });
      else reading.add({ line, code: "malformed-row", message: "there is no tab between the audio and the text" });
    }
  }
}
