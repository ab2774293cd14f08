import type { Run } from "../run.ts";
import { SAME_RECORDING } from "./probe.ts";

export function sampleAt(seconds: string): string {
  return `floor(least(${seconds}, 1e9) * r.sample_rate + 0.5)::BIGINT`;
}

/**
 * Joins rows like those of `imported` with their `recordings` and `cleaned` texts, into the table that the later
 * stages work on:
 *
 * - `span_start`, `span_end`: the samples that the source asks for. `span_end` is NULL for the end of the recording.
 * - `start_sample`, `num_samples`: the samples that are used, once the true length and any trimming are known.
 * - `origin`: the `seq` of the utterance that a speed-perturbed one was made from, or else its own.
 * - `split`: NULL stands for `train`.
 */
export async function createUtterances({ catalogue, settings }: Run, from: string, table: string): Promise<void> {
  const asked = typeof settings.channels === "number" ? settings.channels : "NULL";
  const end = `if(i.end_seconds IS NULL, NULL, ${sampleAt("i.end_seconds")})`;
  await catalogue.run(`CREATE TABLE ${table} AS
    SELECT i.seq, i.seq AS origin, i.id, i.audio, i.access, r.rec, r.name AS recording,
      if(r.channels = 1, nullif(coalesce(i.channel, ${asked}), 0), coalesce(i.channel, ${asked})) AS channel,
      i.raw_text, coalesce(c.text, i.raw_text, '') AS text, i.speaker, i.gender, i.language, i.split, i.extra,
      i.file, i.line, i.listed_seconds, i.start_seconds, i.end_seconds,
      r.format, r.sample_rate, r.channels, r.recording_samples, r.estimated, r.seekable, r.bytes, r.version,
      ${sampleAt("coalesce(i.start_seconds, 0)")} AS span_start,
      if(r.estimated, ${end}, nullif(${end}, r.recording_samples)) AS span_end,
      span_start AS start_sample, greatest(least(span_end, r.recording_samples), span_start) - span_start AS num_samples,
      1::DOUBLE AS speed, 1 AS repeats,
      coalesce(i.code, r.code, c.code) AS code,
      CASE WHEN i.code IS NOT NULL THEN i.message ELSE coalesce(r.message, c.message) END AS message
    FROM ${from} i LEFT JOIN recordings r ON ${SAME_RECORDING} LEFT JOIN cleaned c ON c.seq = i.seq;
    DROP TABLE ${from}; DROP TABLE recordings`);
}
