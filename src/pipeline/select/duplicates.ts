import type { Catalogue } from "../../corpus/catalogue.ts";

/** Makes `duplicates` (`seq`, `twins`): the kept utterances whose audio is another's too, under the first one's `seq`. */
export async function findDuplicates(catalogue: Catalogue): Promise<void> {
  // Where nothing was decoded, only rows that name the very same samples can be told to be alike.
  await catalogue.run(`
    CREATE TABLE identities AS
      SELECT u.seq, coalesce(('0x' || s.audio_hash)::UBIGINT,
        hash(concat_ws('/', rec, start_sample, num_samples, channel))) AS identity
      FROM utterances u LEFT JOIN scans s USING (seq) WHERE u.code IS NULL AND s.silent IS NOT TRUE;
    CREATE TABLE duplicates AS SELECT seq, twins FROM identities
      JOIN (SELECT identity, min(seq) AS twins FROM identities GROUP BY identity HAVING count(*) > 1) USING (identity);
    DROP TABLE identities`);
}

/** Rejects the training copies of held-out audio, and remarks on the other copies. */
export async function settleDuplicates(catalogue: Catalogue): Promise<void> {
  await catalogue.run(`
    CREATE TABLE copies AS SELECT seq, twins, id, text, s.split, role
      FROM duplicates JOIN utterances u USING (seq) JOIN splits s ON s.split = coalesce(u.split, 'train')
      WHERE code IS NULL;
    UPDATE utterances u SET code = 'held-out-copy', message = 'the same audio as ' || held.name
      FROM copies c JOIN (
        SELECT twins, arg_min(id || ' in ' || split, seq) AS name FROM copies WHERE role <> 'train' GROUP BY twins) held
        USING (twins)
      WHERE u.seq = c.seq AND c.role = 'train';
    DELETE FROM copies WHERE role = 'train' AND twins IN (SELECT twins FROM copies WHERE role <> 'train');
    INSERT INTO findings
      SELECT c.seq, 'duplicate-audio',
        'the same audio as ' || first.id || if(c.text = first.text, '', ', which has another label')
      FROM copies c JOIN (SELECT DISTINCT ON (twins) * FROM copies ORDER BY twins, seq) first USING (twins)
      WHERE c.seq > first.seq;
    DROP TABLE copies; DROP TABLE duplicates`);
}
