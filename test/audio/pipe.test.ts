import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseWavScpEntry } from "../../src/audio/pipe.ts";

const rate = (sampleRate) => ({ kind: "rate", sampleRate });
const mix = { kind: "mix" };

const UNDERSTOOD = {
  "flac -c -d -s F |": [],
  "/usr/bin/flac -cds 'F'|": [],
  "cat F |": [],
  "sph2pipe -f wav -p -c 2 F |": [{ kind: "channel", channel: 1 }],
  "sox F -r 16k -b 16 -c 1 -e signed -t wav - |": [mix, rate(16000)],
  "sox --vol 0.5 F -t wavpcm - remix 1 trim 1.5 =4 rate 8000 |": [
    { kind: "gain", factor: 0.5 },
    { kind: "channel", channel: 0 },
    { kind: "trim", startSeconds: 1.5, endSeconds: 4 },
    rate(8000),
  ],
  "sox F -t wav - trim 1:00 2 |": [{ kind: "trim", startSeconds: 60, endSeconds: 62 }],
  "flac -c -d -s F | sox -t wav - -t wav - speed 1.1 |": [{ kind: "speed", factor: 1.1 }],
  "ffmpeg -v 8 -i F -f wav -ar 16000 -ac 1 -acodec pcm_s16le -|": [mix, rate(16000)],
};

for (const [entry, effects] of Object.entries(UNDERSTOOD)) {
  test(`understands ${entry}`, () => {
    assert.deepEqual(parseWavScpEntry(entry), effects.length > 0 ? { path: "F", effects } : { path: "F" });
  });
}

test("a pipe that is not wholly understood stays a command", () => {
  for (const command of [
    "cat $HOME/F",
    "cat F; cat G",
    "cat *.wav",
    "cat F | cat G",
    "sox F -t wav - reverb",
    "sox -r 8000 F -t wav -",
    "sox -n -t wav - synth 1 sine 440",
    "ffmpeg -ss 3 -i F -f wav -",
    "ffmpeg -i concat:F -f wav -",
  ]) {
    assert.deepEqual(parseWavScpEntry(`${command} |`), { path: command, command: true });
  }
});

test("paths and ark offsets are not pipes", () => {
  assert.deepEqual(parseWavScpEntry("C:\\my clips\\a.wav"), { path: "C:\\my clips\\a.wav" });
  assert.deepEqual(parseWavScpEntry("data/wav.ark:1024"), { path: "data/wav.ark", offset: 1024 });
});

test("any quoted path comes back as it was", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (name) => {
    const quoted = `'/${name.replaceAll("'", "'\\''")}'`;
    assert.deepEqual(parseWavScpEntry(`flac -c -d -s ${quoted} |`), { path: `/${name}` });
  });
  fc.assert(property, { seed: 1 });
});

test("any mixture of known words gives a command, or effects with usable numbers", () => {
  const words = fc.constantFrom(...Object.keys(UNDERSTOOD).join(" ").split(" "), "0", "-1", "1e999", "=", "'");
  const property = fc.property(fc.constantFrom(...Object.keys(UNDERSTOOD)), words, fc.nat(14), (entry, word, at) => {
    const { effects = [] } = parseWavScpEntry(entry.split(" ").toSpliced(at, 1, word).join(" "));
    for (const { kind, ...numbers } of effects) {
      assert.ok(Object.values(numbers).every((value) => value >= 0 && value < 1e6));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
