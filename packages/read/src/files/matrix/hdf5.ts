// Arrays and matrices in an HDF5 file, a slice at a time.

import { InputError } from "@causeflow/core";
import { decodeBase64 } from "@causeflow/numerics";
import type { Dataset, File, Group } from "h5wasm";
import { type Bytes, joinBytes } from "../bytes.js";
import type { Watch } from "../watch.js";
import { LZF_PLUGIN } from "./lzf-plugin.js";
import { BLOCK_ENTRIES, type Block, createBlock } from "./matrix.js";

/** Deflate, shuffle, Fletcher's checksum, szip, n-bit and scale-offset are built in; the rest are plugins. */
const LAST_BUILT_IN_FILTER = 6;
/** anndata offers it beside gzip. We bring a plugin for it. */
const LZF_FILTER = 32_000;
const FLOAT_CLASS = 1;
/** A compressed chunk is unpacked whole for any part of it, so slices follow the chunks up to this many values. */
const MAX_SLICE = 2 ** 24;

export interface OpenHdf5 {
  file: File;
  /** Puts a plugin where the library will find it. */
  addPlugin(name: string, code: Uint8Array): void;
  close(): void;
}

export function supplyLzf({ file, addPlugin }: OpenHdf5): void {
  const needsIt = (path: string): boolean =>
    (file.get(path) as Partial<Dataset> | null)?.filters?.some(({ id }) => id === LZF_FILTER) ?? false;
  if (file.paths().some(needsIt)) addPlugin("libH5Zlzf.so", decodeBase64(LZF_PLUGIN));
}

export async function openInMemory(bytes: Bytes): Promise<OpenHdf5> {
  const { File, ready } = await import("h5wasm");
  const library = await ready;
  library.activate_throwing_error_handler();
  const { FS } = library;
  let path = "/table";
  while (FS.analyzePath(path).exists) path += "+";
  FS.createDataFile("/", path.slice(1), joinBytes(bytes), true, false, true);
  try {
    const file = new File(path, "r");
    const close = (): void => {
      file.close();
      FS.unlink(path);
    };
    const addPlugin = (name: string, code: Uint8Array): void => {
      const [folder] = library.get_plugin_search_paths();
      FS.mkdirTree(folder);
      FS.writeFile(`${folder}/${name}`, code);
    };
    return { file, addPlugin, close };
  } catch (error) {
    FS.unlink(path);
    throw error;
  }
}

export function isGroup(entity: unknown): entity is Group {
  return (entity as Group | null)?.type === "Group";
}

/** Undefined if there is none of that name. A name with "/" in it was stored as a path of groups. */
export function childOf(group: Group | undefined, name: string): Group | Dataset | undefined {
  let found: Group | Dataset | undefined = group;
  for (const part of name.split("/").filter(Boolean)) {
    found = isGroup(found) && found.keys().includes(part) ? (found.get(part) as Group | Dataset) : undefined;
  }
  return found;
}

export function groupIn(group: Group | undefined, name: string): Group | undefined {
  const child = childOf(group, name);
  return isGroup(child) ? child : undefined;
}

export function datasetIn(group: Group, name: string): Dataset {
  const dataset = childOf(group, name);
  if (!dataset || isGroup(dataset)) throw new InputError(`The HDF5 file lacks the array ${group.path}/${name}.`);
  const plugin = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER && id !== LZF_FILTER);
  if (plugin) {
    throw new InputError(
      `The HDF5 file is compressed with ${plugin.name || `filter ${plugin.id}`}, which cannot be read. Write it with compression="gzip", or with none.`,
    );
  }
  const { type, size } = dataset.metadata;
  if (type === FLOAT_CLASS && size < 4)
    throw new InputError(`${dataset.path} holds 16-bit floats. Write it as float32.`);
  return dataset;
}

export function attributeOf(entity: Group | Dataset, name: string): unknown {
  return entity.attrs[name]?.json_value ?? undefined;
}

export function textsOf(dataset: Dataset): string[] {
  return Array.from(dataset.value as ArrayLike<unknown>, String);
}

function numbersOf(values: unknown): ArrayLike<number> {
  // Eight-byte integers come as bigints.
  const isBig = values instanceof BigInt64Array || values instanceof BigUint64Array;
  if (!isBig) return values as ArrayLike<number>;
  const numbers = new Float64Array(values.length);
  for (let position = 0; position < values.length; position++) numbers[position] = Number(values[position]);
  return numbers;
}

export function sliceOf(dataset: Dataset, start: number, end: number): ArrayLike<number> {
  return numbersOf(dataset.slice([[start, end]]));
}

/** The rows to read at a time. */
function strideOf({ metadata: { chunks } }: Dataset, width: number): number {
  const rows = Math.ceil(BLOCK_ENTRIES / width);
  const aligned = Math.ceil(rows / (chunks?.[0] ?? 1)) * (chunks?.[0] ?? 1);
  return Math.min(aligned, Math.ceil(MAX_SLICE / width));
}

/** A CSR or CSC matrix: `indptr` says where each cell's (or each gene's) stretch of `indices` and `data` starts. */
export async function* compressedBlocks(
  group: Group,
  [cells, genes]: number[],
  isByCell: boolean,
  watch: Watch,
): AsyncIterable<Block> {
  const [data, indices] = [datasetIn(group, "data"), datasetIn(group, "indices")];
  const starts = numbersOf(datasetIn(group, "indptr").value);
  const [majors, minors] = isByCell ? [cells, genes] : [genes, cells];
  const total = starts[majors];
  const damage = new InputError(`The sparse matrix ${group.path} does not fit its lists of genes and cells.`);
  if (starts.length !== majors + 1 || [data, indices].some(({ shape }) => (shape?.[0] ?? 0) < total)) throw damage;
  const stride = strideOf(data, 1);
  const owners = new Int32Array(Math.min(stride, total));
  let major = 0;
  for (let start = 0; start < total; start += stride) {
    const length = Math.min(stride, total - start);
    const positions = sliceOf(indices, start, start + length);
    for (let entry = 0; entry < length; entry++) {
      while (starts[major + 1] <= start + entry) major++;
      owners[entry] = major;
      if (!(positions[entry] >= 0 && positions[entry] < minors)) throw damage;
    }
    const values = sliceOf(data, start, start + length);
    yield isByCell
      ? { cells: owners, genes: positions, values, length }
      : { cells: positions, genes: owners, values, length };
    await watch.reach((start + length) / total);
  }
}

export async function* denseBlocks(dataset: Dataset, [cells, genes]: number[], watch: Watch): AsyncIterable<Block> {
  if (`${dataset.shape}` !== `${[cells, genes]}`) {
    throw new InputError(`The matrix ${dataset.path} does not fit its lists of genes and cells.`);
  }
  const block = createBlock();
  const fill = (values: ArrayLike<number>, firstCell: number, start: number): number => {
    let position = start;
    for (block.length = 0; position < values.length && block.length < BLOCK_ENTRIES; position++) {
      if (values[position] === 0) continue;
      block.cells[block.length] = firstCell + Math.floor(position / genes);
      block.genes[block.length] = position % genes;
      block.values[block.length++] = values[position];
    }
    return position;
  };
  const stride = strideOf(dataset, genes);
  for (let cell = 0; cell < cells; cell += stride) {
    const values = sliceOf(dataset, cell, Math.min(cell + stride, cells));
    for (let position = 0; position < values.length; ) {
      position = fill(values, cell, position);
      yield block;
    }
    await watch.reach((cell + stride) / cells);
  }
}
