import type { Arena } from "./arena.ts";
import { dsp } from "./kernels.ts";
import { tabulate } from "./tables.ts";

const POINT_BYTES = 32;
/** What fits in a first-level cache beside the tables. */
const CACHED_BYTES = 20_000;

/** Speed factors such as 1.1 and 0.95 bring these into a ratio. Each may occur once, so needs no twiddle factors. */
const LARGE_PRIMES = [11, 13, 17, 19, 23];

interface Pass {
  readonly radix: number;
  readonly stride: number;
  readonly table: number;
}

/** The radices of the passes, grouped by prime, or undefined if `length` has other factors. */
function radicesByPrime(length: number): number[][] | undefined {
  let rest = length;
  const groups = [2, 3, 5, 7].map((prime) => {
    const radices: number[] = [];
    for (; rest % prime === 0; rest /= prime) radices.push(prime);
    return prime === 2 ? radicesOfPowerOfTwo(radices.length) : radices;
  });
  const large = LARGE_PRIMES.filter((prime) => rest % prime === 0);
  return rest === product(large) ? [...groups, ...large.map((prime) => [prime])] : undefined;
}

function radicesOfPowerOfTwo(exponent: number): number[] {
  if (exponent <= 3) return exponent === 0 ? [] : [2 ** exponent];
  return exponent % 3 === 0 ? [8, ...radicesOfPowerOfTwo(exponent - 3)] : [4, ...radicesOfPowerOfTwo(exponent - 2)];
}

export function isFftLength(length: number): boolean {
  return Number.isInteger(length) && length > 0 && radicesByPrime(length) !== undefined;
}

/**
 * Four complex transforms at once, in place. The powers of each prime form one axis of an array (Good and Thomas), so
 * only passes within an axis need twiddle factors. That leaves both inputs and outputs out of order, which costs
 * nothing: the kernels on either side reach the points through tables of addresses.
 */
export class Fft {
  readonly length: number;
  /** The address of the points, which are followed by one spare point. */
  readonly points: number;
  readonly #axes: readonly (readonly number[])[];
  readonly #passes: number;

  constructor(length: number, arena: Arena) {
    const axes = radicesByPrime(length);
    if (!axes) throw new RangeError(`No FFT of length ${length}`);
    this.length = length;
    this.#axes = axes;
    // Points that straddle cache lines are slower.
    this.points = Math.ceil(arena.zeros(Float32Array, (length + 3) * 8).byteOffset / 64) * 64;

    const passes: Pass[] = [];
    let stride = length;
    for (const radices of axes) {
      const inner = stride / product(radices);
      for (const radix of radices) {
        stride /= radix;
        const factors = LARGE_PRIMES.includes(radix) ? roots(radix) : stride > inner && twiddles(radix, stride, inner);
        const table = factors ? arena.table(Float32Array, factors) : 0;
        passes.push({ radix, stride: stride * POINT_BYTES, table });
      }
    }
    this.#passes = arena.table(Uint32Array, [...schedule(passes, this.points, length * POINT_BYTES), 0]);
  }

  /** The address to put input `index` at. Indices wrap around. */
  input(index: number): number {
    let slot = 0;
    for (const radices of this.#axes) {
      const size = product(radices);
      slot = slot * size + modulo(index, size);
    }
    return this.points + slot * POINT_BYTES;
  }

  /** The address of output `index`. Indices wrap around. */
  output(index: number): number {
    let slot = 0;
    for (const radices of this.#axes) {
      const size = product(radices);
      let digits = modulo(index * inverse(this.length / size, size), size);
      for (const radix of radices) {
        slot = slot * radix + (digits % radix);
        digits = Math.floor(digits / radix);
      }
    }
    return this.points + slot * POINT_BYTES;
  }

  /** Somewhere harmless for the padding of an address table to point at. */
  get spare(): number {
    return this.points + this.length * POINT_BYTES;
  }

  run(): void {
    dsp.fft(this.#passes);
  }
}

/** A pass splits its points into independent parts. Large ones are finished one by one, while they are in the cache. */
function schedule(passes: readonly Pass[], start: number, bytes: number): number[] {
  const entry = ({ radix, stride, table }: Pass): number[] => [radix, stride, table, start, start + bytes];
  const [first, ...rest] = passes;
  if (!first || bytes <= CACHED_BYTES) return passes.flatMap(entry);
  const parts = tabulate(first.radix, (part) => schedule(rest, start + part * first.stride, first.stride));
  return entry(first).concat(...parts);
}

function twiddles(radix: number, stride: number, inner: number): number[] {
  const table: number[] = [];
  for (let point = 0; point < stride; point++) {
    const angle = (-2 * Math.PI * Math.floor(point / inner) * inner) / (stride * radix);
    for (let output = 1; output < radix; output++) table.push(Math.cos(angle * output), Math.sin(angle * output));
  }
  return table;
}

/** For each output of the first half, the cosine and sine by which it takes each input of the first half. */
function roots(prime: number): number[] {
  const half = tabulate((prime - 1) / 2, (index) => index + 1);
  const angles = half.flatMap((output) => half.map((input) => (2 * Math.PI * output * input) / prime));
  return angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
}

function product(factors: readonly number[]): number {
  return factors.reduce((result, factor) => result * factor, 1);
}

export function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}

/** The x for which `value` * x is 1 modulo `divisor`, by Euclid's method. */
function inverse(value: number, divisor: number): number {
  const rest = value % divisor;
  return rest <= 1 ? rest : (1 + divisor * (rest - inverse(divisor, rest))) / rest;
}
