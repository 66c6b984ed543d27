// Which of a folder's files are a Matrix Market file and its lists of genes and cells.
import { InputError, listed } from "@causeflow/core";

/** A list says what it holds or, as alevin's and the Expression Atlas's do, which side of the matrix it names. */
export type ListKind = "genes" | "cells" | "rows" | "columns";

const MATRIX = /\.mtx(\.gz)?$/i;
const LIST_ENDING = /(\.(tsv|txt|csv)|\.mtx(?=_(rows|cols)))((?:_rows|_cols)?)(\.gz)?$/i;
const KINDS: [ListKind, RegExp][] = [
  ["genes", /^(feature|gene|peak)(name|id)?s?$|^var$/],
  ["cells", /^(barcode|cell)(name|id)?s?$|^obs$/],
  ["rows", /^row(name)?s?$/],
  ["columns", /^col(umn)?(name)?s?$/],
];
const FILLER = /^(all|names?|ids?|list|meta(data)?|info)$/;

function wordsOf(path: string): string[] {
  const name = path.replace(/^.*[/\\]/, "");
  return (
    name
      .replace(LIST_ENDING, "$4")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The last word that names a kind decides. The `others` say which matrix the list is for. */
function listNamed(path: string): { kind: ListKind; others: string[] } | undefined {
  const words = LIST_ENDING.test(path) ? wordsOf(path) : [];
  const kinds = words.map((word) => KINDS.find(([, pattern]) => pattern.test(word))?.[0]);
  const last = kinds.findLastIndex(Boolean);
  const kind = kinds[last];
  return kind && { kind, others: words.filter((word, at) => at !== last && !FILLER.test(word)) };
}

export function isMatrixName(name: string): boolean {
  return MATRIX.test(name);
}

export function listKindOf(name: string): ListKind | undefined {
  return listNamed(name)?.kind;
}

/**
 * Among a folder's files, a matrix and the lists that may be its own, the likeliest first: those that share most of
 * its name, as GSE1_genes.tsv does of GSE1_counts.mtx. Failing those, GEO may have one list of genes for all samples.
 */
export function matrixWithLists(names: readonly string[], wanted?: string): string[] {
  // A file may lie beside its gzipped self.
  const single = names.filter((name) => !names.includes(name.replace(/\.gz$|$/, (end) => (end ? "" : "/"))));
  const matrices = single.filter(isMatrixName);
  if (!wanted && matrices.length > 1) {
    throw new InputError(`The folder holds several matrices. Name one of ${listed(matrices)}.`);
  }
  const matrix = wanted ?? matrices[0];
  if (matrix === undefined) return [];
  const lists = single.flatMap((name) => (listNamed(name) ? { name, ...listNamed(name) } : []));
  const shared = ({ others = [] }: { others?: string[] }, path: string): number => {
    const own = wordsOf(path);
    return others.every((word) => own.includes(word)) ? others.length : -1;
  };
  const found = KINDS.flatMap(([kind]) => {
    const rivals = lists.filter((list) => list.kind === kind);
    const most = Math.max(...rivals.map((list) => shared(list, matrix)));
    if (most >= 0) return rivals.filter((list) => shared(list, matrix) === most);
    const isSeries = (word: string): boolean => /^gse\d+$/.test(word);
    return rivals.filter(
      (list) => kind === "genes" && list.others?.some(isSeries) && matrices.every((other) => shared(list, other) < 0),
    );
  });
  return [matrix, ...found.map(({ name }) => name).sort((a, b) => a.length - b.length)];
}
