import type { CodeTable } from "./code-info.ts";

export const qualityCodes = {
  clipping: {
    severity: "warning",
    meaning: "the audio is clipped",
    hint: 'Record with less gain. To leave out the worst, give --where "clipping < 0.01".',
  },
  "low-snr": {
    severity: "warning",
    meaning: "the speech is not far above the noise",
    hint: 'Listen to a few. To leave out the worst, give --where "snr_db >= 10".',
  },
  "narrow-band": {
    severity: "warning",
    meaning: "the audio lacks the high frequencies that its sample rate could hold",
    hint: 'Look for originals that were not resampled, train with --rate 8000, or give --where "bandwidth_hz > 6000".',
  },
  "cut-off": {
    severity: "warning",
    meaning: "the audio starts or ends in the middle of speech",
    hint: 'Move the cut into a pause. To leave these out, give --where "start_db < -11 AND end_db < -11".',
  },
  "very-quiet": {
    severity: "warning",
    meaning: "the audio is very quiet",
    hint: "Check that it holds speech. --loudness -23 brings every utterance to one level.",
  },
  "dc-offset": {
    severity: "note",
    meaning: "the audio is not centred on zero",
    hint: "Kaldi-style features remove the offset. For other front ends, high-pass the audio first.",
  },
  "long-silence": {
    severity: "note",
    meaning: "the audio starts or ends with a long silence",
    hint: "--trim-silence cuts it off.",
  },
  "odd-speaking-rate": {
    severity: "warning",
    meaning: "the transcript is too long or too short for its audio",
    hint: "Listen to the clip: the transcript may be incomplete, or belong to another one.",
  },
  "rare-character": {
    severity: "note",
    meaning: "the transcript has a character that hardly any other has",
    hint: "If it is a slip, correct it or add a replace step to the config file. A model cannot learn it from so few uses.",
  },
} as const satisfies CodeTable;
