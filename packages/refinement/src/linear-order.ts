// A linear fit needs only correlations, so its search can weigh far more parents than the location-scale one, which it
// gives a second start.
import { pairKey } from "@causeflow/graph";
import type { ModelColumns } from "@causeflow/mechanisms";
import { createRandom, dot, type LinearScore } from "@causeflow/numerics";
import { COST_PER_COLUMN } from "@causeflow/regression";
import { climbLinear, withRestarts } from "./boss.js";

/** Each variable may take its parents from this many of its nearest in the graph. */
const NEAREST = 30;

function linearScore(columns: ModelColumns): LinearScore {
  const { rows } = columns.features.dataset;
  const correlations = new Map<number, number>();
  const trendOf = (variable: number): Float32Array =>
    columns.traitsOf(variable).categorical
      ? (columns.features.of(variable).columns[0]?.map((value) => value * Math.sqrt(rows)) ?? new Float32Array(rows))
      : columns.responseOf(variable, "log").values;
  const covariance = (a: number, b: number): number => {
    if (a === b) return 1;
    const value = correlations.get(pairKey(a, b)) ?? dot(trendOf(a), trendOf(b)) / rows;
    correlations.set(pairKey(a, b), value);
    return value;
  };
  return { covariance, rows, parentCost: columns.parentCost + COST_PER_COLUMN };
}

/** Symmetric lists of each variable's nearest, by steps in the graph. */
function nearest(neighbours: readonly (readonly number[])[]): number[][] {
  const near = neighbours.map(() => new Set<number>());
  for (const start of neighbours.keys()) {
    const found = new Set([start]);
    for (const variable of found) for (const other of neighbours[variable]) if (found.size <= NEAREST) found.add(other);
    found.delete(start);
    for (const other of found) {
      near[start].add(other);
      near[other].add(start);
    }
  }
  return near.map((others) => [...others]);
}

/** Each variable's parents in the best linear graph found, climbing from the given positions in an order. */
export function bestLinearGraph(
  columns: ModelColumns,
  { neighbours, positions }: { neighbours: readonly (readonly number[])[]; positions: readonly number[] },
): number[][] {
  const random = createRandom(0);
  return climbLinear(linearScore(columns), nearest(neighbours), withRestarts(positions, random), random).parents;
}
