import type { TargetOutput } from "../target-output.ts";

/** Writes `SPLIT/ctm` where words have times. Like Kaldi's `nbest-to-ctm`, it times them from their utterance's start. */
export async function writeCtm(output: TargetOutput): Promise<void> {
  const seconds = (place: number): string => `(word ->> ${place})::DOUBLE`;
  const line = `printf('%s 1 %.3f %.3f %s', id, ${seconds(1)}, ${seconds(2)} - ${seconds(1)}, word ->> 0)`;
  const lines = `array_to_string(list_transform(words::JSON::JSON[], lambda word: ${line}), chr(10))`;
  for (const { name, rows } of output.splits) {
    const timed = `(FROM ${rows}) WHERE words <> '[]'`;
    const [any] = await output.catalogue.all(`SELECT 1 FROM ${timed} LIMIT 1`);
    if (any) await output.lines(`${name}/ctm`, lines, timed);
  }
}
