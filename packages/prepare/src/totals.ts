// Finds columns that are exact totals or products of others: given all but one of such a set, a test sees the last as constant.
import { gather, sum } from "@causeflow/core";
import { mean, subtract, variance } from "@causeflow/numerics";
import { countDistinct, countPresent } from "@causeflow/read";
import {
  completeRows,
  confirm,
  derivedIn,
  holds,
  probeRows,
  type Relation,
  SPARE_ROWS,
  scanRelations,
  type Term,
} from "./relation.js";
import { companionsOf, runsOf } from "./suspects.js";

/** Up to this many columns are searched all at once, at a cost that grows as their cube. */
const MAX_TOGETHER = 200;
/** Columns that are almost all zeros add up to each other by chance. */
const MIN_NONZERO = 8;
/** A zero has no logarithm, and costs the search its row. */
const MIN_NONZERO_SHARE = 0.8;
/** Wider tables come from instruments, which do not work out ratios. */
const MAX_FACTORS = 500;

/** A first look, at a few rows: the others leave less than this share of a grand total's variance. */
const MAX_REST = 0.01;

export interface Total {
  total: Term;
  parts: Term[];
}

function totalOf(relation: Relation): Total {
  const total = derivedIn(relation);
  return { total, parts: relation.map(({ column }) => column).filter((column) => column !== total) };
}

function countNonzero(values: Float64Array, limit: number): number {
  let count = 0;
  for (let row = 0; row < values.length && count < limit; row++) count += +(Math.abs(values[row]) > 0);
  return count;
}

/** Where missing cells leave too few complete rows, fewer columns still have enough. */
function relationsAmong(columns: Term[]): Relation[] {
  if (columns.length < 2) return [];
  const rows = completeRows(columns);
  if (rows.length < columns.length + SPARE_ROWS) {
    const fullest = Math.max(...columns.map(({ values }) => countPresent(values)));
    const full = columns.filter(({ values }) => 2 * countPresent(values) > fullest);
    if (full.length < columns.length) return relationsAmong(full);
    const half = columns.length >> 1;
    return [columns.slice(0, half), columns.slice(half)].flatMap(relationsAmong);
  }
  const relations: Relation[] = [];
  scanRelations(columns, probeRows(rows, columns.length), (near) => {
    const exact = confirm(near);
    if (exact) relations.push(exact);
    return exact !== undefined;
  });
  return relations;
}

/** A column that is the sum of all the others, which no small group would show. */
function grandTotal(columns: Term[], all: readonly Term[]): Relation[] {
  const rows = probeRows(completeRows(all), 0);
  const means = all.map(({ values }) => mean(gather(values, rows)));
  const half = sum(means) / 2;
  const misses = means.map((value) => Math.abs(value - half));
  const total = all[misses.reduce((best, miss, index) => (miss < misses[best] ? index : best), 0)];
  const rest = gather(total.values, rows);
  const spread = variance(rest);
  for (const column of all) if (column !== total) subtract(rest, 1, gather(column.values, rows));
  if (!(variance(rest) < MAX_REST * spread)) return [];
  const relation = all.map((column) => ({ column, weight: column === total ? 1 : -1 }));
  return columns.includes(total) && holds(relation) ? [relation] : [];
}

/** The totals among numeric columns. With them gone, none of the relations found is left whole. */
export function findTotals(numeric: readonly Term[]): Total[] {
  const columns = numeric.filter(({ values }) => countNonzero(values, MIN_NONZERO) === MIN_NONZERO);
  if (columns.length < 2) return [];
  const isWide = columns.length > Math.min(MAX_TOGETHER, columns[0].values.length - SPARE_ROWS);
  const totals = new Map<Term, Total>();
  const record = (relations: Relation[]): void => {
    // A longer relation may be two short ones that share a member.
    const fewest = Math.min(...relations.map(({ length }) => length));
    for (const relation of relations.filter(({ length }) => length === fewest)) {
      if (relation.some(({ column }) => totals.has(column))) continue;
      const found = totalOf(relation);
      totals.set(found.total, found);
    }
  };
  for (const group of isWide ? [...runsOf(columns), ...companionsOf(columns)] : [columns]) {
    // Relations may share members, so a group is searched again without the totals that it gave.
    for (let before = -1; totals.size > before; ) {
      before = totals.size;
      record(relationsAmong(group.filter((column) => !totals.has(column))));
    }
  }
  if (isWide && !columns[0].source)
    record(
      grandTotal(
        columns,
        numeric.filter((column) => !totals.has(column)),
      ),
    );
  return [...totals.values()];
}

function logarithmsOf(source: Term): Term {
  const values = new Float64Array(source.values.length);
  for (let row = 0; row < values.length; row++) values[row] = Math.log(Math.abs(source.values[row]) || Number.NaN);
  return { name: source.name, values, source };
}

/** The ratios and products among numeric columns, which are totals of logarithms. */
export function findProducts(numeric: readonly Term[]): Total[] {
  const factors = numeric.filter(({ values }) => {
    const enough = Math.ceil(MIN_NONZERO_SHARE * countPresent(values));
    return countDistinct(values, 3) > 2 && countNonzero(values, enough) === enough;
  });
  if (factors.length > MAX_FACTORS) return [];
  // Two columns with proportional logarithms rank the rows alike, or one is the other's square, which is a true link.
  return findTotals(factors.map(logarithmsOf))
    .filter(({ parts }) => parts.length > 1)
    .map(({ total, parts }) => ({ total: total.source as Term, parts: parts.map(({ source }) => source as Term) }));
}
