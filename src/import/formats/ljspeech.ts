import { audioStem } from "../file-names.ts";
import type { Source } from "../importer.ts";
import type { Reading } from "../reading.ts";
import { requiredEntry } from "../source.ts";

/** Other corpora borrow the layout, so only the original's own ids tell the speaker. */
const ORIGINAL_ID = /^LJ\d{3}-\d{4}$/;
const ORIGINAL_SPEAKER = { speaker: "LJ", gender: "f", language: "en" };

export async function read(source: Source, reading: Reading): Promise<void> {
  const file = requiredEntry(source, "metadata.csv", "file");
  for await (const batch of reading.lineBatches(file)) {
    for (const { text: content, line } of batch) {
      const fields = content.split("|");
      const [name = "", original = "", normalised] = fields;
      const id = audioStem(name.trim());
      if (fields.length < 2 || fields.length > 3) {
        const message = "expected ID|TEXT or ID|TEXT|NORMALISED TEXT, with no bar in the text";
        reading.add({ id: fields.length > 1 ? id : undefined, file, line, code: "malformed-row", message });
        continue;
      }
      const text = normalised || original;
      const extra = text === original ? undefined : { original_text: original };
      reading.add({ id, audioKey: id, text, extra, file, line, ...(ORIGINAL_ID.test(id) && ORIGINAL_SPEAKER) });
    }
  }
  await reading.addAudioBelow(requiredEntry(source, "wavs", "folder"));
}
