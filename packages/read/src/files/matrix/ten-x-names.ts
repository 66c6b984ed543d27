import { InputError, listed } from "@causeflow/core";

const MATRIX = /^(.*?)(?:(?:count_)?matrix)?\.mtx(?:\.gz)?$/i;
const LIST = /^(.*?)[._-]?(?:all_)?(features|genes|barcodes|cells)\.(?:tsv|txt|csv)(?:\.gz)?$/i;

export function isMatrixName(name: string): boolean {
  return MATRIX.test(name);
}

/** Whether a file's name says that it lists a matrix's genes or its cells. */
export function listKindOf(name: string): "genes" | "cells" | undefined {
  const kind = LIST.exec(name)?.[2];
  return kind === undefined ? undefined : /features|genes/i.test(kind) ? "genes" : "cells";
}

/** Among a folder's files, a matrix and the lists that share its prefix, as GEO's "GSM1_matrix.mtx.gz" has one. */
export function matrixWithLists(names: readonly string[], matrix?: string): string[] {
  // A file may lie beside its gzipped self.
  const single = names.filter((name) => !names.includes(name.replace(/\.gz$|$/, (end) => (end ? "" : "/"))));
  const matrices = matrix ? [matrix] : single.filter(isMatrixName);
  if (matrices.length > 1) throw new InputError(`The folder holds several matrices. Name one of ${listed(matrices)}.`);
  if (matrices.length === 0) return [];
  const prefix = MATRIX.exec(matrices[0])?.[1].replace(/[._-]$/, "");
  const own = single.filter((name) => LIST.exec(name)?.[1] === prefix);
  return [...matrices, ...(own.length > 0 ? own : single.filter((name) => LIST.exec(name)?.[1] === ""))];
}
