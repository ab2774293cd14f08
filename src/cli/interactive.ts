import { constants } from "node:os";
import { SpeechprepError } from "../base/errors.ts";
import type { RunControls } from "../pipeline/run.ts";
import { createProgressDisplay } from "./progress.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

class Interruption extends SpeechprepError {
  readonly exitStatus: number;

  constructor(signal: (typeof STOP_SIGNALS)[number]) {
    super("Stopped before the end; any earlier output is as it was.", "Run the same command again to carry on.");
    this.exitStatus = 128 + constants.signals[signal];
  }
}

/** Runs a job with a progress display. The first Ctrl-C stops it tidily, and a second one at once. */
export async function interactively<Result>(job: (controls: RunControls) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stop = (signal: (typeof STOP_SIGNALS)[number]): void => controller.abort(new Interruption(signal));
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  const display = await createProgressDisplay();
  try {
    const onProgress: RunControls["onProgress"] = (event) => {
      if (event.notice) {
        display.clear();
        console.error(event.notice);
      }
      display.show(event);
    };
    return await job({ signal: controller.signal, onProgress });
  } finally {
    display.clear();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
