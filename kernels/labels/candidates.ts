// The layout of emissions is described in src/labels/emissions.ts.
export const CANDIDATES = 8;
export const COST_MASK = 255;

/** Keeps the likeliest tokens of each frame of logits, best first. Of equals, the lower id comes first. */
export function keepCandidates(
  logits: usize,
  frames: i32,
  size: i32,
  costPerNat: f32,
  maxCost: i32,
  emissions: usize,
): void {
  for (let time = 0; time < frames; time++) {
    const scores = logits + 4 * usize(time) * size;
    const frame = emissions + 4 * CANDIDATES * time;
    let best = -f32.MAX_VALUE;
    for (let id = 0; id < size; id++) {
      const score = load<f32>(scores + 4 * id);
      best = select<f32>(score, best, score > best);
    }
    let count = 0;
    for (let id = 0; id < size; id++) {
      const score = load<f32>(scores + 4 * id);
      const cost = (best - score) * costPerNat;
      if (!(cost < f32(maxCost))) continue;
      let rank = count;
      for (; rank > 0 && load<f32>(scores + 4 * (load<i32>(frame + 4 * (rank - 1)) >> 8)) < score; rank--) {
        if (rank < CANDIDATES) store<i32>(frame + 4 * rank, load<i32>(frame + 4 * (rank - 1)));
      }
      if (rank < CANDIDATES) store<i32>(frame + 4 * rank, (id << 8) | i32(cost + 0.5));
      count = min(count + 1, CANDIDATES);
    }
    // No token has this id.
    for (; count < CANDIDATES; count++) store<i32>(frame + 4 * count, (-2 << 8) | maxCost);
  }
}
