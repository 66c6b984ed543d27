// Hidden groups of rows, such as cell types. They must beat what they would replace: any number of Gaussian factors,
// which the mixture's covariance holds, and the best graph of curved arrows.
import { gather, indicatorColumns, spreadRows } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import { spreadTies } from "@causeflow/mechanisms";
import type { Random } from "@causeflow/numerics";
import {
  addProduct,
  createRandom,
  Panel,
  principalAxes,
  standardize,
  subtractLevelMeans,
  withPanels,
} from "@causeflow/numerics";
import { amongMissing } from "@causeflow/regression";
import type { Correlations } from "../correlations.js";
import { groupingsOf } from "../covariates.js";
import { bestMixture } from "./contest.js";
import { draw, mixtureGiven } from "./mixture.js";

/** Groups are found on this many rows at the most, evenly spread, and then drawn for all. */
const MOST_ROWS = 2000;
/** A table with more columns than this, or with fewer rows to each, is seen along its principal axes. */
const MOST_AXES = 30;
const ROWS_PER_AXIS = 10;
const MOST_INDICATORS = 30;
const DRAWING_ROUNDS = 8;

/** A variable's values with its ties spread, as a density needs. Missing cells stay missing. */
function untied(
  { dataset, completeRows, context, plain }: FeatureStore,
  variable: number,
  random: Random,
): Float64Array {
  const rows = completeRows.of([variable]);
  const own = context.adjust(spreadTies(plain.observedTrend(variable), random), rows);
  const values = amongMissing(dataset.variables[variable].values, standardize(own));
  subtractLevelMeans(values, groupingsOf(dataset));
  return values;
}

/** The column with each missing cell taken from another row of the same group. */
function filled(values: Float64Array, codes: Int32Array, random: Random): Float64Array {
  if (!values.includes(Number.NaN)) return values;
  const donors: number[][] = [];
  for (const [row, code] of codes.entries()) {
    donors[code] ??= [];
    if (!Number.isNaN(values[row])) donors[code].push(values[row]);
  }
  return values.map((value, row) => {
    const own = donors[codes[row]];
    return Number.isNaN(value) ? (own[random.below(own.length)] ?? 0) : value;
  });
}

/** Each row's group, drawn from its posterior, or nothing if the table has none. Only the draw depends on `random`. */
export function drawGroups(
  store: FeatureStore,
  { members, matrix }: Correlations,
  random: Random,
): Int32Array | undefined {
  const { rows } = store.dataset;
  const fixed = createRandom(0);
  const sample = spreadRows(rows, MOST_ROWS);
  const most = Math.min(MOST_AXES, Math.floor(sample.length / ROWS_PER_AXIS));
  const axes = members.length > most ? principalAxes(matrix, members.length, most) : undefined;
  const pointsOf = (columns: readonly Float64Array[]): Panel => {
    if (!axes) return Panel.of(columns);
    const points = Panel.filled(columns[0].length, axes.length, 0);
    addProduct(
      points,
      Panel.of(columns),
      members.flatMap((_, at) => axes.map(({ direction }) => direction[at])),
    );
    return points;
  };
  const gapped = members.map((member) => untied(store, member, fixed));
  const given = (codes: Int32Array): Float64Array[] => gapped.map((values) => filled(values, codes, fixed));
  const whole = given(new Int32Array(rows));
  const columns = whole.map((values) => gather(values, sample));
  const measured = (at: number): Float64Array => gather(new Float64Array(store.trendOf(members[at])), sample);
  const categories = store.dataset.variables
    .filter(({ kind }) => kind === "categorical")
    .map(({ values }) => indicatorColumns(gather(values, sample), MOST_INDICATORS));
  const mixture = withPanels(() => bestMixture({ points: pointsOf(columns), columns, measured, categories }));
  if (!mixture) return undefined;
  let drawn = withPanels(() => draw(pointsOf(whole), mixture, random).codes);
  for (let round = 0; round < DRAWING_ROUNDS; round++) {
    drawn = withPanels(() => {
      const points = pointsOf(given(drawn));
      return draw(points, mixtureGiven(points, drawn), random).codes;
    });
  }
  return drawn;
}
