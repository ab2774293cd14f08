/**
 * What a CTC model heard, small enough to cache for any vocabulary: for each frame, its likeliest tokens, best first.
 * Each is the token's id times 256, plus its cost: how far its log probability lies below the best one's.
 */
export type Emissions = Int32Array;

export const CANDIDATES = 8;
export const COST_PER_NAT = 16;
/** A model's confidence beyond this says nothing more. Tokens that are not listed cost the same. */
export const MAX_COST = 12 * COST_PER_NAT;

const NO_CANDIDATE = (-2 << 8) | MAX_COST;

export function frameCount(emissions: Emissions): number {
  return emissions.length / CANDIDATES;
}

export function sliceFrames(emissions: Emissions, from: number, to: number): Emissions {
  return emissions.subarray(from * CANDIDATES, to * CANDIDATES);
}

export function toEmissions(logits: Float32Array, vocabularySize: number): Emissions {
  const frames = logits.length / vocabularySize;
  const emissions = new Int32Array(frames * CANDIDATES).fill(NO_CANDIDATE);
  for (let frame = 0; frame < frames; frame++) {
    const scores = logits.subarray(frame * vocabularySize, (frame + 1) * vocabularySize);
    let best = Number.NEGATIVE_INFINITY;
    for (const score of scores) if (score > best) best = score;
    const likely: number[] = [];
    for (let id = 0; id < vocabularySize; id++) {
      if ((best - (scores[id] as number)) * COST_PER_NAT < MAX_COST) likely.push(id);
    }
    likely.sort((left, right) => (scores[right] as number) - (scores[left] as number));
    for (const [rank, id] of likely.slice(0, CANDIDATES).entries()) {
      emissions[frame * CANDIDATES + rank] = (id << 8) | Math.round((best - (scores[id] as number)) * COST_PER_NAT);
    }
  }
  return emissions;
}

/** The best path's tokens, with the frame at which each starts. */
export function bestTokens(emissions: Emissions, blank: number): { ids: number[]; frames: number[] } {
  const ids: number[] = [];
  const frames: number[] = [];
  let previous = blank;
  for (let frame = 0; frame < frameCount(emissions); frame++) {
    const id = (emissions[frame * CANDIDATES] as number) >> 8;
    if (id !== previous && id !== blank) {
      ids.push(id);
      frames.push(frame);
    }
    previous = id;
  }
  return { ids, frames };
}
