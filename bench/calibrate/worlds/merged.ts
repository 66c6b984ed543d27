// Tables that were put together from sources which did not see the same rows, or the same moments.

import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, filled, repeated, spanning } from "./draws.js";
import { solveEquations } from "./equations.js";
import { asSeries } from "./series.js";
import { systemOf } from "./tables.js";
import type { World } from "./world.js";
import { columnsAmong, truthAmong } from "./world.js";

/** Each of a few studies lacks some columns, so that some pairs are never seen together. */
export function mergedTable(random: Random): World {
  const [variables, rows] = [Math.round(spanning(random, 5, 18)), Math.round(spanning(random, 300, 2000))];
  const { wiring, shown, style, roots } = systemOf(random, variables, drawOne(random, [0, 0, 0.5]));
  const [studies, lacking] = [2 + random.below(3), random.between(0.15, 0.5)];
  const values = solveEquations(random, style, wiring, rows, { strong: roots }).map((own) => {
    const surely = random.below(studies);
    const has = repeated(studies, (study) => study === surely || !chance(random, 1.5 * lacking));
    return own.map((value, row) => (has[row % studies] ? value : Number.NaN));
  });
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Markets that close at different hours. The later one seems to lead, whichever is the cause. */
export function closingSeries(random: Random): World {
  const [variables, days] = [Math.round(spanning(random, 3, 12)), Math.round(spanning(random, 300, 2000))];
  const { wiring, shown, style, roots } = systemOf(random, variables, drawOne(random, [0, 0.5, 1]));
  const steps = 2 + random.below(3);
  const moves = solveEquations(random, { ...style, discrete: 0, exact: 0 }, wiring, steps * (days + 1), {
    strong: roots,
  });
  const returns = moves.map((own) => {
    const close = random.below(steps);
    return filled(days, (day) =>
      own.subarray(day * steps + close, (day + 1) * steps + close).reduce((sum, move) => sum + move),
    );
  });
  const truth = truthAmong(wiring, shown);
  truth.anyLag = true;
  return asSeries(random, returns, shown, truth, drawOne(random, [0, 1, 1, "auto"] as const));
}
