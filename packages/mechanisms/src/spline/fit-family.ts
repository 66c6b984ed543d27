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
  /** Whether to model the child's ranks, which no monotone way of recording it can change. */
  ranked?: boolean;
}

export interface FitAnswer extends ModelFit {
  rows: number;
  scale: Scale;
  /** Whether the child's values are too few or too tied for its fit to speak of direction. */
  coarse: boolean;
}

export function scalesToTry(
  columns: ModelColumns,
  { child, parents, ranked }: Pick<FitQuestion, "child" | "parents" | "ranked">,
): Scale[] {
  const { categorical, coarse } = columns.traitsOf(child);
  if ((coarse || ranked) && !categorical) return ["rank"];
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
  const fits = (parents.length > 0 && rows.count >= rowsNeeded(parents.length) ? scalesToTry(columns, question) : [])
    .map((scale) => ({ columns, child, parents, rows, scale, keepParents, parentCost }))
    .map((family) => {
      const { gain, parents, misfit, straight, entryCost } = withPanels(() => fit(family));
      return { gain, parents, misfit, straight, entryCost, scale: family.scale };
    })
    .filter(({ gain, misfit }) => Number.isFinite(gain + misfit))
    .sort((a, b) => b.gain - a.gain);
  const best = fits[0] ?? { gain: 0, parents: [], misfit: 0, straight: true, scale: "own" };
  return { ...best, ...(best.gain < 0 && !keepParents && { gain: 0, parents: [] }), rows: rows.count, coarse };
}
