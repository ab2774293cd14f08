// A model's normalisation rules are a byte count, a double-array trie of that size in the layout of darts-clone, and
// the replacements that its leaves point to, each ended by a NUL.
const HEADER_BYTES = 4;
const HAS_LEAF = 1 << 8;
const IS_VALUE = 1 << 31;

function childOffset(unit: number): number {
  return (unit >>> 10) << ((unit & (1 << 9)) >>> 6);
}

/** Applies the longest rule at each place. Throws on damaged bytes. */
export function characterMapper(map: Uint8Array): (text: string) => string {
  const bytes = Buffer.from(map);
  const trieEnd = HEADER_BYTES + bytes.readUInt32LE(0);
  if (trieEnd >= bytes.length) throw new Error("its normalisation rules are damaged");
  const units = new Int32Array((trieEnd - HEADER_BYTES) >>> 2);
  for (let at = 0; at < units.length; at++) units[at] = bytes.readInt32LE(HEADER_BYTES + at * 4);
  const root = childOffset(units[0] ?? 0);

  return (text) => {
    const source = Buffer.from(text);
    let mapped = "";
    let done = 0;
    for (let start = 0; start < source.length; start = Math.max(start + 1, done)) {
      let leaf = -1;
      let end = start;
      for (let at = start, node = root; at < source.length; at++) {
        const byte = source[at] as number;
        const unit = units[node ^ byte] ?? IS_VALUE;
        if ((unit & (IS_VALUE | 0xff)) !== byte) break;
        node ^= byte ^ childOffset(unit);
        if (!(unit & HAS_LEAF)) continue;
        leaf = node;
        end = at + 1;
      }
      if (leaf < 0) continue;
      const from = trieEnd + ((units[leaf] as number) & ~IS_VALUE);
      mapped += source.toString("utf8", done, start) + bytes.toString("utf8", from, bytes.indexOf(0, from));
      done = end;
    }
    return done === 0 ? text : mapped + source.toString("utf8", done);
  };
}
