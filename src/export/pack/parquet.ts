import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { CLIP_BYTES, readingAhead } from "../../storage/files.ts";
import { chunksOf, type FileRange, wholeFile } from "./file-range.ts";

/** A reader loads a whole row group at a time. 100 rows is what `datasets` itself writes for audio. */
const GROUP_ROWS = 100;
const GROUP_BYTES = 8 << 20;
/** Small enough that a file gets a page of its own, whose buffer then never has to grow. */
const PAGE_BYTES = 32 << 10;

export interface ParquetSettings {
  /** The columns after `audio`, with their types as `datasets` names them. */
  readonly columns: readonly (readonly [name: string, type: "string" | "float64"])[];
  /** Absent where the files differ in rate. */
  readonly sampleRate?: number;
}

export interface ParquetMember {
  readonly name: string;
  readonly range: FileRange;
  readonly values: Readonly<Record<string, string | number | undefined>>;
}

type Schema = ConstructorParameters<typeof ParquetWriter>[0]["schema"];

function schemaOf({ columns }: ParquetSettings): Schema {
  const optional = { repetition_type: "OPTIONAL" } as const;
  const text = { ...optional, type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
  const number = { ...optional, type: "DOUBLE" } as const;
  return [
    { name: "schema", num_children: 1 + columns.length },
    // `datasets` ignores the Audio feature unless the column is exactly this.
    { name: "audio", ...optional, num_children: 2 },
    { name: "bytes", ...optional, type: "BYTE_ARRAY" },
    { name: "path", ...text },
    ...columns.map(([name, type]) => ({ name, ...(type === "string" ? text : number) })),
  ];
}

function featuresOf({ columns, sampleRate }: ParquetSettings): string {
  const values = columns.map(([name, dtype]) => [name, { dtype, _type: "Value" }]);
  const features = { audio: { sampling_rate: sampleRate, _type: "Audio" }, ...Object.fromEntries(values) };
  return JSON.stringify({ info: { features } });
}

function* rowGroups(members: readonly ParquetMember[]): Generator<ParquetMember[]> {
  let group: ParquetMember[] = [];
  let bytes = 0;
  for (const member of members) {
    if (group.length === GROUP_ROWS || (group.length > 0 && bytes + member.range.bytes > GROUP_BYTES)) {
      yield group;
      group = [];
      bytes = 0;
    }
    group.push(member);
    bytes += member.range.bytes;
  }
  if (group.length > 0) yield group;
}

/** Keeps large pages as they are, where the library's own writer would copy them once more. */
class PageQueue extends ByteWriter {
  readonly #pieces: Uint8Array[] = [];

  override appendBytes(bytes: Uint8Array): void {
    if (bytes.length < PAGE_BYTES) {
      super.appendBytes(bytes);
      return;
    }
    this.#pieces.push(this.#written(), bytes);
    this.offset += bytes.length;
  }

  drain(): Uint8Array[] {
    return [...this.#pieces.splice(0), this.#written()];
  }

  #written(): Uint8Array {
    const bytes = this.getBytes().slice();
    this.index = 0;
    return bytes;
  }
}

/** A Parquet file with the Audio feature of Hugging Face `datasets`. Each piece is valid until the next. */
export async function* parquetBytes(
  members: readonly ParquetMember[],
  settings: ParquetSettings,
): AsyncGenerator<Uint8Array> {
  const buffer = new PageQueue();
  let audioBytes = Buffer.alloc(0);
  const file = new ParquetWriter({
    writer: buffer,
    schema: schemaOf(settings),
    statistics: false,
    kvMetadata: [{ key: "huggingface", value: featuresOf(settings) }],
  });
  for (const group of rowGroups(members)) {
    const audio: { bytes: Uint8Array; path: string }[] = [];
    const total = group.reduce((sum, { range }) => sum + range.bytes, 0);
    if (audioBytes.length < total) audioBytes = Buffer.allocUnsafe(Math.max(total, GROUP_BYTES));
    let free = audioBytes;
    for await (const { name, range } of readingAhead(group, (row) => wholeFile(row.range), CLIP_BYTES)) {
      for await (const bytes of chunksOf(range, free)) audio.push({ bytes, path: name });
      free = free.subarray(range.bytes);
    }
    await file.write({
      pageSize: PAGE_BYTES,
      columnData: [
        { name: "audio", data: audio, codec: "UNCOMPRESSED", encoding: "PLAIN" },
        ...settings.columns.map(([name]) => ({ name, data: group.map((row) => row.values[name] ?? null) })),
      ],
    });
    yield* buffer.drain();
  }
  await file.finish();
  yield* buffer.drain();
}
