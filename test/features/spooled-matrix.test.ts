import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { encodeMatrix } from "../../src/features/kaldi-matrix.ts";
import { SpooledMatrix } from "../../src/features/spooled-matrix.ts";
import { folderWith } from "../support/folders.ts";
import { random } from "../support/signals.ts";

test("a matrix that goes through a file has the bytes of one that is held", () => {
  const blocks = fc.array(fc.integer({ min: 9, max: 200 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(blocks, fc.integer({ min: 1, max: 23 }), fc.boolean(), (sizes, columns, compressed) => {
      const next = random(columns);
      const parts = sizes.map((rows) => Float32Array.from({ length: rows * columns }, () => 40 * next() - 15));
      const spool = new SpooledMatrix(join(folderWith(), "spool"), columns, compressed);
      for (const part of parts) spool.append(part);
      const whole = Float32Array.from(parts.flatMap((part) => [...part]));
      assert.deepEqual(
        Buffer.concat([...spool.pieces()]),
        Buffer.from(encodeMatrix(whole, spool.rows, columns, compressed)),
      );
      spool.close();
    }),
    { seed: 1, numRuns: 40 },
  );
});
