/** How much of a corpus: a length of audio, a count, or a share of the length from 0 to 1. */
export interface Amount {
  readonly unit: "seconds" | "utterances" | "share";
  readonly value: number;
}

/** A split that is held out of training. */
export interface HeldOut {
  readonly name: string;
  readonly amount: Amount;
}

const SECONDS_IN: Readonly<Record<string, number>> = { h: 3600, m: 60, min: 60, s: 1 };

/** Reads `2h`, `30m`, `90s`, `5%` or `500`. */
export function parseAmount(text: string): Amount | undefined {
  const [, digits, suffix] = /^(\d+(?:\.\d+)?|\.\d+)\s*(h|min|m|s|%)?$/.exec(text.trim().toLowerCase()) ?? [];
  const value = Number(digits);
  if (Number.isNaN(value)) return undefined;
  if (suffix === "%") return value <= 100 ? { unit: "share", value: value / 100 } : undefined;
  if (suffix) return { unit: "seconds", value: value * (SECONDS_IN[suffix] as number) };
  return Number.isInteger(value) ? { unit: "utterances", value } : undefined;
}

function parseRatios(text: string): HeldOut[] | undefined {
  const [train = 0, ...held] = text.split("/").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  const total = held.reduce((sum, part) => sum + part, train);
  if (!(train > 0) || held.length > 2 || !Number.isFinite(total) || held.some((part) => part < 0)) return undefined;
  const names = held.length === 1 ? ["test"] : ["dev", "test"];
  return held.map((part, index) => ({ name: names[index] as string, amount: { unit: "share", value: part / total } }));
}

function parseNamedAmounts(text: string): HeldOut[] | undefined {
  const held: HeldOut[] = [];
  for (const part of text.split(",")) {
    const [, name, size = ""] = /^\s*([a-z][\w-]*)\s*=(.+)$/i.exec(part) ?? [];
    const amount = parseAmount(size);
    if (!name || !amount || /^train/i.test(name) || held.some((other) => other.name === name)) return undefined;
    held.push({ name, amount });
  }
  return held;
}

/** Reads `90/5/5`, `90/10` (train and test) or `dev=2h,test=500`. Training gets the rest. */
export function parseHeldOut(text: string): HeldOut[] | undefined {
  return (text.includes("/") ? parseRatios(text) : parseNamedAmounts(text))?.filter(({ amount }) => amount.value > 0);
}
