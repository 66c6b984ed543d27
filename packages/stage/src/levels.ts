// The search numbers categories in an order that means nothing. A sign needs the caller's own.
import { censusOf } from "@causeflow/core";
import type { Prepared } from "@causeflow/prepare";
import type { Column, Table } from "@causeflow/read";

export interface Levels {
  /** The caller's number for each value of the data set's. Texts with no order of their own count from 0, by the alphabet. */
  numbers: ReadonlyMap<number, number>;
  /** A text column's levels, by their numbers. */
  texts?: ReadonlyMap<number, string>;
  /** True for two levels, and for a scale. */
  ordered: boolean;
}

function alphabetical(levels: readonly string[]): string[] {
  const key = (text: string): string => `${text.toLowerCase()}\0${text}`;
  return levels.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}

/** `cells` has a cell of the column for each value of the data set's. */
function levelsFrom(
  { levels }: Column,
  cells: ReadonlyMap<number, number>,
  isScale: boolean,
  isGraded: boolean,
): Levels {
  const ordered = isScale || isGraded || cells.size <= 2;
  if (!levels) return { numbers: cells, ordered };
  if (isScale) {
    const texts = new Map(Array.from(cells, ([value, cell]) => [value, levels[cell]]));
    return { numbers: new Map(Array.from(cells.keys(), (value) => [value, value])), texts, ordered };
  }
  const sorted = alphabetical(levels);
  const numbers = new Map(Array.from(cells, ([code, cell]) => [code, sorted.indexOf(levels[cell])]));
  return { numbers, texts: new Map(sorted.entries()), ordered };
}

/** The levels of each categorical variable, and of each scale with a few steps. */
export function levelsOf(
  table: Table,
  { dataset, sourceRows, notices, nodeAttributes }: Prepared,
): Map<string, Levels> {
  const scales = new Set(
    notices.flatMap(({ code, columns }) => (code === "ordered" || code === "scale" ? columns : [])),
  );
  const columns = new Map(table.columns.map((column) => [column.name, column]));
  const levels = new Map<string, Levels>();
  for (const { name, kind, values } of dataset.variables) {
    const isScale = kind === "continuous" && scales.has(name) && !nodeAttributes?.get(name)?.transform;
    const column = (isScale || kind === "categorical") && columns.get(name);
    if (!column) continue;
    const cells = new Map(
      censusOf(values).levels.map((value) => [value, column.values[sourceRows[values.indexOf(value)]]]),
    );
    levels.set(name, levelsFrom(column, cells, isScale, kind === "categorical" && scales.has(name)));
  }
  return levels;
}
