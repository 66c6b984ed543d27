// A matrix of cells by genes that stays in its file, and is walked through as often as needed.
import type { Notice } from "@causeflow/core";
import type { Column } from "../../table.js";
import type { Watch } from "../watch.js";

/** Entries at a time: a few megabytes. */
export const BLOCK_ENTRIES = 2 ** 18;

/** Some of the entries that are not zero. Positions count from 0. Its arrays are reused for the next block. */
export interface Block {
  cells: ArrayLike<number>;
  genes: ArrayLike<number>;
  values: ArrayLike<number>;
  length: number;
}

export interface Matrix {
  cellNames: string[];
  geneNames: string[];
  geneIds?: string[];
  /** As 10x names them: "Gene Expression", "Antibody Capture"... */
  featureTypes?: string[];
  /** The gene that each guide is for, where the file says. */
  guideTargets?: string[];
  /** Facts about the cells, each read when it is asked for. */
  annotations: Map<string, () => Column>;
  notices: Notice[];
  blocks(watch: Watch): AsyncIterable<Block>;
}

export function createBlock(): { cells: Int32Array; genes: Int32Array; values: Float64Array; length: number } {
  const [cells, genes] = [new Int32Array(BLOCK_ENTRIES), new Int32Array(BLOCK_ENTRIES)];
  return { cells, genes, values: new Float64Array(BLOCK_ENTRIES), length: 0 };
}

export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, position) => `${prefix}${position + 1}`);
}
