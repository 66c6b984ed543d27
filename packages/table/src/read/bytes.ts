import { createReadStream, statSync } from "node:fs";
import { addAbortSignal, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "@causeflow/core";
import { MAX_BYTES, refuseBytes } from "../limits.js";
import { unzipSingle } from "./zip.js";

/** Small enough that a chunk's cells die young, large enough that a wide row spans few. */
const CHUNK_BYTES = 2 ** 18;

const GZIP = "\x1f\x8b";
export const ZIP = "PK\x03\x04";

const REASONS = new Map([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder, not a file"],
  ["EACCES", "permission is denied"],
  ["Z_BUF_ERROR", "the gzip data is cut short, as after an unfinished download"],
  ["Z_DATA_ERROR", "the gzip data is damaged"],
]);

/** A file's content in pieces, which are never joined, so that it is in memory only once. */
export type Bytes = readonly Buffer[];

export function startsWith(bytes: Bytes, signature: string): boolean {
  return Buffer.concat(bytes.slice(0, signature.length), signature.length).toString("latin1") === signature;
}

async function collect(stream: AsyncIterable<Buffer>): Promise<Bytes> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    refuseBytes(length, MAX_BYTES);
    chunks.push(chunk);
  }
  return chunks;
}

async function unpack(bytes: Bytes): Promise<Bytes> {
  if (startsWith(bytes, GZIP)) return collect(Readable.from(bytes).pipe(createGunzip({ chunkSize: CHUNK_BYTES })));
  const file = startsWith(bytes, ZIP) && (await unzipSingle(Buffer.concat(bytes)));
  if (!file) return bytes;
  const content = Buffer.from(file.buffer, file.byteOffset, file.length);
  return Array.from({ length: Math.ceil(content.length / CHUNK_BYTES) }, (_, chunk) =>
    content.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES),
  );
}

/** The content of a file, or of standard input for "-", unpacked if it is gzip or zip. */
export async function readBytes(path: string, signal?: AbortSignal): Promise<Bytes> {
  try {
    if (path !== "-") refuseBytes(statSync(path).size, MAX_BYTES);
    const stream = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    const bytes = await unpack(await collect(signal ? addAbortSignal(signal, stream) : stream));
    signal?.throwIfAborted();
    return bytes;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new InputError(`Cannot read ${path}: ${REASONS.get(code) ?? message}.`, { cause: error });
  }
}
