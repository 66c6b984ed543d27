// The formats that are known to hold genes in rows, and the signs that another file does.
import { counted, InputError, listed, MIN_ROWS, type Notice } from "@causeflow/core";
import { namesOf, type Table } from "../table.js";
import { GEO_OPENING, geoMatrix } from "./geo.js";
import { extent, type Grid, type Row } from "./rows.js";

const FEATURE_COUNTS_COLUMNS = "Geneid,Chr,Start,End,Strand,Length";
const SAMPLE_ACCESSION = /^(GSM\d+|[SED]RR\d+|TCGA[-.]|GTEX[-.])|\.bam$/;
const GENE_HEADING =
  /^(genes?|gene.?(id|name|symbol)s?|hugo.symbol|probe(set)?.?(id)?|id_ref|transcript.?id|ensembl.*)$/i;
const GENE_ACCESSION = /^(ENS[A-Z]*[GT]\d{6}|ILMN_\d|cg\d{8}|\d+(_[a-z])?_at$)/;

/** A table of genes in rows, freed of its format's other lines. */
export interface GeneMatrix {
  grid: Grid;
  headerLine: number;
  /** Where the file's lines are no guide to it. */
  rows?: number;
}

/** The second line counts the genes and samples, and from version 1.3 the columns and rows that annotate them. */
function gctMatrix(grid: Grid, { cells, line }: Row): GeneMatrix {
  const [genes, samples, annotationColumns = 1, annotationRows = 0] = cells.filter((cell) => cell !== "").map(Number);
  if (!(genes > 0 && samples > 0)) throw new InputError(`Line ${line} of a GCT file must count its genes and samples.`);
  const rows = function* (): Iterable<Row> {
    let count = -1 - annotationRows;
    for (const row of grid()) {
      if (row.line <= line || extent(row) === 0) continue;
      if (row.line === line + 1 || count >= 0) yield { ...row, cells: row.cells.toSpliced(1, annotationColumns) };
      count++;
    }
    if (count < genes)
      throw new InputError(`The GCT file should have ${counted(genes, "gene")}, but ends after ${count}.`);
  };
  return { grid: rows, headerLine: line + 1 };
}

export function knownGeneMatrix(grid: Grid): GeneMatrix | undefined {
  const [first, second] = grid();
  if (!second) return undefined;
  if (GEO_OPENING.test(`${first.cells[0]}`)) return geoMatrix(grid);
  if (/^#1\.[23]$/.test(`${first.cells[0]}`)) return gctMatrix(grid, second);
  const header = [first, second].find(({ cells }) => cells.slice(0, 6).join() === FEATURE_COUNTS_COLUMNS);
  return header && { grid, headerLine: header.line };
}

/** Samples taken for variables give a graph that looks fine and means nothing, so clear signs of that are refused. */
export function checkOrientation({ columns, rowNames }: Table): Notice[] {
  const samples = namesOf(columns.filter(({ type }) => type === "number"));
  const labels = rowNames ?? columns[0].levels ?? [];
  const mostly = (names: readonly string[], pattern: RegExp): boolean =>
    2 * names.filter((name) => pattern.test(name)).length > names.length;
  const rowsAreGenes =
    mostly(labels.slice(0, 100), GENE_ACCESSION) ||
    (GENE_HEADING.test(columns[0].name) && labels.length > columns[0].values.length / 2);
  const message = `The rows look like genes, and the columns (${listed(samples)}) like samples. To find links among the genes, pass --transpose`;
  // A few columns beside a list of genes may well be its statistics, such as length and fold change.
  if (mostly(samples, SAMPLE_ACCESSION) || (rowsAreGenes && samples.length >= MIN_ROWS)) {
    throw new InputError(`${message}; to find them among the columns, pass --no-transpose.`);
  }
  return rowsAreGenes ? [{ code: "genes-in-rows", message: `${message}.`, columns: [] }] : [];
}
