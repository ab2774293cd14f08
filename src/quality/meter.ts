import { BandwidthMeter } from "./bandwidth.ts";
import { FlatTops } from "./clipping.ts";
import { BATCH_CHUNKS, CHUNK_SAMPLES, Fingerprint, GREATEST, LEAST, type Print, SQUARES, SUM } from "./fingerprint.ts";
import { LevelHistogram } from "./level-histogram.ts";
import { decibels, type Measures } from "./measures.ts";

/** Frames are the power of two of chunks that comes nearest to this. */
const FRAME_SECONDS = 0.014;
/** Even fluent speech pauses for this share of its frames. */
const NOISE_QUANTILE = 0.1;
/** Speech is what stands 3 dB above the noise. */
const SPEECH_OVER_NOISE = 2;
/** Silence is what stays within 6 dB of the noise; but always all that is 45 dB under the speech, and nothing within 18. */
const SILENCE_OVER_NOISE = 4;
const ALWAYS_SILENT = 10 ** -4.5;
const NEVER_SILENT = 10 ** -1.8;
/** The spectrum is sampled at gaps that grow by a frame each time, up to this many frames. */
const MAX_SPECTRUM_GAP = 24;
const FIRST_SPECTRUM_GAP = 5;

function rounded(value: number, scale: number): number {
  return Math.round(value * scale) / scale;
}

/** Measures one mono utterance after another, in constant memory. */
export class QualityMeter {
  readonly #fingerprint = new Fingerprint((address, count, summaries) => this.#addChunks(address, count, summaries));
  readonly #levels = new LevelHistogram();
  readonly #highTops = new FlatTops(1);
  readonly #lowTops = new FlatTops(-1);
  readonly #bandwidthMeters = new Map<number, BandwidthMeter>();
  #bandwidth: BandwidthMeter | undefined;
  #sampleRate = 0;
  #frameLength = 0;
  #frames = 0;
  #sum = 0;
  #totalPower = 0;
  #firstPower = 0;
  #lastPower = 0;
  #spectrumGap = 0;
  #nextSpectrumFrame = 0;

  begin(sampleRate: number): void {
    const chunks = 2 ** Math.round(Math.log2((sampleRate * FRAME_SECONDS) / CHUNK_SAMPLES));
    this.#frameLength = CHUNK_SAMPLES * Math.max(1, Math.min(BATCH_CHUNKS, chunks));
    this.#sampleRate = sampleRate;
    this.#bandwidth = this.#bandwidthMeters.get(this.#frameLength) ?? new BandwidthMeter(this.#frameLength);
    this.#bandwidthMeters.set(this.#frameLength, this.#bandwidth);
    for (const part of [this.#fingerprint, this.#levels, this.#highTops, this.#lowTops, this.#bandwidth]) part.reset();
    this.#frames = this.#sum = this.#totalPower = this.#firstPower = this.#lastPower = this.#nextSpectrumFrame = 0;
    this.#spectrumGap = FIRST_SPECTRUM_GAP;
  }

  push(samples: Float32Array): void {
    this.#fingerprint.push(samples);
  }

  end(): { measures: Measures; print: Print } {
    const print = this.#fingerprint.end();
    const { numSamples } = print;
    const noise = this.#levels.quantile(NOISE_QUANTILE);
    const speech = this.#levels.above(SPEECH_OVER_NOISE * noise).mean || noise;
    const silence = Math.min(NEVER_SILENT * speech, Math.max(ALWAYS_SILENT * speech, SILENCE_OVER_NOISE * noise));
    const sound = this.#levels.above(silence);
    const seconds = (samples: number): number =>
      Math.floor((1000 * Math.max(0, Math.min(numSamples, samples))) / this.#sampleRate) / 1000;
    const measures = {
      level_db: decibels(print.meanSquare),
      peak_db: decibels(print.peak ** 2),
      clipping: rounded((this.#highTops.count + this.#lowTops.count) / Math.max(1, numSamples), 1e6),
      dc_offset: rounded(this.#sum / Math.max(1, numSamples), 1e5),
      leading_silence: seconds(sound.start * this.#frameLength),
      trailing_silence: seconds(numSamples - sound.end * this.#frameLength),
      snr_db: Math.max(0, decibels(speech / noise - 1)),
      bandwidth_hz: Math.round(((this.#bandwidth as BandwidthMeter).end() * this.#sampleRate) / 2),
      start_db: decibels(speech && this.#firstPower / speech),
      end_db: decibels(speech && this.#lastPower / speech),
    };
    return { measures, print };
  }

  #addChunks(address: number, numSamples: number, summaries: Float32Array): void {
    const frameLength = this.#frameLength;
    let summary = 0;
    for (let start = 0; start < numSamples; start += frameLength) {
      const length = Math.min(frameLength, numSamples - start);
      let sum = 0;
      let squares = 0;
      for (let chunk = start; chunk < start + length; chunk += CHUNK_SAMPLES, summary += 4) {
        sum += summaries[summary + SUM] as number;
        squares += summaries[summary + SQUARES] as number;
        this.#highTops.add(address + chunk * 4, summaries[summary + GREATEST] as number);
        this.#lowTops.add(address + chunk * 4, summaries[summary + LEAST] as number);
      }
      this.#sum += sum;
      // Taking out each frame's own mean also takes out rumble, which is neither speech nor heard as noise.
      this.#addFrame(address + start * 4, length, Math.max(0, squares - (sum * sum) / length) / length);
    }
  }

  #addFrame(address: number, length: number, ownPower: number): void {
    const frame = this.#frames++;
    const isWhole = length === this.#frameLength;
    // A short last frame is made up from the one before it.
    const power =
      isWhole || frame === 0 ? ownPower : this.#lastPower + ((ownPower - this.#lastPower) * length) / this.#frameLength;
    if (frame === 0) this.#firstPower = power;
    this.#lastPower = power;
    this.#totalPower += power;
    this.#levels.add(frame, power);
    // Pauses say little about the band, so a frame must be within 10 dB of the mean so far.
    if (frame < this.#nextSpectrumFrame || !(isWhole || frame === 0) || 10 * power * this.#frames <= this.#totalPower)
      return;
    this.#bandwidth?.add(address);
    this.#nextSpectrumFrame = frame + this.#spectrumGap;
    this.#spectrumGap = Math.min(MAX_SPECTRUM_GAP, this.#spectrumGap + 1);
  }
}
