// Where every variable is categorical, counting does all that kernels would, conditions exactly, and is far quicker.
import { censusOf, type Dataset, type RowSet, remembered } from "@causeflow/core";
import { addProduct, chiSquareTail, countCodes, Panel } from "@causeflow/numerics";
import type { TestResult } from "./types.js";

/** Each row's level, or its combination of levels, as a number below `count`. Some may have no row. */
export interface Strata {
  /** It lives until the enclosing `withPanels` ends. */
  codes: Panel;
  count: number;
}

/** A test walks through every stratum, so it wants no more than one for this many rows. */
const ROWS_PER_STRATUM = 8;
/** Whole numbers up to this are exact in single precision. */
const EXACT = 2 ** 24;

/** A column is counted thousands of times, so it is made ready once. */
const codesOf = remembered((values: Float64Array) => {
  let most = 0;
  for (let row = 0; row < values.length; row++) if (values[row] > most) most = values[row];
  return { codes: new Float32Array(values), count: most + 1 };
});

export const countLevels = ({ variables }: Dataset, variable: number): number =>
  codesOf(variables[variable].values).count;

export function levelsOf(dataset: Dataset, variable: number, rows: RowSet): Strata {
  const [all, codes] = [codesOf(dataset.variables[variable].values), Panel.allocate(rows.count, 1)];
  codes.set(0, all.codes, rows.picked);
  return { codes, count: all.count };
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

/** The combinations of the members' levels, numbered anew whenever there could be more than `most`. */
export function strataOf(
  dataset: Dataset,
  members: readonly number[],
  rows: RowSet,
  most = rows.count / ROWS_PER_STRATUM,
): Strata {
  if (members.length === 0) return { codes: Panel.filled(rows.count, 1, 0), count: 1 };
  return members
    .map((member) => levelsOf(dataset, member, rows))
    .reduce((strata, levels) => {
      if (strata.count * levels.count > EXACT) {
        const own = levels.codes.column(0);
        return withoutGaps(strata.codes.doubles(0).map((code, row) => code * levels.count + own[row]));
      }
      const finer = splitBy(strata, levels);
      return finer.count <= most ? finer : withoutGaps(finer.codes.column(0));
    });
}

/**
 * Tests x against y within strata. Each stratum counts only the levels that it has, and the smaller of Pearson's
 * statistic and the likelihood ratio is taken: in a sparse table each has its own way of running high. Null where the
 * cells are millions, and so too sparse to test.
 */
export function testCounts(strata: Strata, x: Strata, y: Strata): TestResult | null {
  const [height, width, rows] = [x.count, y.count, x.codes.rows];
  if (strata.count * height * width > EXACT) return null;
  const cells = splitBy(splitBy(strata, x), y);
  const counts = countCodes(cells.codes, cells.count);
  const [ofX, ofY] = [new Int32Array(height), new Int32Array(width)];
  const seen = (margin: Int32Array): number => margin.reduce((sum, count) => sum + Number(count > 0), 0);
  let [pearson, ratio, degrees] = [0, 0, 0];
  for (let first = 0; first < counts.length; first += height * width) {
    let total = 0;
    ofX.fill(0);
    ofY.fill(0);
    for (let at = 0; at < height * width; at++) {
      ofX[Math.floor(at / width)] += counts[first + at];
      ofY[at % width] += counts[first + at];
      total += counts[first + at];
    }
    if (total === 0) continue;
    degrees += (seen(ofX) - 1) * (seen(ofY) - 1);
    for (let at = 0; at < height * width; at++) {
      const [count, expected] = [counts[first + at], (ofX[Math.floor(at / width)] * ofY[at % width]) / total];
      if (expected > 0) pearson += ((1 - 1 / total) * (count - expected) ** 2) / expected;
      if (count > 0) ratio += 2 * count * Math.log(count / expected);
    }
  }
  const statistic = Math.min(pearson, ratio);
  const strength = Math.sqrt(1 - Math.exp(-Math.max(0, ratio - degrees) / rows));
  return { statistic, pValue: degrees > 0 ? chiSquareTail(statistic, degrees) : 1, strength, rows };
}
