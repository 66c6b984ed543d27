import { createReadStream, existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { addAbortSignal, pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "@causeflow/core";
import { type Chunks, isMatrixName, matrixWithLists, type Platform, type StoredFile } from "@causeflow/read";

/** Large enough that the trips to Node's thread pool cost nothing. */
const CHUNK_BYTES = 2 ** 20;

const REASONS = new Map([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder, not a file"],
  ["EACCES", "permission is denied"],
]);

function refuse(path: string, cause: unknown): never {
  const { code, message } = cause as NodeJS.ErrnoException;
  throw new InputError(`Cannot read ${path}: ${REASONS.get(code ?? "") ?? message}.`, { cause });
}

async function* chunksOf(path: string, signal?: AbortSignal): Chunks {
  const stream: Readable = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  try {
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (cause) {
    signal?.throwIfAborted();
    refuse(path, cause);
  }
}

async function openHdf5(path: string): ReturnType<Required<StoredFile>["openHdf5"]> {
  const { File, ready } = await import("h5wasm/node");
  const library = await ready;
  library.activate_throwing_error_handler();
  const file = new File(resolve(path), "r");
  // This build of the library sees the real disk, so a plugin must lie there while the file is open.
  let plugins: string | undefined;
  return {
    file,
    addPlugin(name, code) {
      plugins ??= mkdtempSync(join(tmpdir(), "causeflow-"));
      writeFileSync(join(plugins, name), code);
      library.insert_plugin_search_path(plugins, 0);
    },
    close() {
      file.close();
      if (plugins === undefined) return;
      library.remove_plugin_search_path(library.get_plugin_search_paths().indexOf(plugins));
      rmSync(plugins, { recursive: true });
    },
  };
}

/** The files that a path stands for: itself, or a matrix with the lists of genes and cells that lie beside it. */
export function filesAt(path: string): string[] {
  if (path === "-" || !existsSync(path)) return [path];
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !isMatrixName(path)) return [path];
  const folder = isFolder ? path : dirname(path);
  let names: string[];
  try {
    names = readdirSync(folder).sort();
  } catch (cause) {
    refuse(folder, cause);
  }
  const found = matrixWithLists(names, isFolder ? undefined : basename(path));
  if (found.length > 0) return found.map((name) => join(folder, name));
  const inner = names.find((name) => name.startsWith("filtered_"));
  const remedy = inner ? `Name ${join(folder, inner)}.` : "Name the files in it.";
  throw new InputError(`Cannot read ${path}: it is a folder with no 10x matrix.mtx. ${remedy}`);
}

async function fileAt(path: string): Promise<StoredFile> {
  const stats = path === "-" ? undefined : await stat(path).catch((cause) => refuse(path, cause));
  const file: StoredFile = { name: path, chunks: (signal) => chunksOf(path, signal) };
  return stats?.isFile() ? { ...file, size: stats.size, openHdf5: () => openHdf5(path) } : file;
}

export const NODE_PLATFORM: Platform = {
  open: (path) => Promise.all(filesAt(path).map(fileAt)),
  // An error reaches whoever reads the result, so the callback has nothing to do.
  gunzip: (packed) => pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}),
};
