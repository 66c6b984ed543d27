import { InputError } from "@causeflow/core";
import { MAX_BYTES, refuseBytes } from "../limits.js";
import type { Chunks, Platform, StoredFile } from "./platform.js";
import type { Watch } from "./watch.js";
import { unzipSingle } from "./zip.js";

/** Small enough that a chunk's cells die young, large enough that a wide row spans few. */
const CHUNK_BYTES = 2 ** 16;
/** Longer than any format's signature. */
const HEAD_BYTES = 32;

const GZIP = "\x1f\x8b";
export const ZIP = "PK\x03\x04";

/** A file's content in pieces, which are never joined, so that it is in memory only once. */
export type Bytes = readonly Uint8Array[];

/** What every step of a reading needs. */
export interface Reading {
  platform: Platform;
  watch: Watch;
}

/** A file being read: its first bytes, and then all of them. */
export interface Content {
  head: Bytes;
  chunks: Chunks;
  isGzipped?: boolean;
  /** For a file that is not read to its end. */
  close(): Promise<unknown>;
}

export function joinBytes(bytes: Bytes): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(bytes.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of bytes) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

export function startsWith(bytes: Bytes, signature: string): boolean {
  const head = bytes.slice(0, signature.length).flatMap((chunk) => [...chunk.subarray(0, signature.length)]);
  return String.fromCharCode(...head).startsWith(signature);
}

function* cut(chunk: Uint8Array): Iterable<Uint8Array> {
  for (let start = 0; start < chunk.length; start += CHUNK_BYTES) yield chunk.subarray(start, start + CHUNK_BYTES);
}

async function peek(source: Chunks): Promise<Content> {
  const iterator = source[Symbol.asyncIterator]();
  const head: Uint8Array[] = [];
  for (let length = 0; length < HEAD_BYTES; ) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    length += next.value.length;
  }
  const close = async (): Promise<unknown> => iterator.return?.();
  async function* chunks(): Chunks {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head, chunks: chunks(), close };
}

async function* watched(file: StoredFile, watch: Watch): Chunks {
  let length = 0;
  for await (const chunk of file.chunks(watch.signal)) {
    length += chunk.length;
    await watch.reach(file.size ? length / file.size : 0);
    yield chunk;
  }
}

async function* gunzipped(file: StoredFile, packed: Chunks, { platform, watch }: Reading): Chunks {
  try {
    yield* platform.gunzip(packed);
  } catch (cause) {
    watch.signal?.throwIfAborted();
    if (cause instanceof InputError) throw cause;
    const reason = "the gzip data is damaged or cut short, as after an unfinished download";
    throw new InputError(`Cannot read ${file.name || "the file"}: ${reason}.`, { cause });
  }
}

/** Starts to read a file, through gunzip if it needs that. */
export async function openContent(file: StoredFile, reading: Reading): Promise<Content> {
  const content = await peek(watched(file, reading.watch));
  if (!startsWith(content.head, GZIP)) return content;
  return { ...(await peek(gunzipped(file, content.chunks, reading))), isGzipped: true };
}

/** The whole of the content, unpacked if it is a zip archive of one file. */
export async function collect(file: StoredFile, { chunks }: Content): Promise<Bytes> {
  const bytes: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    refuseBytes(Math.max(length, file.size ?? 0), MAX_BYTES);
    bytes.push(...cut(chunk));
  }
  const single = startsWith(bytes, ZIP) && (await unzipSingle(joinBytes(bytes)));
  return single ? [...cut(single)] : bytes;
}

export async function readBytes(file: StoredFile, reading: Reading): Promise<Bytes> {
  return collect(file, await openContent(file, reading));
}
