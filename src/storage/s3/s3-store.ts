import { StorageError } from "../../base/errors.ts";
import { childPath, parentPath } from "../paths.ts";
import type { ByteSource, Entry, EntryKind, Store } from "../store.ts";
import { ignoring, listPages, request, sdk, statusOf } from "./client.ts";

/** One request gives an object's size and version, and enough of it for nearly every header. */
const HEAD_BYTES = 32 << 10;
const MOST_AHEAD_BYTES = 8 << 20;

interface Range {
  readonly start: number;
  readonly bytes: Uint8Array;
  readonly size: number;
  readonly etag: string;
}

const REFUSALS: Readonly<Record<string, string>> = {
  NoSuchKey: "ENOENT",
  NoSuchBucket: "ENOENT",
  AccessDenied: "EACCES",
};

async function fetchRange(path: string, start: number, length: number, etag?: string): Promise<Range> {
  const range = await request(path, async (s3, place): Promise<Range | string> => {
    try {
      const wanted = { ...place, Range: `bytes=${start}-${start + length - 1}` };
      const { Body, ContentRange, ETag = "" } = await s3.send(new sdk.GetObjectCommand(wanted));
      const bytes = (await Body?.transformToByteArray()) ?? new Uint8Array();
      // A server may answer a range with the whole object.
      const size = ContentRange ? Number(ContentRange.split("/")[1]) : bytes.length;
      return { start: ContentRange ? start : 0, bytes, size, etag: ETag };
    } catch (error) {
      // An empty object has no range at all.
      if (statusOf(error) === 416) return { start: 0, bytes: new Uint8Array(), size: 0, etag: "" };
      const code = REFUSALS[(error as Error).name];
      if (code) return code;
      throw error;
    }
  });
  if (etag !== undefined && (typeof range === "string" || range.etag !== etag)) {
    throw new StorageError(`${path} changed while it was read.`, "Run again once nothing is writing to it.");
  }
  if (typeof range !== "string") return range;
  const reason = range === "ENOENT" ? "there is no such object" : "access is denied";
  throw Object.assign(new Error(`${path}: ${reason}`), { code: range });
}

const fetchedAhead = new Map<string, Promise<Range>>();

/** Starts on the beginning of an object, which `open` uses until the returned function is called. */
export function fetchAhead(path: string, bytes: number = HEAD_BYTES): () => void {
  if (!fetchedAhead.has(path)) {
    const head = fetchRange(path, 0, bytes);
    // Its failure is met by whoever opens it.
    head.catch(() => {});
    fetchedAhead.set(path, head);
  }
  return () => fetchedAhead.delete(path);
}

async function open(path: string): Promise<ByteSource> {
  const head = await (fetchedAhead.get(path) ?? fetchRange(path, 0, HEAD_BYTES));
  const { size, etag } = head;
  let last = head;
  const holding = (at: number): Range | undefined =>
    [head, last].find(({ start, bytes }) => at >= start && at < start + bytes.length);
  return {
    size,
    version: `${size}-${etag}`,
    async read(target, position) {
      const end = Math.min(size, position + target.length);
      for (let at = position; at < end; ) {
        let range = holding(at);
        if (!range) {
          // Requests grow while the reading goes straight on, and start small again after a jump.
          const onward = at === last.start + last.bytes.length;
          const ahead = onward ? Math.min(MOST_AHEAD_BYTES, 4 * last.bytes.length) : HEAD_BYTES;
          range = await fetchRange(path, at, Math.min(size - at, Math.max(end - at, ahead)), etag);
          last = range;
        }
        const piece = range.bytes.subarray(at - range.start, end - range.start);
        target.set(piece, at - position);
        at += piece.length;
      }
      return Math.max(0, end - position);
    },
    close() {},
  };
}

async function kindOf(path: string): Promise<EntryKind | undefined> {
  const isBucket = parentPath(path) === path;
  // A refusal of HEAD has no body to give its reason, so the listing is left to explain it.
  const object = isBucket
    ? undefined
    : await request(path, (s3, place) => s3.send(new sdk.HeadObjectCommand(place)).catch(ignoring(400, 403, 404)));
  if (object?.ContentLength) return "file";
  const page = await request(childPath(path, ""), (s3, { Bucket, Key }) =>
    s3.send(new sdk.ListObjectsV2Command({ Bucket, Prefix: Key, Delimiter: "/", MaxKeys: 1 })).catch((error: Error) => {
      if (!REFUSALS[error.name]) throw error;
      return error;
    }),
  );
  if (page instanceof Error) {
    if (object || page.name === "NoSuchBucket") return object && "file";
    throw Object.assign(new Error(`${path}: access is denied`), { code: "EACCES" });
  }
  return isBucket || page.Contents?.length || page.CommonPrefixes?.length ? "folder" : object && "file";
}

async function list(folder: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const { folders, files } of listPages(childPath(folder, ""), { Delimiter: "/" })) {
    for (const name of folders) entries.push({ name, kind: "folder" });
    for (const { name } of files) entries.push({ name, kind: "file" });
  }
  // An empty name is the marker that consoles make for a folder.
  return entries.filter(({ name }) => name !== "");
}

export const s3Store: Store = { open, kindOf, list };
