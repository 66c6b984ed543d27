// A column with too many levels to be a variable may still group the rows, as 150 batches do. Set aside or pooled, it
// would link all that it shifts.

import { gather } from "@causeflow/core";
import { ranks } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";
import { countDistinct, encode, isFunctionOf, rowsWhere } from "@causeflow/read";
import { MAX_LEVELS } from "./kinds.js";

/** Each level uses up a row. */
const MIN_ROWS_PER_LEVEL = 3;
/** Standard deviations by which the levels' mean ranks must differ more than chance has them. */
const MIN_Z = 4;
/** The variables that are looked at. */
const PROBED = 100;

/** Kruskal and Wallis's test. */
function shifts(groups: Float64Array, values: Float64Array): boolean {
  const rows = rowsWhere(values.length, (row) => !Number.isNaN(values[row] + groups[row]));
  const [codes, ranked] = [encode(gather(groups, rows)), ranks(gather(values, rows))];
  const levels = countDistinct(codes);
  const [sums, sizes] = [new Float64Array(levels), new Int32Array(levels)];
  let squares = 0;
  for (let row = 0; row < rows.length; row++) {
    const deviation = ranked[row] - (rows.length - 1) / 2;
    sums[codes[row]] += deviation;
    sizes[codes[row]]++;
    squares += deviation ** 2;
  }
  const statistic = (sums.reduce((sum, own, level) => sum + own ** 2 / sizes[level], 0) * (rows.length - 1)) / squares;
  return statistic - (levels - 1) > MIN_Z * Math.sqrt(2 * (levels - 1));
}

/** The labels with more levels than a test can take, which shift several numeric columns and determine none. */
export function findBatches(labels: readonly Column[], columns: readonly Column[]): Column[] {
  const numeric = columns.filter((column) => column.type === "number" && !labels.includes(column));
  const probed = numeric.filter((_, at) => at % Math.ceil(numeric.length / PROBED) === 0);
  return labels.filter(({ values: groups }) => {
    const most = groups.length / MIN_ROWS_PER_LEVEL;
    const levels = countDistinct(groups, most + 1);
    if (levels <= MAX_LEVELS || levels > most) return false;
    // Where each subject has one age or one treatment, adjusting for the subject would take those out of the analysis.
    if (probed.some(({ values }) => countDistinct(values, 2) > 1 && isFunctionOf(groups, values))) return false;
    return probed.filter(({ values }) => shifts(groups, values)).length > 1;
  });
}
