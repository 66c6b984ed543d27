// GEO's text formats. A series matrix and a curated data set hold one table; a SOFT family file holds one a sample.
import { InputError } from "@causeflow/core";
import type { Cell } from "../cells/cell.js";
import { refuseOversize } from "../limits.js";
import type { GeneMatrix } from "./omics.js";
import { extent, type Grid, type Row } from "./rows.js";

export const GEO_OPENING = /^(!Series_|\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE) ?=)/;

/** The rows of the tables of data, each with its sample in a family file. A platform's table only describes probes. */
function* tableRows(grid: Grid): Iterable<Row & { sample?: string }> {
  let table: string | undefined;
  let sample: string | undefined;
  for (const row of grid()) {
    const first = `${row.cells[0]}`;
    const [, kind, edge] = /^!(\w+)_table_(begin|end)$/i.exec(first) ?? [];
    if (edge) table = edge.toLowerCase() === "begin" ? kind.toLowerCase() : undefined;
    else if (!table) sample = /^\^SAMPLE ?= ?(.*)/.exec(first)?.[1] ?? sample;
    else if (table === "sample" && extent(row) > 0) yield { ...row, sample };
    else if ((table === "series_matrix" || table === "dataset") && extent(row) > 0) yield row;
  }
  if (table) throw new InputError("The GEO file ends in the middle of its table, as after an unfinished download.");
}

/** Each sample's VALUE column, side by side. */
function familyMatrix(grid: Grid): GeneMatrix {
  const header: Cell[] = ["ID_REF"];
  const probes = new Map<Cell, Cell[]>();
  let position = -1;
  for (const { cells, line, sample = "" } of tableRows(grid)) {
    if (sample !== header.at(-1)) {
      refuseOversize(header.push(sample), probes.size);
      position = cells.findIndex((cell) => /^value$/i.test(`${cell}`));
      if (position < 0) throw new InputError(`The table of ${sample}, on line ${line}, has no VALUE column.`);
      continue;
    }
    const values = probes.get(cells[0]) ?? [structuredClone(cells[0])];
    if (values.length === 1) probes.set(values[0], values);
    // As a number, since a slice of text would keep its whole piece of the file alive.
    const cell = cells[position] ?? "";
    values[header.length - 1] = cell === "" || Number.isNaN(Number(cell)) ? cell : Number(cell);
  }
  return {
    *grid() {
      yield { cells: header, line: 1 };
      let line = 1;
      for (const values of probes.values()) yield { cells: header.map((_, at) => values[at] ?? ""), line: ++line };
    },
    headerLine: 1,
    rows: probes.size,
  };
}

export function geoMatrix(grid: Grid): GeneMatrix {
  const [header, firstProbe] = tableRows(grid);
  if (!firstProbe) {
    throw new InputError(
      "This GEO file has no data rows, as is usual for RNA-seq. Download the counts from the series' supplementary files, and read them with --transpose.",
    );
  }
  return header.sample === undefined ? { grid: () => tableRows(grid), headerLine: header.line } : familyMatrix(grid);
}
