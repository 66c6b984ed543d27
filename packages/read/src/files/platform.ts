// All that reading needs from Node or from a browser.

import { InputError, quoted } from "@causeflow/core";
import type { OpenHdf5 } from "./matrix/hdf5.js";
import { type FileInput, fileInputSchema } from "./options.js";

export type Chunks = AsyncIterable<Uint8Array>;

export interface StoredFile {
  /** Its path or its name, or "" for plain bytes. */
  name: string;
  /** In bytes. Undefined for a pipe, which can be read only once. */
  size?: number;
  chunks(signal?: AbortSignal): Chunks;
  /** Opens it as HDF5 where it lies, with no copy in memory. */
  openHdf5?(): Promise<OpenHdf5>;
}

export interface Platform {
  /** The file at a path, or the files that it stands for, as a 10x folder does. */
  open(path: string): Promise<StoredFile[]>;
  gunzip(packed: Chunks): Chunks;
}

async function* chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export const WEB_PLATFORM: Platform = {
  async open(path) {
    throw new InputError(`A browser cannot open the path ${quoted(path)}. Pass a File, a Blob or the file's bytes.`);
  },
  gunzip(packed) {
    const source = packed[Symbol.asyncIterator]();
    const stream = new ReadableStream({
      async pull(controller) {
        const next = await source.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
    });
    return chunksOf(stream.pipeThrough(new DecompressionStream("gzip")));
  },
};

export async function openInput(input: FileInput, platform: Platform): Promise<StoredFile[]> {
  if (!fileInputSchema.safeParse(input).success)
    throw new InputError("A file must be a path, bytes, a File or a Blob.");
  if (typeof input === "string") return platform.open(input);
  const blob = input instanceof Blob ? input : new Blob([input as BlobPart]);
  return [{ name: "name" in blob ? `${blob.name}` : "", size: blob.size, chunks: () => chunksOf(blob.stream()) }];
}
