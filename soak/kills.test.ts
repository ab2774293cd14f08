import { test } from "node:test";
import { killTrials } from "../test/scale/kill-trials.ts";

test("100 runs that are killed at seeded moments all resume to the bytes of a clean run", async (context) => {
  context.diagnostic(JSON.stringify(await killTrials(100, true)));
});
