import assert from "node:assert/strict";
import { test } from "node:test";
import { PowerSpectrum } from "../../src/dsp/power-spectrum.ts";
import { inBlocks, noise } from "./support.ts";

test("every radix gives the powers of the DFT's definition, in each lane", () => {
  for (const half of [2, 6, 16, 25, 49, 64, 105, 143, 160, 256, 2 * 17 * 19, 23 * 9, 1024]) {
    const length = 2 * half;
    const samples = noise(4 * length, half);
    const spectrum = new PowerSpectrum(new Array(length).fill(1), length);
    inBlocks(samples, [samples.length], (block) => spectrum.compute(block.byteOffset, length));
    for (let bin = 0; bin <= half; bin++) {
      const lane = bin % 4;
      const frame = samples.subarray(lane * length, (lane + 1) * length);
      const part = (wave) => frame.reduce((sum, value, at) => sum + value * wave((Math.PI * bin * at) / half), 0);
      const error = Math.sqrt(spectrum.powers[4 * bin + lane]) - Math.hypot(part(Math.cos), part(Math.sin));
      assert.ok(Math.abs(error) < 1e-6 * Math.sqrt(length), `bin ${bin} of ${length}`);
    }
  }
});
