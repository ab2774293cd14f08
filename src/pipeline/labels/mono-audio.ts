import { Rejection } from "../../base/errors.ts";
import { Resampler } from "../../dsp/resampler.ts";
import type { Clip } from "../workers/clip.ts";
import { toMono } from "../workers/clip-meter.ts";
import { reused } from "../workers/reuse.ts";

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
