import { UsageError } from "../base/errors.ts";
import type { Importer, Source } from "./importer.ts";
import type { Reading } from "./reading.ts";
import * as signs from "./signs.ts";

export type { AudioFile, ImportContext, Importer, Line, Source, SourceRow } from "./importer.ts";

export interface Format extends Omit<Importer, "read"> {
  /** Absent where it takes both. */
  readonly takes?: "file" | "folder";
  /** Formats with the same value number their speakers alike, wherever a subset is kept. */
  readonly sharedSpeakers?: string;
  load(): Promise<{ read(source: Source, reading: Reading): void | Promise<void> }>;
}

/** The first that recognises a source reads it. */
const all: Format[] = [
  {
    name: "kaldi",
    description: "a Kaldi, ESPnet or FunASR data directory with wav.scp",
    takes: "folder",
    detect: signs.kaldi,
    load: () => import("./formats/kaldi.ts"),
  },
  {
    name: "librispeech",
    description: "LibriSpeech or LibriTTS: the root, or one subset",
    takes: "folder",
    sharedSpeakers: "librivox",
    detect: signs.librispeech,
    load: () => import("./formats/librispeech.ts"),
  },
  {
    name: "list",
    description: "an annotation list with AUDIO<TAB>TEXT on each line",
    takes: "file",
    detect: signs.list,
    load: () => import("./formats/list.ts"),
  },
];

export function formats(): readonly Format[] {
  return all;
}

/** The kinds of source that can be read. */
export function listImporters(): Pick<Importer, "name" | "description">[] {
  return all.map(({ name, description }) => ({ name, description }));
}

export function formatNamed(name: string): Format {
  const format = all.find((candidate) => candidate.name === name.toLowerCase());
  if (format) return format;
  throw new UsageError(`"${name}" is not a kind of source.`, `Use one of: ${all.map(({ name }) => name).join(", ")}.`);
}

/** Adds a kind of source. It is asked about every source before the built-in kinds are. */
export function registerImporter(importer: Importer): void {
  const name = importer.name.toLowerCase();
  if (all.some((format) => format.name === name)) {
    throw new UsageError(`There is already a kind of source named "${name}".`, "Give the importer another name.");
  }
  const { description } = importer;
  all.unshift({ name, description, detect: (source) => importer.detect(source), load: async () => importer });
}
