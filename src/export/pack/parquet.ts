import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { CLIP_BYTES, readingAhead } from "../../storage/files.ts";
import { chunksOf, type FileRange, wholeFile } from "./file-range.ts";

/** A reader loads a whole row group at a time. 100 rows is what `datasets` itself writes for audio. */
const GROUP_ROWS = 100;
const GROUP_BYTES = 32 << 20;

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

/** A Parquet file with the Audio feature of Hugging Face `datasets`. Each piece is valid until the next. */
export async function* parquetBytes(
  members: readonly ParquetMember[],
  settings: ParquetSettings,
): AsyncGenerator<Uint8Array> {
  const buffer = new ByteWriter();
  const drain = (): Uint8Array => {
    const written = new Uint8Array(buffer.buffer, 0, buffer.index);
    buffer.index = 0;
    return written;
  };
  const file = new ParquetWriter({
    writer: buffer,
    schema: schemaOf(settings),
    statistics: false,
    kvMetadata: [{ key: "huggingface", value: featuresOf(settings) }],
  });
  for (const group of rowGroups(members)) {
    const audio: { bytes: Uint8Array; path: string }[] = [];
    for await (const { name, range } of readingAhead(group, (row) => wholeFile(row.range), CLIP_BYTES)) {
      for await (const bytes of chunksOf(range, range.bytes)) audio.push({ bytes, path: name });
    }
    await file.write({
      columnData: [
        { name: "audio", data: audio, codec: "UNCOMPRESSED", encoding: "PLAIN" },
        ...settings.columns.map(([name]) => ({ name, data: group.map((row) => row.values[name] ?? null) })),
      ],
    });
    yield drain();
  }
  await file.finish();
  yield drain();
}
