// Factors that move many series at once. If a factor has memory, every series that it moves seems to lead the others.
import { countFactors, LEAST_LOADED } from "@causeflow/hidden";
import { type Axis, gram, Panel, principalAxes, subtract, withPanels } from "@causeflow/numerics";
import { energyOf, times, zeroFilled } from "@causeflow/regression";
import type { Ask, Settings } from "@causeflow/stage";
import type { Component, History } from "./history.js";
import { unitColumns } from "./screen.js";

const MAX_COMPONENTS = 6;
/** An axis counts if its variance is this many times the largest that noise would give. */
const ABOVE_NOISE = 1.3;
const SERIES_PER_COMPONENT = 3;

/** The leading principal axes of the columns that stand out from noise (Marchenko and Pastur, 1967). */
function clearAxes(columns: readonly Float64Array[], most: number): Axis[] {
  const { length } = columns;
  const axes = withPanels(() => principalAxes(gram(Panel.of(unitColumns(columns))), length, most));
  const edge = ABOVE_NOISE * (1 + Math.sqrt(length / columns[0].length)) ** 2;
  let left = length;
  const faint = axes.findIndex(({ variance }, at) => {
    left -= variance;
    return variance * (length - at - 1) <= edge * left;
  });
  return faint < 0 ? axes : axes.slice(0, faint);
}

/**
 * The components whose past every series is given, if their shocks have a hidden factor. Factors too faint to be
 * reported make false leads too, so every clear axis is then taken.
 */
export async function findComponents(
  { variables, rows }: History,
  { factors }: Settings,
  ask: Ask,
): Promise<Component[]> {
  const series = variables.flatMap(({ name, shocks, weights, responses }, at) =>
    shocks ? [{ at, name, shocks, weights, levels: responses[0] }] : [],
  );
  if (series.length < LEAST_LOADED || factors === 0) return [];
  const calm = series.map(({ name, shocks, weights }) => ({
    name,
    kind: "continuous" as const,
    values: times(shocks, weights),
  }));
  if (factors === "auto") {
    const [{ reach }] = await ask.tasks({ rows, variables: calm }, countFactors, [
      { wanted: "any", least: 0, onlyBroad: false },
    ]);
    if (reach.length === 0) return [];
  }
  const most = Math.min(
    factors === "auto" ? MAX_COMPONENTS : factors,
    Math.floor(series.length / SERIES_PER_COMPONENT),
  );
  return clearAxes(
    calm.map(({ values }) => values),
    most,
  ).map(({ direction }) => {
    const loadings = variables.map(() => 0);
    const component = { loadings, levels: new Float64Array(rows), shocks: new Float64Array(rows) };
    for (const [place, { at, shocks, levels }] of series.entries()) {
      const filled = zeroFilled(shocks);
      loadings[at] = direction[place] / (Math.sqrt(energyOf(filled) / rows) || 1);
      subtract(component.levels, -loadings[at], zeroFilled(levels));
      subtract(component.shocks, -loadings[at], filled);
    }
    return component;
  });
}
