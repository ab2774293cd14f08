import type { CodeTable } from "./code-info.ts";

export const reviewCodes = {
  "rejected-in-review": {
    severity: "filter",
    meaning: "the corrections file rejects it",
    hint: "Clear the decision in `speechprep review` to keep it.",
  },
  "stale-correction": {
    severity: "warning",
    meaning: "its source has changed since it was reviewed, so the decision was not applied",
    hint: "Decide again in `speechprep review`, or clear the decision there.",
  },
} as const satisfies CodeTable;
