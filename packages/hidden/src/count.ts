// How many hidden factors? One more is taken while the best sparse graph with it beats the best without it, with a
// loading priced as an arrow is. So an observed hub, which explains the same with fewer arrows, stays a cause.

import type { Random } from "@causeflow/numerics";
import { withRestarts } from "@causeflow/refinement";
import type { Correlations } from "./correlations.js";
import { type Curves, STRAIGHT } from "./echoes.js";
import {
  alternate,
  annealed,
  arrowCost,
  arrowsIn,
  FACTOR_COST,
  type FactorModel,
  PROXY_SHARE,
  searchGiven,
} from "./factor-graph.js";
import { fitLinearModel, type LinearModel, nextComponent, partialCovariance } from "./linear-model.js";
import { withoutDirection } from "./rotation.js";

export const MAX_FACTORS = 20;
/** A factor acts on at least this many columns, and this share of them; fewer cannot be told from a few arrows. */
export const LEAST_LOADED = 5;
const LEAST_LOADED_SHARE = 0.05;
/** Where hubs are expected and are read with noise, a narrower factor than this is likelier to be the true level of one. */
const BROAD_SHARE = 0.5;
/** With no more columns than this, principal components are a poor start, and an `annealed` one is tried too. */
const NARROW = 60;
/** A column that the factors explain this fully is one of them, in plain sight... */
const OBSERVED_SHARE = 0.95;
/** ...if this much of the rest is its own noise. Otherwise it only gathers the factors through its parents. */
const OWN_NOISE = 0.5;
/** Several factors may pay only together, so the search goes this far past the best while each saves this share of the arrows. */
const LOOK_AHEAD = 3;
const PROMISING_SHARE = 0.1;
/** It also goes on while the graph has this many arrows for each variable, which is how missing factors show. */
const DENSE = 3;
/** Factors come strongest first, so it ends once this many have been mere echoes. */
const MOST_ECHOES = 2;

/** A factor that loses by no more than this many arrows still gets a hearing on the rows. */
const NEAR_MISS = 2;

function isPromising(arrowsBefore: number, model: FactorModel): boolean {
  const arrows = arrowsIn(model);
  return (
    arrowsBefore - arrows > Math.max(FACTOR_COST, PROMISING_SHARE * arrowsBefore) ||
    arrows > DENSE * model.equations.length
  );
}

/** The column that is most nearly a factor itself, if any is. */
function observedFactor(
  correlations: Correlations,
  { reach, equations }: LinearModel,
  curves: Curves,
): number | undefined {
  return equations
    .map(({ noise }, column) => ({
      column,
      noise,
      share: 1 - partialCovariance(correlations, reach, column, column),
    }))
    .filter(({ share, noise }) => share > PROXY_SHARE && noise > OWN_NOISE * (1 - share))
    .sort((a, b) => b.share - a.share)
    .find(({ share, column }) => share > OBSERVED_SHARE || share * curves.gainOf(reach, column) > OBSERVED_SHARE)
    ?.column;
}

/** The model without the factors that merely repeat a column. That column is then a cause like any other. */
function withoutHubs(
  correlations: Correlations,
  model: FactorModel,
  target: number,
  random: Random,
  curves: Curves,
): FactorModel {
  let { reach, positions } = model;
  const nextHub = (): number | undefined => observedFactor(correlations, { ...model, reach }, curves);
  for (let hub = nextHub(); hub !== undefined; hub = nextHub()) {
    reach = withoutDirection(reach, new Float64Array(reach.map((factor) => factor[hub])));
    positions = positions.with(hub, Math.min(...positions) - 1);
  }
  if (reach === model.reach) return model;
  return withoutHubs(correlations, alternate(correlations, reach, positions, random, target), target, random, curves);
}

/** Whether a single factor beats none, once what the rows say is added to what the correlations do. */
function winsOnRows(
  correlations: Correlations,
  single: FactorModel,
  none: FactorModel,
  leadOf: (model: LinearModel) => number,
  random: Random,
): boolean {
  const least = -NEAR_MISS * arrowCost(correlations);
  if (single.score - none.score < least) return false;
  const again = searchGiven(correlations, [], withRestarts(single.positions, random), random);
  const margin = single.score - Math.max(none.score, again.score);
  return margin > least && margin + correlations.rows * leadOf(single) > 0;
}

interface Counting {
  /** How many are known to be there. */
  least?: number;
  /** Whether a factor must act on most columns. */
  onlyBroad?: boolean;
  curves?: Curves;
  /** In nats a row, a one-factor model's lead over the best curved graph, where that can be measured. */
  leadOf?: (model: LinearModel) => number;
}

/** The best linear model with `wanted` factors, or with as many as pay their way. `any` is content with the first that does. */
export function chooseFactors(
  correlations: Correlations,
  wanted: number | "auto" | "any",
  random: Random,
  { least = 0, onlyBroad = false, curves = STRAIGHT, leadOf }: Counting = {},
): FactorModel {
  const leastLoaded = Math.max(
    LEAST_LOADED,
    (onlyBroad ? BROAD_SHARE : LEAST_LOADED_SHARE) * correlations.members.length,
  );
  let best = alternate(correlations, [], [...correlations.members.keys()], random);
  const takes = (model: FactorModel): boolean => {
    const rival = model.score > best.score ? withoutHubs(correlations, model, best.score, random, curves) : model;
    const key = rival.mayBeObserved ? "strictScore" : "score";
    const wins = (): boolean => rival[key] > best[key] && rival.narrowest >= leastLoaded;
    // Before it gives way, the smaller model is searched harder, from the order that the larger one found too.
    const again = wins() && searchGiven(correlations, best.reach, withRestarts(rival.positions, random), random);
    if (again && again.score > best.score) best = again;
    if (best.reach.length === 0) none = best;
    if (wins()) best = rival;
    return best === rival;
  };
  let [last, none, single] = [best, best, best];
  for (let count = 1, misses = 0; count <= (typeof wanted === "number" ? wanted : MAX_FACTORS); count++) {
    const before = last;
    // A graph that is fitted to rough factors keeps them rough, so they settle without one first.
    const start = [...before.reach, nextComponent(correlations, before.reach)];
    const { reach } = fitLinearModel(
      correlations,
      start,
      before.positions.map(() => []),
    );
    last = alternate(correlations, reach, before.positions, random, best.score);
    if (before.positions.length <= NARROW) {
      const tempered = annealed(correlations, reach, before.positions, random);
      const other = alternate(correlations, tempered.reach, tempered.positions, random, best.score);
      // A second try has a second chance to fit a curved graph's misfit, so it must win at the higher price.
      if (other.strictScore > Math.max(last.strictScore, best.strictScore)) last = other;
    }
    if (count === 1) single = last;
    if (typeof wanted === "number") continue;
    const promising = isPromising(arrowsIn(before), last);
    // A model that missed may only have been caught in a poor graph, which a spare factor has now let the search leave.
    if (misses > 0 && promising) {
      const parents = last.equations.map((equation) => equation.parents);
      const refitted = fitLinearModel(correlations, before.reach, parents).reach;
      if (takes(alternate(correlations, refitted, last.positions, random, best.score))) misses = 0;
    }
    if (takes(last)) misses = 0;
    else if (++misses === LOOK_AHEAD || !promising) break;
    if (wanted === "any" && curves.withoutEchoes(best).length > 0) break;
    if (misses === 0 && best.reach.length - curves.withoutEchoes(best).length >= MOST_ECHOES) break;
  }
  if (typeof wanted === "number") return last;
  if (leadOf && best.reach.length <= 1) {
    const rival = best.reach.length > 0 ? best : single;
    const mayBe = rival.narrowest >= leastLoaded && observedFactor(correlations, rival, curves) === undefined;
    best = mayBe && winsOnRows(correlations, rival, none, leadOf, random) ? rival : none;
  }
  const causes = curves.withoutEchoes(best);
  if (causes.length < least) return chooseFactors(correlations, least, random);
  return causes.length < best.reach.length ? alternate(correlations, causes, best.positions, random) : best;
}
