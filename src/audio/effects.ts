import { Rejection } from "../base/errors.ts";
import { resampledLength } from "../dsp/resampled-length.ts";
import { Resampler } from "../dsp/resampler.ts";
import type { AudioBlock, AudioInfo, Effect } from "./audio-types.ts";
import { amplify, mixChannels } from "./channels.ts";
import { BLOCK_SAMPLES, type Decoder } from "./decoder.ts";

/** A speed counts to five decimal places. */
const SPEED_UNIT = 100_000;

function changed(info: AudioInfo, changes: Partial<AudioInfo>): AudioInfo {
  return { ...info, ...changes, format: "other" };
}

/** For effects that leave every sample in its place. `change` may overwrite the block. */
function mapBlocks(input: Decoder, channels: number, change: (block: AudioBlock) => AudioBlock): Decoder {
  return {
    info: changed(input.info, { channels }),
    async read() {
      const block = await input.read();
      return block && change(block);
    },
    seek: input.seek?.bind(input),
    close: () => input.close(),
  };
}

function pickChannel(input: Decoder, channel: number): Decoder {
  const { channels } = input.info;
  if (channel >= channels) {
    throw new Rejection("missing-channel", `channel ${channel + 1} is asked for, but the audio has only ${channels}`);
  }
  return channels === 1 ? input : mapBlocks(input, 1, (block) => block.slice(channel, channel + 1));
}

function mix(block: AudioBlock): AudioBlock {
  mixChannels(block, block[0] as Float32Array);
  return block.slice(0, 1);
}

function trim(input: Decoder, startSeconds: number, endSeconds = Number.POSITIVE_INFINITY): Decoder {
  const { sampleRate, numSamples } = input.info;
  const start = Math.round(startSeconds * sampleRate);
  const end = Math.round(endSeconds * sampleRate);
  let position: number | undefined;
  async function seek(sample: number): Promise<number> {
    position = (await input.seek?.(Math.min(start + sample, end))) ?? 0;
    return Math.max(0, position - start);
  }
  return {
    info: changed(input.info, { numSamples: Math.max(0, Math.min(end, numSamples) - start) }),
    async read() {
      if (position === undefined) await seek(0);
      for (let from = position as number; from < end; from = position) {
        const block = await input.read();
        if (!block) break;
        position = from + (block[0] as Float32Array).length;
        if (position > start) return block.map((plane) => plane.subarray(Math.max(0, start - from), end - from));
      }
      return undefined;
    },
    seek: input.seek && seek,
    close: () => input.close(),
  };
}

/** Gives `to` samples for every `from`, and says that they are at `sampleRate`. */
function resample(input: Decoder, from: number, to: number, sampleRate: number): Decoder {
  if (from === to) return input;
  // Feeding less at a time keeps the blocks short when they grow.
  const step = Math.ceil((BLOCK_SAMPLES * from) / to);
  let resamplers: Resampler[] | undefined;
  let waiting: AudioBlock = [];
  let ended = false;
  async function next(channels: Resampler[]): Promise<AudioBlock> {
    const block = waiting[0]?.length ? waiting : await input.read();
    ended = !block;
    waiting = block?.map((plane) => plane.subarray(step)) ?? [];
    return channels.map((resampler, channel) => {
      const plane = block?.[channel];
      return plane ? resampler.push(plane.subarray(0, step)) : resampler.flush();
    });
  }
  return {
    info: changed(input.info, { sampleRate, numSamples: resampledLength(input.info.numSamples, from, to) }),
    async read() {
      resamplers ??= Array.from({ length: input.info.channels }, () => new Resampler(from, to));
      while (!ended) {
        const block = await next(resamplers);
        if (block[0]?.length) return block;
      }
      return undefined;
    },
    close() {
      for (const resampler of resamplers ?? []) resampler.release();
      input.close();
    },
  };
}

/** The result owns `input`. An effect that would change nothing returns it as it is. */
export function applyEffect(input: Decoder, effect: Effect): Decoder {
  const { channels, sampleRate } = input.info;
  switch (effect.kind) {
    case "channel":
      return pickChannel(input, effect.channel);
    case "mix":
      return channels === 1 ? input : mapBlocks(input, 1, mix);
    case "gain":
      return effect.factor === 1 ? input : mapBlocks(input, channels, (block) => amplify(block, effect.factor));
    case "trim":
      return trim(input, effect.startSeconds, effect.endSeconds);
    case "rate":
      return resample(input, sampleRate, effect.sampleRate, effect.sampleRate);
    case "speed":
      return resample(input, Math.round(effect.factor * SPEED_UNIT), SPEED_UNIT, sampleRate);
  }
}
