// Where every variable is categorical, counting does all that kernels would, conditions exactly, and is far quicker.
import { censusOf, type Dataset, type RowSet } from "@causeflow/core";
import { chiSquareTail } from "@causeflow/numerics";
import type { TestResult } from "./types.js";

/** Each row's level, or its combination of levels, as a number below `count`. Some may have no row. */
export interface Strata {
  codes: Int32Array;
  count: number;
}

/** Combinations are numbered anew, without gaps, once there could be more than one for this many rows. */
const ROWS_PER_STRATUM = 8;

/** A column is counted thousands of times, so it is turned into whole numbers once. */
const known = new WeakMap<Float64Array, Strata>();

export function levelsOf({ variables }: Dataset, variable: number, { picked }: RowSet): Strata {
  const { values } = variables[variable];
  let all = known.get(values);
  if (!all) {
    const codes = new Int32Array(values);
    all = { codes, count: codes.reduce((most, code) => Math.max(most, code), 0) + 1 };
    known.set(values, all);
  }
  const { codes, count } = all;
  return picked ? { codes: picked.map((row) => codes[row]), count } : all;
}

export function strataOf(dataset: Dataset, members: readonly number[], rows: RowSet): Strata {
  if (members.length === 1) return levelsOf(dataset, members[0], rows);
  let strata = { codes: new Int32Array(rows.count), count: 1 } as Strata;
  for (const member of members) {
    const [{ codes }, { codes: own, count: levels }] = [strata, levelsOf(dataset, member, rows)];
    for (let row = 0; row < codes.length; row++) codes[row] = Math.imul(codes[row], levels) + own[row];
    strata.count *= levels;
    if (strata.count * ROWS_PER_STRATUM <= rows.count) continue;
    const census = censusOf(codes);
    strata = { codes: census.codes, count: census.levels.length };
  }
  return strata;
}

/** The counts within each stratum of each level of x, by each level of y. */
function countsOf(
  { codes, count }: Strata,
  { codes: x, count: height }: Strata,
  { codes: y, count: width }: Strata,
): Int32Array {
  const counts = new Int32Array(count * height * width);
  for (let row = 0; row < x.length; row++) counts[Math.imul(Math.imul(codes[row], height) + x[row], width) + y[row]]++;
  return counts;
}

/**
 * Tests x against y within strata. Each stratum counts only the levels that it has, and the smaller of Pearson's
 * statistic and the likelihood ratio is taken: in a sparse table each has its own way of running high.
 */
export function testCounts(strata: Strata, x: Strata, y: Strata): TestResult {
  const [height, width, rows] = [x.count, y.count, x.codes.length];
  const counts = countsOf(strata, x, y);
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
