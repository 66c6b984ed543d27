// Each row as it would have been, had some variables been set (Pearl's abduction, action and prediction).

import { sequence } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import type { FittedWorld } from "./fitted-world.js";
import { observe } from "./mechanism.js";
import { downstreamOf } from "./route.js";
import type { Flow } from "./structure.js";
import type { Work } from "./work.js";
import { inTurn, mapped, spanning } from "./work.js";

/** Rows between two chances for the event loop. */
const ROWS_A_TURN = 500;

type Columns = ReadonlyMap<number, Float64Array>;

/** The rows in which a lagged graph must be followed: from the earliest on. */
function rowOrder({ dataset: { rows, design } }: FittedWorld, { lagged }: Flow): Int32Array {
  return lagged && design?.step ? sortOrder(design.step) : sequence(rows);
}

function* inWorld(world: FittedWorld, structure: Flow, set: Columns, affected: readonly number[]): Work<Columns> {
  const { readings, dataset } = world;
  const columns = new Map([
    ...set,
    ...affected.map((variable) => [variable, dataset.variables[variable].values.slice()] as const),
  ]);
  const steps = yield* spanning(
    0,
    0.5,
    mapped(affected, (child) => {
      const { family, law } = world.mechanism(structure.questionFor(child));
      const moved = structure.parents[child].flatMap(({ variable, lag }, input) => {
        const values = columns.get(variable);
        return values
          ? { input, lag, values, own: dataset.variables[variable].values, rows: readings.shifted(-lag) }
          : [];
      });
      return {
        child,
        family,
        law: law(),
        moved,
        x: new Float64Array(family.parents),
        out: columns.get(child) as Float64Array,
      };
    }),
  );
  for (const [done, row] of rowOrder(world, structure).entries()) {
    if (done % ROWS_A_TURN === 0) yield 0.5 + (0.5 * done) / dataset.rows;
    for (const { child, family, law, moved, x, out } of steps) {
      if (world.isTarget(child, row)) continue;
      observe(family, row, x);
      let [changed, known] = [false, true];
      for (const { input, lag, values, own, rows } of moved) {
        if (rows[row] < 0 || Object.is(values[rows[row]], own[rows[row]])) continue;
        // A gap in the past counts as no change, or it would blank the rest of the series.
        if (Number.isNaN(values[rows[row]] + x[input])) known &&= lag > 0;
        else [x[input], changed] = [values[rows[row]], true];
      }
      if (!known) out[row] = Number.NaN;
      else if (changed) out[row] = law.counterfactual(row, x);
    }
  }
  return columns;
}

/**
 * The columns that change, when those in `set` take these values in every row. A row that an experiment's condition
 * had set keeps its value. Quantities are averaged over the worlds.
 */
export function* counterfactuals(worlds: readonly FittedWorld[], structure: Flow, set: Columns): Work<Columns> {
  const affected = downstreamOf(structure, [...set.keys()]).filter((variable) => !set.has(variable));
  const [first, ...others] = yield* inTurn(worlds, (world) => inWorld(world, structure, set, affected));
  for (const variable of affected.filter((each) => worlds[0].dataset.variables[each].kind === "continuous")) {
    const average = first.get(variable) as Float64Array;
    for (const [earlier, columns] of others.entries()) {
      const values = columns.get(variable) as Float64Array;
      for (let row = 0; row < values.length; row++) average[row] += (values[row] - average[row]) / (earlier + 2);
    }
  }
  return first;
}
