// Where every variable is categorical, counting does all that kernels would, conditions exactly, and is far quicker.
import type { Dataset, RowSet } from "@causeflow/core";
import { chiSquareTail } from "@causeflow/numerics";
import { countLevels, crossTable } from "./cross-table.js";
import type { Pair, TestResult } from "./types.js";

/** A test walks through every stratum, so it wants no more than one for this many rows. */
const ROWS_PER_STRATUM = 8;

/**
 * Tests a pair within the strata of the `given`. Each stratum counts only the levels that it has, and the smaller of Pearson's
 * statistic and the likelihood ratio is taken: in a sparse table each has its own way of running high. Null where the
 * cells are millions, and so too sparse to test.
 */
export function testCounts(dataset: Dataset, pair: Pair, given: readonly number[], used: RowSet): TestResult | null {
  const rows = used.count;
  const counts = crossTable(dataset, used, given, rows / ROWS_PER_STRATUM, pair);
  if (!counts) return null;
  const [height, width] = pair.map((variable) => countLevels(dataset, variable));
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
