import type { Framing } from "../dsp/framer.ts";

/** What one kind of feature does to frames, four at a time. */
export interface FrontEnd {
  readonly framing: Framing;
  /** Values for each frame. */
  readonly width: number;
  /** The address of the results: a vector for each value, with a frame in each lane. */
  readonly values: number;
  /** Fills `values` from the four frames that start at `samples`. Only the log spectrum applies `gain` here. */
  compute(samples: number, gain: number): void;
}
