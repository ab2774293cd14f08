import { createHash } from "node:crypto";
import type { CompletedPart } from "@aws-sdk/client-s3";
import { digest } from "../../base/digest.ts";
import { openFile } from "../files.ts";
import { ignoring, request, sdk } from "./client.ts";

const PART_BYTES = 16 << 20;
const MOST_PARTS = 10_000;
const MARK = "speechprep";

/** A local file on its way to an address. `content` names its bytes. */
export interface Upload {
  readonly file: string;
  readonly address: string;
  readonly content: string;
}

/** An upload whose parts are all on the server. Readers see nothing of it until it is completed. */
interface HeldUpload {
  readonly id: string;
  readonly parts: CompletedPart[];
}

/** The address is part of the mark, so a copy that someone makes of one of our objects is theirs. */
function marked({ address, content }: Upload): { Metadata: Record<string, string>; ContentType: string } {
  const ContentType = address.endsWith(".html") ? "text/html; charset=utf-8" : "application/octet-stream";
  return { Metadata: { [MARK]: `${digest(address)}-${content}` }, ContentType };
}

/** Undefined where there is no object. `content` is undefined where it is not one that we wrote. */
export async function inspect(address: string): Promise<{ etag: string; content: string | undefined } | undefined> {
  const head = await request(address, (s3, place) => s3.send(new sdk.HeadObjectCommand(place)).catch(ignoring(404)));
  const [owner, content] = head?.Metadata?.[MARK]?.split("-") ?? [];
  return head && { etag: head.ETag ?? "", content: owner === digest(address) ? content : undefined };
}

async function* partsOf(file: string): AsyncGenerator<{ Body: Buffer; ContentMD5: string; only: boolean }> {
  const source = await openFile(file);
  const partBytes = Math.max(PART_BYTES, Math.ceil(source.size / MOST_PARTS));
  try {
    for (let position = 0; position === 0 || position < source.size; position += partBytes) {
      const part = Buffer.allocUnsafe(Math.min(partBytes, source.size - position));
      const Body = part.subarray(0, await source.read(part, position));
      yield { Body, ContentMD5: createHash("md5").update(Body).digest("base64"), only: source.size <= partBytes };
    }
  } finally {
    source.close();
  }
}

/** Sends a file's parts. `onBegun` learns the id with which the upload can be abandoned. */
export async function holdUpload(
  upload: Upload,
  onBegun: (id: string) => void,
  signal?: AbortSignal,
): Promise<HeldUpload> {
  const { UploadId = "" } = await request(
    upload.address,
    (s3, place) => s3.send(new sdk.CreateMultipartUploadCommand({ ...place, ...marked(upload) })),
    signal,
  );
  onBegun(UploadId);
  const parts: CompletedPart[] = [];
  for await (const { Body, ContentMD5 } of partsOf(upload.file)) {
    const PartNumber = parts.length + 1;
    const { ETag } = await request(
      upload.address,
      (s3, place) => s3.send(new sdk.UploadPartCommand({ ...place, UploadId, PartNumber, Body, ContentMD5 })),
      signal,
    );
    parts.push({ PartNumber, ETag });
  }
  return { id: UploadId, parts };
}

/** Returns the object's ETag. */
export function completeUpload({ address, content }: Upload, { id, parts }: HeldUpload): Promise<string> {
  return request(address, async (s3, place) => {
    try {
      const command = new sdk.CompleteMultipartUploadCommand({
        ...place,
        UploadId: id,
        MultipartUpload: { Parts: parts },
      });
      return (await s3.send(command)).ETag ?? "";
    } catch (error) {
      // An earlier try may have succeeded, and only its answer been lost.
      const object = (error as Error).name === "NoSuchUpload" ? await inspect(address) : undefined;
      if (object?.content === content) return object.etag;
      throw error;
    }
  });
}

export async function abandonUpload(address: string, UploadId: string): Promise<void> {
  await request(address, (s3, place) =>
    s3.send(new sdk.AbortMultipartUploadCommand({ ...place, UploadId })).catch(ignoring(403, 404)),
  );
}

/** Puts a file at its address, in parts if it is large. Returns the object's ETag. */
export async function putFile(upload: Upload, onBegun: (id: string) => void, signal?: AbortSignal): Promise<string> {
  for await (const { only, ...body } of partsOf(upload.file)) {
    if (!only) break;
    const put = await request(
      upload.address,
      (s3, place) => s3.send(new sdk.PutObjectCommand({ ...place, ...body, ...marked(upload) })),
      signal,
    );
    return put.ETag ?? "";
  }
  return completeUpload(upload, await holdUpload(upload, onBegun, signal));
}

export async function removeObject(address: string): Promise<void> {
  await request(address, (s3, place) => s3.send(new sdk.DeleteObjectCommand(place)).catch(ignoring(404)));
}
