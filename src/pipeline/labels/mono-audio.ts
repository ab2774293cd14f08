import { Rejection } from "../../base/errors.ts";
import { Resampler } from "../../dsp/resampler.ts";
import type { Clip } from "../workers/clip.ts";
import { toMono } from "../workers/clip-meter.ts";
import { locationOf } from "../workers/location.ts";
import { RecordingSpans } from "../workers/recording-spans.ts";
import { reused } from "../workers/reuse.ts";
import type { AudioItem } from "./contract.ts";

export async function withRecording<Result>(
  item: AudioItem,
  from: number,
  use: (spans: RecordingSpans) => Promise<Result>,
): Promise<Result> {
  const spans = await RecordingSpans.open(locationOf(item), from);
  try {
    if ((spans.version ?? null) === item.version) return await use(spans);
    throw new Rejection("changed-audio", `${item.audio} changed after its header was read`);
  } finally {
    spans.close();
  }
}

/** Plays one channel of a clip, or the mix of them all, at a rate. The samples are in kernel memory. */
export async function playMono(
  clip: Clip,
  channel: number | null,
  rate: number,
  consume: (samples: Float32Array) => void | Promise<void>,
): Promise<void> {
  if ((channel ?? 0) >= clip.channels) {
    throw new Rejection("no-such-channel", `channel ${channel} is asked for, but the audio has ${clip.channels}`);
  }
  const resampler = reused(`mono ${clip.sampleRate} ${rate}`, () => new Resampler(clip.sampleRate, rate));
  resampler.reset();
  await clip.play((block) => consume(resampler.push(block[channel ?? -1] ?? toMono(block))));
  await consume(resampler.flush());
}
