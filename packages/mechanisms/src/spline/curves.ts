// What a spline fit says of each row, where the search needs only its score.

import { pickRows, type RowSet } from "@causeflow/core";
import { addProduct, logged, logOrigin, Panel, quantile, standardize, withPanels } from "@causeflow/numerics";
import type { LocationScale } from "../flow/fit.js";
import type { ModelColumns } from "./columns.js";
import { type Family, LocationDesign } from "./designs.js";
import { fitFamily } from "./fit-family.js";
import { fitLocationScale } from "./location-scale.js";

function familyOf(columns: ModelColumns, child: number, parents: readonly number[], rows: RowSet): Family {
  return { columns, child, parents, rows, scale: "log", keepParents: true, parentCost: 0 };
}

/** A continuous variable on these rows, less the part that its parents and the context explain. */
export function ownPart(columns: ModelColumns, child: number, parents: readonly number[], rows: RowSet): Float64Array {
  const { dataset, context } = columns.features;
  if (parents.length + context.trends.length === 0) return pickRows(dataset.variables[child].values, rows);
  return withPanels(() => {
    const [response, fitted] = [0, 1].map(() => Panel.allocate(rows.count, 1));
    response.set(0, columns.responseOf(child, "log").values, rows.picked);
    new LocationDesign(familyOf(columns, child, parents, rows)).fit(fitted, response, { each: 0, paid: new Set() });
    addProduct(response, fitted, [-1]);
    return response.doubles(0);
  });
}

/** The search's model of a continuous variable, in its own units. The data set has no missing cells and no context. */
export function splineCurves(columns: ModelColumns, child: number, parents: readonly number[]): LocationScale {
  const { rows, variables } = columns.features.dataset;
  const { scale } = fitFamily(columns, { child, parents, keepParents: true, rowsOf: [] });
  const inLogs = scale === "log" && columns.traitsOf(child).skewedPositive;
  // Ranks have no units to go back to.
  const family = {
    ...familyOf(columns, child, parents, { count: rows }),
    scale: inLogs ? ("log" as const) : ("own" as const),
  };
  const { location, spread, residual } = withPanels(() => {
    const fit = fitLocationScale(family);
    return { ...fit.curves(), residual: standardize(fit.noise) };
  });
  const { values } = variables[child];
  const [own, origin] = [(inLogs ? logged(values) : values).toSorted(), logOrigin(values)];
  const fitted = new Float64Array(columns.responseOf(child, family.scale).values).sort();
  const [low, high] = [0.05, 0.95].map((share) => [quantile(fitted, share), quantile(own, share)]);
  const inUnits = (value: number): number => {
    const plain = low[1] + ((value - low[0]) * (high[1] - low[1])) / (high[0] - low[0] || 1);
    return inLogs ? origin + Math.exp(plain) : plain;
  };
  return {
    location: location.map(inUnits),
    scale: location.map((middle, row) => (inUnits(middle + spread[row]) - inUnits(middle - spread[row])) / 2),
    residual,
  };
}
