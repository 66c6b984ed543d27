// Among a few columns, a factor and a handful of arrows leave much the same correlations. Bends and the shapes of the
// noises tell them apart, so the two compete by the likelihood of the rows, with curved arrows and noise of any shape.
import { gatherRows, spreadRows } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import { ModelColumns } from "@causeflow/mechanisms";
import { type Correlations, parentsOfAll } from "./correlations.js";
import { growArrows, priceOfArrow } from "./curved-arrows.js";
import { drawGivenGraph } from "./draw.js";
import type { LinearModel } from "./linear-model.js";
import { logLikelihoodOf } from "./metropolis.js";
import { CURVE_COLUMNS, readingOf } from "./reading.js";

/** The graph and the draw of the factor are fitted to each other this many times. */
const ROUNDS = 2;
/** With more columns than this, correlations tell a factor from arrows well enough. */
const FEW_COLUMNS = 9;
/** The contest needs this many complete rows, and takes no more than this many. */
const LEAST_ROWS = 200;
const MOST_ROWS = 2000;

/** In nats a row: how much better the model's one factor and a graph describe the rows than a graph alone. */
function leadOfFactor(models: ModelColumns, correlations: Correlations, { reach, equations }: LinearModel): number {
  const { members } = correlations;
  const { dataset } = models.features;
  const trends = members.map((member) => models.features.trendOf(member));
  const effects = trends.map((trend) => new Float64Array(trend));
  const causes = members.map((member) => models.basisOf(member, "log").slice(0, CURVE_COLUMNS));
  const graphGiven = (given: Float64Array[]): number[][] =>
    parentsOfAll(dataset, members, growArrows({ effects, causes, given }));
  const drawGiven = (parents: number[][]): Float64Array[] =>
    drawGivenGraph(models, correlations, { count: 1, parents, start: [[...reach[0]]], seed: 0 });
  const scoreOf = (parents: number[][], factors: Float64Array[]): number => {
    const readings = members.map((member, place) => readingOf(models, trends[place], member, parents[member], factors));
    const loadings = (factors.length * members.length * Math.log(dataset.rows)) / 2;
    return (
      logLikelihoodOf(readings, factors) -
      loadings -
      priceOfArrow(members.length, CURVE_COLUMNS) * parents.flat().length
    );
  };
  // The linear graph may hold arrows that stand in for the factor, so the search also starts from none.
  const graphs = [parentsOfAll(dataset, members, equations), parentsOfAll(dataset, members, [])].map((start) => {
    let parents = start;
    for (let round = 0; round < ROUNDS; round++) parents = graphGiven(drawGiven(parents));
    return parents;
  });
  const withFactor = Math.max(...graphs.map((parents) => scoreOf(parents, drawGiven(parents))));
  return (withFactor - Math.max(...[graphGiven([]), ...graphs].map((parents) => scoreOf(parents, [])))) / dataset.rows;
}

/** What gives a one-factor model's lead over arrows alone, if the table is narrow and long enough for that. */
export function contestOn(
  { dataset, completeRows }: FeatureStore,
  correlations: Correlations,
): ((model: LinearModel) => number) | undefined {
  if (correlations.members.length > FEW_COLUMNS) return undefined;
  const { count, picked } = completeRows.of(correlations.members);
  if (count < LEAST_ROWS) return undefined;
  return (model) => {
    const rows = spreadRows(count, MOST_ROWS).map((row) => picked?.[row] ?? row);
    return leadOfFactor(new ModelColumns(new FeatureStore(gatherRows(dataset, rows))), correlations, model);
  };
}
