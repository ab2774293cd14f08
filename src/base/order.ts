/** Order by UTF-8 bytes, as Kaldi and the catalogue sort. JavaScript's own order differs beyond U+FFFF. */
export function byteOrder(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (left.charCodeAt(index) !== right.charCodeAt(index)) {
      return (left.codePointAt(index) as number) - (right.codePointAt(index) as number);
    }
  }
  return left.length - right.length;
}
