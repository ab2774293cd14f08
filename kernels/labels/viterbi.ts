import { CANDIDATES, COST_MASK } from "./candidates";

const UNREACHABLE = 1 << 29;

// Before each token there is a blank state and a gap state. A gap takes speech and tokens that have no counterpart.
const BLANK = 0;
const TOKEN = 1;
const GAP = 2;

// One byte for each frame and token says where its three states came from: two bits for each, the token's lowest.
const STAYED = 0;
const FROM_BLANK = 1;
const FROM_PREVIOUS = 2;
/** For a gap state, this means from the gap before the previous token, within one frame. */
const FROM_GAP = 3;

/** Each row of costs has a vector of padding before it, so that the first token has a predecessor. */
function rowBytes(tokens: i32): usize {
  return 4 * (((tokens + 4) & ~3) + 4);
}

export function viterbiWorkBytes(frames: i32, tokens: i32): f64 {
  return 5.0 * rowBytes(tokens) + f64(frames) * ((tokens + 4) & ~3);
}

function costOf(frame: usize, token: i32, maxCost: i32): i32 {
  for (let rank = 0; rank < CANDIDATES; rank++) {
    const candidate = load<i32>(frame + 4 * rank);
    if (candidate >> 8 === token) return candidate & COST_MASK;
  }
  return maxCost;
}

/** Lets each gap state pass over the tokens after it. */
function skipTokens(gaps: usize, moves: usize, tokens: i32, gapCost: i32): void {
  let cost = load<i32>(gaps);
  for (let index = 1; index <= tokens; index++) {
    const own = load<i32>(gaps + 4 * index);
    cost += gapCost;
    if (cost < own) {
      store<i32>(gaps + 4 * index, cost);
      store<u8>(moves + index, load<u8>(moves + index) | (FROM_GAP << 4));
    } else cost = own;
  }
}

/**
 * Finds the cheapest CTC path, and returns its cost, or -1 where there is none. `path` gets, for each frame, four
 * times the index of a token plus the state. `edges` is 0 to allow no gaps. Otherwise it holds, for each token and for
 * the end, the cost of opening or closing a gap there; inside one, each token and each frame of speech costs `gapCost`.
 */
export function viterbi(
  emissions: usize,
  frames: i32,
  ids: usize,
  tokens: i32,
  blank: i32,
  maxCost: i32,
  edges: usize,
  gapCost: i32,
  work: usize,
  path: usize,
): i32 {
  const row = rowBytes(tokens);
  const width = (tokens + 4) & ~3;
  const blanks = work + 16;
  const spoken = blanks + row;
  const gaps = spoken + row;
  const repeats = gaps + row;
  const wanted = repeats + row;
  const allMoves = work + 5 * row;
  for (let index = -4; index < width; index++) {
    const id = index >= 0 && index < tokens ? load<i32>(ids + 4 * index) : -1;
    store<i32>(blanks + 4 * index, index === 0 ? 0 : UNREACHABLE);
    store<i32>(spoken + 4 * index, UNREACHABLE);
    store<i32>(gaps + 4 * index, UNREACHABLE);
    store<i32>(wanted + 4 * index, id);
    store<i32>(repeats + 4 * index, index > 0 && id === load<i32>(wanted + 4 * (index - 1)) ? UNREACHABLE : 0);
  }

  const limit = i32x4.splat(UNREACHABLE);
  for (let time = 0; time < frames; time++) {
    const frame = emissions + 4 * CANDIDATES * time;
    const moves = allMoves + usize(time) * width;
    const blankCost = i32x4.splat(costOf(frame, blank, maxCost));
    const speechCost = i32x4.splat(load<i32>(frame) >> 8 === blank ? 0 : gapCost);
    let likely = 0;
    while (likely < CANDIDATES && (load<i32>(frame + 4 * likely) & COST_MASK) < maxCost) likely++;
    // Downwards, so that each vector still sees the last frame's cost of the token before it.
    for (let index = (edges ? width : min(width, (time + 5) & ~3)) - 4; index >= 0; index -= 4) {
      const offset = 4 * index;
      const inBlank = v128.load(blanks + offset);
      const inToken = v128.load(spoken + offset);
      const inPrevious = v128.load(spoken + offset - 4);
      const direct = i32x4.add(inPrevious, v128.load(repeats + offset));
      let toToken = i32x4.min_s(inToken, inBlank);
      let tokenMove = v128.and(i32x4.lt_s(inBlank, inToken), i32x4.splat(FROM_BLANK));
      tokenMove = i32x4.max_s(tokenMove, v128.and(i32x4.lt_s(direct, toToken), i32x4.splat(FROM_PREVIOUS)));
      toToken = i32x4.min_s(toToken, direct);
      let toBlank = i32x4.min_s(inBlank, inPrevious);
      let move = v128.and(i32x4.lt_s(inPrevious, inBlank), i32x4.splat(FROM_PREVIOUS << 2));
      if (edges) {
        const edge = i32x4.min_u(v128.load(edges + offset), limit);
        const inGap = v128.load(gaps + offset);
        const opened = i32x4.add(toBlank, edge);
        const closed = i32x4.add(inGap, edge);
        const source = v128.bitselect(
          i32x4.splat(FROM_PREVIOUS << 4),
          i32x4.splat(FROM_BLANK << 4),
          i32x4.lt_s(inPrevious, inBlank),
        );
        move = v128.or(move, v128.and(i32x4.lt_s(closed, toBlank), i32x4.splat(FROM_GAP << 2)));
        move = v128.or(move, v128.and(i32x4.lt_s(opened, inGap), source));
        tokenMove = v128.or(tokenMove, v128.and(i32x4.lt_s(closed, toToken), i32x4.splat(FROM_GAP)));
        toBlank = i32x4.min_s(toBlank, closed);
        toToken = i32x4.min_s(toToken, closed);
        v128.store(gaps + offset, i32x4.add(i32x4.min_s(inGap, opened), speechCost));
      }
      const id = v128.load(wanted + offset);
      let tokenCost = i32x4.splat(maxCost);
      for (let rank = 0; rank < likely; rank++) {
        const candidate = v128.load32_splat(frame + 4 * rank);
        const matches = i32x4.eq(id, i32x4.shr_s(candidate, 8));
        tokenCost = v128.bitselect(v128.and(candidate, i32x4.splat(COST_MASK)), tokenCost, matches);
      }
      v128.store(spoken + offset, i32x4.add(toToken, tokenCost));
      v128.store(blanks + offset, i32x4.add(toBlank, blankCost));
      move = v128.or(move, tokenMove);
      move = i16x8.narrow_i32x4_u(move, move);
      v128.store32_lane(moves + index, i8x16.narrow_i16x8_u(move, move), 0);
    }
    if (edges) skipTokens(gaps, moves, tokens, gapCost);
  }

  let index = tokens;
  let state = BLANK;
  let total = load<i32>(blanks + 4 * tokens);
  if (edges && load<i32>(gaps + 4 * tokens) + load<i32>(edges + 4 * tokens) < total) {
    total = load<i32>(gaps + 4 * tokens) + load<i32>(edges + 4 * tokens);
    state = GAP;
  }
  if (load<i32>(spoken + 4 * (tokens - 1)) < total) {
    total = load<i32>(spoken + 4 * (tokens - 1));
    state = TOKEN;
    index--;
  }
  if (total >= UNREACHABLE) return -1;
  for (let time = frames - 1; time >= 0; time--) {
    const moves = allMoves + usize(time) * width;
    while (state === GAP && load<u8>(moves + index) >> 4 === FROM_GAP) index--;
    store<i32>(path + 4 * time, 4 * index + state);
    const move = (load<u8>(moves + index) >> (state === TOKEN ? 0 : state === BLANK ? 2 : 4)) & 3;
    if (move === FROM_PREVIOUS) index--;
    if (move !== STAYED) state = move === FROM_BLANK ? BLANK : move === FROM_PREVIOUS ? TOKEN : GAP;
  }
  return total;
}
