import type { CodeTable } from "./code-info.ts";

export const audioCodes = {
  "missing-audio": {
    severity: "fault",
    meaning: "the audio file does not exist",
    hint: "Correct the path, or name the folder that relative paths start from with --audio-root.",
  },
  "unreadable-audio": {
    severity: "fault",
    meaning: "the audio file cannot be opened",
    hint: "Check that it is a file, and that you may read it.",
  },
  "empty-audio": {
    severity: "fault",
    meaning: "the audio file holds no samples",
    hint: "Copy or record it again.",
  },
  "truncated-audio": {
    severity: "fault",
    meaning: "the audio ends before its header says it should",
    hint: "Copy or download the file again.",
  },
  "corrupt-audio": {
    severity: "fault",
    meaning: "the audio does not decode",
    hint: "Copy or download the file again.",
  },
} as const satisfies CodeTable;
