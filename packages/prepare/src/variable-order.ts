// Orders variables by what they hold, so that no tie anywhere in a search is broken by a name.
import type { Variable } from "@causeflow/core";
import { encode, tally } from "@causeflow/read";
import { byName } from "./frame.js";
import { mix } from "./hash.js";

/** Shapes closer than this may differ only by the order of a sum, or by a change of units. */
const SHAPE_TOLERANCE = 1e-8;
/** Measured a little off centre, a column's shape differs from its mirror image's. */
const OFF_CENTRE = 0.1;
/** Grid cells in a standard deviation: no round number, so that the values of a designed grid miss their borders. */
const GRID = 997.31;
/** Each round looks one step further through the table. */
const ROUNDS = 3;

interface Entry<Kind> {
  variable: Kind;
  center: number;
  spread: number;
  shape: number;
  /** Equal among the variables that nothing has yet told apart. */
  group: number;
  colour: number;
}

/** Continuous variables have a shape from about -1 for light tails to 0 for heavy ones, and categorical ones above 1. */
function describe<Kind extends Variable>(variable: Kind): Entry<Kind> {
  const { kind, values } = variable;
  const entry = { variable, center: 0, spread: 1, group: 0, colour: 0 };
  if (kind === "categorical") {
    const counts = [...tally(values).values()];
    return { ...entry, shape: counts.reduce((sum, count) => sum + Math.sqrt(count / values.length), 1) };
  }
  let [count, sum, squares, distance] = [0, 0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    count++;
    sum += values[row];
  }
  const center = sum / count;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) squares += (values[row] - center) ** 2;
  const spread = Math.sqrt(squares / count);
  // A constant's spread is nothing but the rounding of its mean.
  if (!(spread > 1e-13 * Math.abs(center))) return { ...entry, center, shape: 0 };
  const pivot = center + OFF_CENTRE * spread;
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) distance += Math.abs(values[row] - pivot);
  return { ...entry, center, spread, shape: -distance / spread / values.length };
}

/** For each cell, a number that says what it holds without its unit or its label. */
function cellsOf({ variable: { kind, values }, center, spread }: Entry<Variable>): Int32Array {
  const counts = kind === "categorical" ? tally(values) : undefined;
  const cells = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) cells[row] = 2 ** 30;
    else cells[row] = counts?.get(values[row]) ?? Math.round(((values[row] - center) / spread) * GRID);
  }
  return cells;
}

/** Gives each categorical cell the colours of all the rows of its level. */
function colourLevels(cells: Int32Array, values: Float64Array, rowColours: Int32Array): void {
  const codes = encode(values);
  const sums = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) sums[codes[row]] += mix(rowColours[row], 0);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) cells[row] = sums[codes[row]];
}

/** Colour refinement: variables of one shape are told apart by what else stands in the rows of each of their values. */
function colour(entries: Entry<Variable>[]): void {
  const cells = entries.map(cellsOf);
  const countColours = (): number => new Set(entries.map((entry) => entry.colour)).size;
  for (let round = 0; round < ROUNDS && countColours() < entries.length; round++) {
    const rowColours = new Int32Array(cells[0].length);
    for (const [at, own] of cells.entries()) {
      const salt = entries[at].colour;
      for (let row = 0; row < own.length; row++) rowColours[row] += mix(mix(own[row], salt), salt);
    }
    for (const [at, entry] of entries.entries()) {
      const own = cells[at];
      if (entry.variable.kind === "categorical") colourLevels(own, entry.variable.values, rowColours);
      let sum = 0;
      for (let row = 0; row < own.length; row++) sum = (sum + mix(mix(own[row], 0), rowColours[row])) | 0;
      entry.colour = mix(entry.colour, sum);
    }
  }
}

/** Sorted by shape; those of one shape by how they go with the others; and those alike in that too by name. */
export function inContentOrder<Kind extends Variable>(variables: readonly Kind[]): Kind[] {
  const entries = variables.map(describe).sort((a, b) => a.shape - b.shape);
  for (let at = 1; at < entries.length; at++) {
    const [before, entry] = [entries[at - 1], entries[at]];
    entry.group = before.group + Number(entry.shape - before.shape > SHAPE_TOLERANCE);
    entry.colour = entry.group;
  }
  if ((entries.at(-1)?.group ?? 0) < entries.length - 1) colour(entries);
  return entries
    .sort((a, b) => a.group - b.group || a.colour - b.colour || byName(a.variable, b.variable))
    .map(({ variable }) => variable);
}
