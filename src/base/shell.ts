/** A pattern for the words that a POSIX shell takes without quotes. */
const PLAIN_WORD = String.raw`^[\w@%+=:,./-]+$`;

export function shellWord(text: string): string {
  return new RegExp(PLAIN_WORD).test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The same in SQL, where `text` is an expression. */
export function shellWordSql(text: string): string {
  return String.raw`if(regexp_matches(${text}, '${PLAIN_WORD}'), ${text}, '''' || replace(${text}, '''', '''\''''') || '''')`;
}
