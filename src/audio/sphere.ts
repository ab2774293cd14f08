import { Rejection } from "../base/errors.ts";
import { checkLayout, type Decoder, type HeaderReader, truncated } from "./decoder.ts";
import { PcmDecoder, type PcmKind, pcmCoding } from "./pcm-decoder.ts";

const MAX_HEADER_BYTES = 1 << 16;
const FIELD = /^(\w+) +-(?:i|r|s\d+) +(\S+)/gm;
const TYPES: ReadonlyMap<string, PcmKind["type"]> = new Map([
  ["pcm", "signed"],
  ["ulaw", "mu-law"],
  ["mu-law", "mu-law"],
  ["alaw", "a-law"],
]);

async function readFields(header: HeaderReader): Promise<{ start: number; fields: Map<string, string> }> {
  const start = Number.parseInt((await header.need(8, 8)).toString("latin1"), 10);
  if (!(start >= 16 && start <= MAX_HEADER_BYTES)) {
    throw new Rejection("corrupt-audio", "the SPHERE header does not give its own length");
  }
  const [text = ""] = (await header.need(0, start)).toString("latin1").split("\nend_head", 1);
  return { start, fields: new Map(Array.from(text.matchAll(FIELD), ([, name = "", value = ""]) => [name, value])) };
}

/** NIST SPHERE. Undefined when the samples are compressed. */
export async function openSphere(header: HeaderReader): Promise<Decoder | undefined> {
  const { start, fields } = await readFields(header);
  const type = TYPES.get(fields.get("sample_coding")?.toLowerCase() ?? "pcm");
  const byteOrder = fields.get("sample_byte_format") ?? "01";
  if (!type || !/^\d+$|^mu-law$/.test(byteOrder)) return undefined;
  const sampleRate = Number(fields.get("sample_rate") ?? 0);
  const channels = Number(fields.get("channel_count") ?? 1);
  checkLayout(sampleRate, channels);
  const width = type === "signed" ? Number(fields.get("sample_n_bytes") ?? 2) : 1;
  if (![1, 2, 3, 4].includes(width)) throw new Rejection("corrupt-audio", `the header gives ${width}-byte samples`);
  const coding = pcmCoding({ type, width, bigEndian: !byteOrder.startsWith("0") }, channels);

  const { source } = header;
  const available = coding.samplesIn(source.size - start);
  // A writer that cannot go back leaves the count out, or at 0.
  const numSamples = Number(fields.get("sample_count") ?? 0) || (source.runsOn ? 0 : available);
  if (!Number.isInteger(numSamples) || numSamples < 0) {
    throw new Rejection("corrupt-audio", `the header gives ${numSamples} samples`);
  }
  if (numSamples > available) throw truncated(available, numSamples, "samples");
  // libsndfile goes by the size of the file, and not by the count.
  const format = numSamples === available || source.runsOn ? "sphere" : "other";
  const info = { format, sampleRate, channels, numSamples, estimated: false } as const;
  return new PcmDecoder(source, info, coding, start, numSamples * coding.packetBytes);
}
