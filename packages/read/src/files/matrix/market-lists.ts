// Gives a Matrix Market file's rows and columns their names, from the lists beside it.

import { grouped, InputError, quoted } from "@causeflow/core";
import type { Reading } from "../bytes.js";
import { readBytes } from "../bytes.js";
import type { StoredFile } from "../platform.js";
import { decode } from "../text.js";
import type { MarketHeader } from "./market.js";
import type { ListKind } from "./ten-x-names.js";
import { listKindOf } from "./ten-x-names.js";

const HEADING = /^(x?|(.*[_. ])?(gene|feature|barcode|cell|symbol|name|id|index|bc)s?([_. ].*)?|.*(name|id)s?)$/i;
const BARCODE = /[ACGT]{8}/;
const GENE_ID = /^ENS[A-Z]*G\d|^(FBgn|WBGene)\d/;

interface List {
  name: string;
  kind?: ListKind;
  rows: string[][];
}

export interface Sides {
  genesInRows: boolean;
  genes?: string[][];
  cells?: string[][];
}

async function readList(file: StoredFile, reading: Reading): Promise<List> {
  const text = [...decode(await readBytes(file, reading), "utf-8")()].join("");
  const separator = text.includes("\t") || !/\.csv/i.test(file.name) ? "\t" : ",";
  const rows = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(separator).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")));
  // R and pandas number the rows, under no heading.
  const isNumbered = rows[0].length > 1 && rows.every(([first], row) => (row ? /^\d+$/.test(first) : first === ""));
  return {
    name: file.name,
    kind: listKindOf(file.name),
    rows: isNumbered ? rows.slice(1).map((cells) => cells.slice(1)) : rows,
  };
}

/** The list without any header, if it is of that size. */
function fitted({ rows }: List, size: number): string[][] | undefined {
  if (rows.length === size) return rows;
  return rows.length === size + 1 && rows[0].some((cell) => HEADING.test(cell)) ? rows.slice(1) : undefined;
}

/** For lists that are named after the sides: whether their names, or alevin's custom, put genes in the rows. */
function toldByNames(lists: List[]): boolean | undefined {
  for (const { name, kind, rows } of lists) {
    const [last] = rows[rows.length - 1];
    if (GENE_ID.test(last) || BARCODE.test(last)) return GENE_ID.test(last) === (kind === "rows");
    if (name.includes("quants_mat")) return false;
  }
  return undefined;
}

export async function sidesOf(
  header: MarketHeader,
  files: StoredFile[],
  transpose: boolean | undefined,
  reading: Reading,
): Promise<Sides> {
  const lists = await Promise.all(files.map((file) => readList(file, reading)));
  const bySide = lists.filter(({ kind }) => kind === "rows" || kind === "columns");
  const sideOf = (kind: "genes" | "cells", genesInRows: boolean): { own: List[]; size: number; names?: string[][] } => {
    const side = (kind === "genes") === genesInRows ? "rows" : "columns";
    const own = lists.filter((list) => list.kind === kind || list.kind === side);
    return { own, size: header[side], names: own.map((list) => fitted(list, header[side])).find(Boolean) };
  };
  const fits = (genesInRows: boolean): number =>
    (["genes", "cells"] as const).filter((kind) => sideOf(kind, genesInRows).names).length;
  const isOpen = bySide.length > 0 && bySide.length === lists.length;
  // Cell Ranger puts genes in rows, and kallisto and scanpy put cells there.
  const genesInRows = transpose ?? (isOpen ? toldByNames(bySide) : fits(true) >= fits(false));
  if (genesInRows === undefined) {
    throw new InputError(
      "The lists beside the matrix name its rows and columns, and not which are genes. Pass --transpose if the rows are, and else --no-transpose.",
    );
  }
  const [genes, cells] = (["genes", "cells"] as const).map((kind) => {
    const { own, size, names } = sideOf(kind, genesInRows);
    if (names || own.length === 0) return names;
    const [{ name, rows }] = own;
    throw new InputError(
      `The matrix has ${grouped(size)} ${kind}, but the list ${quoted(name)} names ${grouped(rows.length)}.`,
    );
  });
  return { genesInRows, genes, cells };
}
