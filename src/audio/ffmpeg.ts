import { type ChildProcessByStdio, spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { DataError, Rejection, systemCode } from "../base/errors.ts";
import { Scratch } from "../kernels/memory.ts";
import { chunksOf } from "../storage/files.ts";
import type { AudioSource } from "./audio-source.ts";
import type { AudioBlock, AudioInfo } from "./audio-types.ts";
import type { Container } from "./containers.ts";
import { checkLayout, type Decoder, truncated } from "./decoder.ts";
import { decodeFloats, deinterleave } from "./planes.ts";
import { type Spool, spool } from "./spool.ts";

/** Endings that say nothing about the file. */
const STOPPED: readonly unknown[] = ["SIGKILL", "SIGTERM", "SIGINT"];

/** Sun AU is the simplest stream that states its layout: the offset of the samples, the rate and the channels. */
const AU_HEADER_BYTES = 24;
const FAULT =
  /\[(?:error|fatal|panic)\] (.*)|\[warning\] (.*(?:corrupt input packet|Packet corrupt|mode is not implemented))/;
const DURATION = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/;
const CUT_SHORT = /moov atom not found|partial file|ended prematurely|truncat|corrupt input packet|Packet corrupt/i;
const NO_AUDIO = /matches no streams/;
const NO_DECODER = /not found for input|no decoder|not implemented|not supported|unsupported|Unknown input format/i;

/** These state the length of their sound, and ffmpeg says nothing when the file holds less. */
const STATES_LENGTH = new Set(["aiff", "caf", "nistsphere", "wv", "ape", "tta"]);
const LENGTH_TOLERANCE_SECONDS = 0.1;

function argumentsFor(path: string, demuxer: string): string[] {
  return [
    ...["-nostdin", "-hide_banner", "-nostats", "-loglevel", "level+info", "-xerror", "-threads", "1"],
    ...["-protocol_whitelist", "file", "-f", demuxer, "-i", `file:${resolve(path)}`],
    ...["-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32be", "-f", "au", "pipe:1"],
  ];
}

/** One run of ffmpeg: its output, and what its log says. */
class FfmpegRun {
  readonly #child: ChildProcessByStdio<null, Readable, Readable>;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #container: Container;
  readonly #ended: Promise<Error | number | string | null>;
  /** What the container claims, or 0. */
  readonly seconds: Promise<number>;
  #held: Buffer = Buffer.alloc(0);
  #fault: string | undefined;
  #caughtSignal = false;

  constructor(path: string, container: Container) {
    const env = { ...process.env, AV_LOG_FORCE_NOCOLOR: "1" };
    const child = spawn("ffmpeg", argumentsFor(path, container.demuxer), {
      env,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    this.#child = child;
    this.#container = container;
    this.#chunks = child.stdout[Symbol.asyncIterator]();
    this.#ended = new Promise((settle) =>
      child.on("error", settle).on("close", (status, signal) => settle(status ?? signal)),
    );
    this.seconds = new Promise((settle) => {
      const log = createInterface({ input: child.stderr }).on("close", () => settle(0));
      log.on("line", (line) => {
        this.#caughtSignal ||= line.startsWith("[info] Exiting normally, received signal");
        const [, error, warning] = FAULT.exec(line) ?? [];
        // Paths would make the message differ from run to run.
        this.#fault ??= (error ?? warning)?.replace(/^file:.*: /, "");
        const [, hours, minutes, seconds] = DURATION.exec(line) ?? [];
        if (seconds) settle(3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
        else if (line.includes("Stream mapping:")) settle(0);
      });
    });
  }

  /** Whole units of `unitBytes`, at most `limit` of them. Undefined once ffmpeg has ended well. */
  async take(unitBytes: number, limit = Number.POSITIVE_INFINITY): Promise<Buffer | undefined> {
    while (this.#held.length < unitBytes) {
      const { value, done } = await this.#chunks.next();
      if (done) return this.#checkEnd();
      this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, value]) : value;
    }
    const taken = this.#held.subarray(0, unitBytes * Math.min(limit, Math.floor(this.#held.length / unitBytes)));
    this.#held = this.#held.subarray(taken.length);
    return taken;
  }

  async #checkEnd(): Promise<undefined> {
    const outcome = await this.#ended;
    const { name } = this.#container;
    if (["ENOENT", "EACCES"].includes(systemCode(outcome) ?? "")) {
      throw new Rejection("needs-ffmpeg", `the file is ${name}, and ffmpeg is not on the PATH`);
    }
    if (outcome instanceof Error) throw outcome;
    if (STOPPED.includes(outcome) || this.#caughtSignal) {
      throw new DataError(
        "ffmpeg was stopped from outside.",
        "Check the memory limit, and run the same command again.",
      );
    }
    if (outcome === 0 && this.#fault === undefined) return undefined;
    const fault = this.#fault ?? "it gives no reason";
    if (NO_AUDIO.test(fault)) throw new Rejection("not-audio", `the file is ${name} without sound`);
    const code = CUT_SHORT.test(fault) ? "truncated-audio" : NO_DECODER.test(fault) ? "unsupported-audio" : undefined;
    throw new Rejection(code ?? "corrupt-audio", `the file is ${name}, and ffmpeg fails on it: ${fault}`);
  }

  stop(): void {
    this.#child.kill("SIGKILL");
    this.#child.stdout.destroy();
  }
}

async function readInfo(run: FfmpegRun): Promise<AudioInfo> {
  const header = await run.take(AU_HEADER_BYTES, 1);
  if (!header) throw new Rejection("empty-audio", "the file has no samples");
  const sampleRate = header.readUInt32BE(16);
  const channels = header.readUInt32BE(20);
  checkLayout(sampleRate, channels);
  const annotationBytes = header.readUInt32BE(4) - AU_HEADER_BYTES;
  if (annotationBytes > 0) await run.take(annotationBytes, 1);
  const numSamples = Math.round((await run.seconds) * sampleRate);
  return { format: "other", sampleRate, channels, numSamples, estimated: true };
}

/** Decodes the first audio stream. Where its layout changes midway, ffmpeg converts the rest to the first. */
export async function openWithFfmpeg(source: AudioSource, container: Container): Promise<Decoder> {
  if (source.runsOn) throw new Rejection("unsupported-audio", `the entry is ${container.name}, with no stated length`);
  const copy: Spool | undefined = source.localPath ? undefined : await spool(chunksOf(source));
  const run = new FfmpegRun(copy?.path ?? (source.localPath as string), container);
  const interleaved = new Scratch(Float32Array);
  const planes = new Scratch(Float32Array);
  function close(): void {
    run.stop();
    copy?.remove();
    interleaved.release();
    planes.release();
  }
  const info = await readInfo(run).catch((error) => {
    close();
    throw error;
  });
  let decoded = 0;
  async function read(): Promise<AudioBlock | undefined> {
    const bytes = await run.take(4 * info.channels);
    if (!bytes) {
      const short = info.numSamples - decoded > LENGTH_TOLERANCE_SECONDS * info.sampleRate;
      if (short && STATES_LENGTH.has(container.demuxer)) throw truncated(decoded, info.numSamples, "samples");
      return undefined;
    }
    const values = bytes.length / 4;
    decoded += values / info.channels;
    const samples = interleaved.take(values + 3);
    new Uint8Array(samples.buffer, samples.byteOffset).set(bytes);
    decodeFloats(samples.byteOffset, values, 4, true, samples.byteOffset);
    return deinterleave(samples, values / info.channels, info.channels, planes);
  }
  return { info, read, close };
}
