const TOLERANCE_SECONDS = 0.0005;

/** A corpus may be moved, so only the file's name counts, and its folder's too where no text vouches for the row. */
function audioName(path: string): string {
  return `parse_path(${path}, 'both_slash')[if(trim(c.source.text) <> '', -1, -2):]`;
}

function differs(now: string, before: string): string {
  return `abs(coalesce(${now}) - coalesce(${before})) > ${TOLERANCE_SECONDS}`;
}

/** A source that has taken the correction over has not changed against it. */
const CHANGE = `CASE
  WHEN r.seq IS NULL THEN 'no utterance has this id'
  WHEN c.source IS NULL THEN NULL
  WHEN r.raw_text IS DISTINCT FROM c.source.text AND (r.raw_text = c.text) IS NOT TRUE
    THEN concat('the source''s text was "', c.source.text[:200], '", and is now "', r.raw_text[:200], '"')
  WHEN ${audioName("r.audio")} IS DISTINCT FROM ${audioName("c.source.audio")}
    THEN concat('the audio was ', c.source.audio, ', and is now ', r.audio)
  WHEN ${differs("r.start_seconds, 0", "c.source.start, 0")} OR ${differs("r.end_seconds, -1", 'c.source."end", -1')}
    THEN 'the segment has other times now' END`;

/**
 * A query that gives the table `corrections` the `seq` and `raw_text` of their rows, and `change`: why one cannot be
 * applied. `rows` has seq, id, raw_text, audio, start_seconds, end_seconds and code. Only rejected rows share ids.
 */
export function matchCorrections(rows: string): string {
  return `WITH pairs AS (
      SELECT c.*, r.seq, r.raw_text, r.audio, r.code, r.audio IS NOT DISTINCT FROM c.source.audio AS same_path,
        ${CHANGE} AS difference
      FROM corrections c LEFT JOIN ${rows} r ON r.id = c.id),
    best AS (
      SELECT *, coalesce(difference, CASE WHEN NOT same_path AND (source IS NOT NULL OR code IS NOT NULL)
        AND count(DISTINCT audio) FILTER (difference IS NULL) OVER (PARTITION BY line) > 1
        THEN 'several utterances have this id' END) AS change
      FROM pairs
      QUALIFY row_number() OVER (PARTITION BY line ORDER BY difference IS NOT NULL, NOT same_path, code IS NOT NULL, seq) = 1),
    latest AS (
      FROM best QUALIFY seq IS NULL
        OR row_number() OVER (PARTITION BY seq ORDER BY change IS NULL OR same_path DESC, line DESC) = 1)
    SELECT line, id, text, verdict, despite, "where", source, seq, raw_text, change FROM latest
    WHERE text IS NOT NULL OR verdict IS NOT NULL`;
}
