// The rows in each combination of some categorical variables' levels.
import { censusOf, type Dataset, extent, type RowSet, remembered } from "@causeflow/core";
import { addProduct, countCodes, LevelSets, Panel } from "@causeflow/numerics";

/** Each row's level, or its combination of levels, as a number below `count`. Some may have no row. */
interface Strata {
  codes: Panel;
  count: number;
}

/** Whole numbers up to this are exact in single precision. */
const EXACT = 2 ** 24;
/** Up to this many cells, a pass over bits for each cell is quicker than one over the rows. */
const FEW_CELLS = 400;

// A column is counted thousands of times, so it is made ready once.
const countOf = remembered((values: Float64Array) => Math.max(0, extent(values)[1]) + 1);
const codesOf = remembered((values: Float64Array) => new Float32Array(values));
const setsOf = remembered((values: Float64Array) => new LevelSets(values, countOf(values)));

export const countLevels = ({ variables }: Dataset, variable: number): number => countOf(variables[variable].values);

/** The rows that count, as one level. */
const masksOf = remembered(({ rows }: Dataset) => ({
  all: new LevelSets(new Float64Array(rows), 1),
  of: remembered((picked: Int32Array) => {
    const codes = new Float64Array(rows).fill(Number.NaN);
    for (let at = 0; at < picked.length; at++) codes[picked[at]] = 0;
    return new LevelSets(codes, 1);
  }),
}));

function levelsOf(values: Float64Array, rows: RowSet): Strata {
  const codes = Panel.allocate(rows.count, 1);
  codes.set(0, codesOf(values), rows.picked);
  return { codes, count: countOf(values) };
}

function withoutGaps(codes: Float32Array | Float64Array): Strata {
  const census = censusOf(codes);
  return { codes: Panel.of([census.codes]), count: census.levels.length };
}

/** Splits each stratum by the levels, whose codes it overwrites. Those change fastest. */
function splitBy(strata: Strata, { codes, count }: Strata): Strata {
  addProduct(codes, strata.codes, [count]);
  return { codes, count: count * strata.count };
}

/** The combinations of the columns' levels, numbered anew whenever there could be more than `most`. */
function strataOf(columns: readonly Float64Array[], rows: RowSet, most: number): Strata {
  if (columns.length === 0) return { codes: Panel.filled(rows.count, 1, 0), count: 1 };
  return columns
    .map((values) => levelsOf(values, rows))
    .reduce((strata, levels) => {
      if (strata.count * levels.count > EXACT) {
        const own = levels.codes.column(0);
        return withoutGaps(strata.codes.doubles(0).map((code, row) => code * levels.count + own[row]));
      }
      const finer = splitBy(strata, levels);
      return finer.count <= most ? finer : withoutGaps(finer.codes.column(0));
    });
}

const cellsOf = (columns: readonly Float64Array[], start = 1): number =>
  columns.reduce((cells, values) => cells * countOf(values), start);

/**
 * For each stratum of the `outer` variables, a whole table of the `inner`, the last changing fastest. Where there could be
 * more than `most` strata, empty ones may be left out. Null if those tables' cells are millions. It lives as long as panels do.
 */
export function crossTable(
  dataset: Dataset,
  rows: RowSet,
  outer: readonly number[],
  most: number,
  inner: readonly number[] = [],
): Int32Array | null {
  const [ofOuter, ofInner] = [outer, inner].map((own) => own.map((variable) => dataset.variables[variable].values));
  const columns = [...ofOuter, ...ofInner];
  if (columns.length > 0 && cellsOf(columns) <= FEW_CELLS) {
    const masks = masksOf(dataset);
    return LevelSets.crossed([rows.picked ? masks.of(rows.picked) : masks.all, ...columns.map(setsOf)]);
  }
  const strata = strataOf(ofOuter, rows, most);
  if (cellsOf(ofInner, strata.count) > EXACT) return null;
  const cells = ofInner.map((values) => levelsOf(values, rows)).reduce(splitBy, strata);
  return countCodes(cells.codes, cells.count);
}
