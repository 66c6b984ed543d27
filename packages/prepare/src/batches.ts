// A column with too many levels to be a variable may still group the rows, as 150 batches do. Set aside or pooled, it
// would link all that it shifts.

import type { Column } from "@causeflow/read";
import { countDistinct, isFunctionOf } from "@causeflow/read";
import { MAX_LEVELS } from "./kinds.js";
import { probesOf, shiftsBy } from "./shifts.js";

/** Each level uses up a row. */
const MIN_ROWS_PER_LEVEL = 3;

/** The labels with more levels than a test can take, which shift several numeric columns and determine none. */
export function findBatches(labels: readonly Column[], columns: readonly Column[]): Column[] {
  if (labels.length === 0) return [];
  const probed = probesOf(columns.filter((column) => !labels.includes(column)));
  return labels.filter(({ values: groups }) => {
    const most = groups.length / MIN_ROWS_PER_LEVEL;
    const levels = countDistinct(groups, most + 1);
    if (levels <= MAX_LEVELS || levels > most) return false;
    // Where each subject has one age or one treatment, adjusting for the subject would take those out of the analysis.
    if (probed.some(({ values }) => countDistinct(values, 2) > 1 && isFunctionOf(groups, values))) return false;
    return shiftsBy(groups, probed).length > 1;
  });
}
