import { join } from "node:path";
import * as z from "zod";
import { Catalogue } from "../../src/corpus/catalogue.ts";
import { textOptions } from "../../src/options/text-options.ts";
import { createTextCleaner } from "../../src/text/cleaner.ts";
import { folderWith } from "../support/folders.ts";

export function settingsOf(options = {}) {
  return z.object(textOptions).parse(options);
}

export function cleanerFor(text, language?) {
  return createTextCleaner(settingsOf({ text, language }));
}

/** Runs `use` on a catalogue that holds one table, whose rows are numbered in `seq`. */
export async function withTable(table, columns, rows, use) {
  const catalogue = await Catalogue.open(join(folderWith(), "scratch"), 2);
  try {
    await catalogue.createTable(table, columns);
    const writer = catalogue.writer(table, columns);
    for (const [seq, row] of rows.entries()) writer.add({ seq, ...row });
    await writer.finish();
    return await use(catalogue);
  } finally {
    catalogue.close();
  }
}
