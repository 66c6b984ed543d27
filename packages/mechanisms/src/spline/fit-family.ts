import { rowsNeeded } from "@causeflow/independence";
import { withPanels } from "@causeflow/numerics";
import type { ModelColumns } from "./columns.js";
import { fitLocationScale, type ModelFit } from "./location-scale.js";
import { fitLogistic } from "./logistic.js";
import type { Scale } from "./scales.js";
import { fitTable } from "./table.js";

/** How well do these parents explain the child? */
export interface FitQuestion {
  child: number;
  parents: readonly number[];
  /** Whether every parent stays in the model, free of cost. */
  keepParents: boolean;
  /** Further variables that the rows must be complete in, so that rival models see the same rows. */
  rowsOf: readonly number[];
}

export interface FitAnswer extends ModelFit {
  rows: number;
  scale: Scale;
  /** Whether the child's values are too few or too tied for its fit to speak of direction. */
  coarse: boolean;
}

function scalesToTry(columns: ModelColumns, { child, parents }: FitQuestion): Scale[] {
  const { categorical, coarse } = columns.traitsOf(child);
  if (coarse && !categorical) return ["rank"];
  const logs = [child, ...parents].some((variable) => columns.traitsOf(variable).skewedPositive);
  return logs ? ["own", "log"] : ["own"];
}

/** The best model over the scales that suit the family. Gains include each scale's Jacobian, so they compare. */
export function fitFamily(columns: ModelColumns, question: FitQuestion): FitAnswer {
  const { child, parents, keepParents, rowsOf } = question;
  const { completeRows } = columns.features;
  const rows = completeRows.of([child, ...parents, ...rowsOf]);
  const { categorical, coarse } = columns.traitsOf(child);
  const tabular =
    categorical &&
    columns.features.context.trends.length === 0 &&
    parents.every((parent) => columns.traitsOf(parent).categorical);
  const fit = tabular ? fitTable : categorical ? fitLogistic : fitLocationScale;
  const { parentCost } = columns;
  let best: FitAnswer | undefined;
  for (const scale of parents.length > 0 && rows.count >= rowsNeeded(parents.length)
    ? scalesToTry(columns, question)
    : []) {
    const family = { columns, child, parents, rows, scale, keepParents, parentCost };
    const { gain, parents: used, misfit, straight, entryCost } = withPanels(() => fit(family));
    if (Number.isFinite(gain + misfit) && (!best || gain > best.gain))
      best = { gain, parents: used, misfit, straight, entryCost, scale, rows: rows.count, coarse };
  }
  best ??= { gain: 0, parents: [], misfit: 0, straight: true, scale: "own", rows: rows.count, coarse };
  return best.gain < 0 && !keepParents ? { ...best, gain: 0, parents: [] } : best;
}
