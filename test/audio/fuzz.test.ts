import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { openAudio } from "../../src/audio/open-audio.ts";
import { kernels } from "../../src/kernels/instance.ts";
import { folderWith } from "../support/folders.ts";
import { random, voiceWav } from "../support/signals.ts";
import { chunk, decode, fileOf, fixture, resealOgg, riff, sphere } from "./support.ts";

const RUNS = Number(process.env.SPEECHPREP_FUZZ_RUNS ?? 120);
const MAX_KERNEL_BYTES = 1 << 26;
const MAX_VALUES = 1 << 24;
const EDGES = [0, 1, 0x7f, 0x80, 0xfe, 0xff];

// What would go to ffmpeg is not for our parsers.
process.env.PATH = folderWith();

const samples = voiceWav(0.05).subarray(44);
const names = readdirSync(new URL("../fixtures/audio", import.meta.url)).filter((name) => !/\.(sh|m4a)$/.test(name));
const SEEDS = {
  ...Object.fromEntries(names.map((name) => [name, fixture(name)])),
  "plain WAV": riff(samples, { before: [chunk("LIST", Buffer.alloc(5))] }),
  "float WAV": riff(Buffer.alloc(64), { tag: 3, bits: 32, channels: 2, mark: "RIFX" }),
  RF64: riff(samples, { mark: "RF64", before: [chunk("ds64", Buffer.alloc(28))] }),
  SPHERE: sphere(samples, { sample_count: 800, sample_n_bytes: 2, sample_coding: "pcm", sample_byte_format: "01" }),
};

function mutate(seed, next) {
  const below = (limit) => Math.floor(limit * next());
  let bytes = Buffer.from(seed);
  for (let edits = 1 + below(4); edits > 0; edits--) {
    const at = below(next() < 0.6 ? Math.min(bytes.length, 200) : bytes.length);
    const end = Math.min(bytes.length, at + 1 + below(4));
    const kind = below(10);
    if (kind < 4) bytes[at] ^= 1 << below(8);
    else if (kind < 8) bytes.fill(next() < 0.6 ? EDGES[below(EDGES.length)] : below(256), at, end);
    else if (kind === 8) bytes = Buffer.concat([bytes.subarray(0, at), bytes.subarray(below(bytes.length))]);
    else bytes = bytes.subarray(0, below(bytes.length));
  }
  return next() < 0.8 ? resealOgg(bytes) : bytes;
}

async function play(path, seekTo) {
  const reader = await openAudio({ path });
  try {
    const { channels, numSamples, estimated } = reader.info;
    assert.ok(Number.isSafeInteger(numSamples) && numSamples >= 0);
    let position = seekTo ? ((await reader.seek?.(seekTo)) ?? 0) : 0;
    for (let block = await reader.read(); block; block = await reader.read()) {
      assert.equal(block.length, channels);
      assert.ok(block.every((plane) => plane.length === block[0].length && plane.every(Number.isFinite)));
      position += block[0].length;
      assert.ok(block[0].length > 0 && position * channels < MAX_VALUES);
    }
    if (!estimated) assert.equal(position, numSamples);
  } finally {
    reader.close();
  }
}

for (const [name, seed] of Object.entries(SEEDS)) {
  test(`damaged ${name} decodes to its stated length, or is rejected by name`, async () => {
    const path = fileOf(seed);
    const intact = await decode(seed);
    for (let run = 0; run < RUNS; run++) {
      const next = random(run);
      writeFileSync(path, mutate(seed, next));
      await play(path, next() < 0.3 ? Math.floor(1e5 * next() ** 2) : 0).catch((error) => {
        if (error.name !== "Rejection") throw new Error(`run ${run}`, { cause: error });
      });
    }
    assert.deepEqual(await decode(seed), intact);
    assert.ok(kernels().memory.buffer.byteLength < MAX_KERNEL_BYTES);
  });
}
