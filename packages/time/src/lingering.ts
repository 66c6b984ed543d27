import type { Dataset, Variable } from "@causeflow/core";
import type { History } from "./history.js";
import { Past } from "./past.js";
import type { Timeline } from "./timeline.js";

/** The series with the calendar and the covariates taken out, but with their past and their components left in. */
export function levelsIn(history: History): Dataset {
  const past = new Past(history);
  const variables = history.variables.map(
    ({ name, kind, values, nature }, effect): Variable =>
      nature === "clock"
        ? { name, kind, values }
        : { name, kind: "continuous", values: past.shocksOf({ effect, response: 0, terms: [], depth: 0 }) },
  );
  return { rows: history.rows, variables, design: { step: history.design.step } };
}

/** The correlation of a centred column with its own last value, or 0 where it is less. */
export function persistenceOf(column: Float32Array, timeline: Timeline): number {
  const back = timeline.back(1);
  let [products, squares] = [0, 0];
  for (let row = 0; row < back.length; row++) {
    if (back[row] < 0) continue;
    products += column[row] * column[back[row]];
    squares += (column[row] ** 2 + column[back[row]] ** 2) / 2;
  }
  return Math.max(0, products / squares || 0);
}
