// Groups against arrows, on the columns that the groups shift most.

import {
  createRandom,
  fitSpline,
  gram,
  normalScores,
  Panel,
  subtractLevelMeans,
  variance,
  withPanels,
} from "@causeflow/numerics";
import type { Family } from "../curved-arrows.js";
import { type Columns, familyOf, growArrows, scoreOf } from "../curved-arrows.js";
import { whitener } from "../linear-model.js";
import { assign, costOfGroups, draw, type Mixture, mergingPath, mixtureGiven, settled } from "./mixture.js";

const MOST_CONTESTED = 40;
const CURVE_COLUMNS = 5;
const RIDGE = 1e-3;
/** In nats a row: mixtures that gain less over one group are left to the factors. */
const LEAST_GAIN = 0.1;
/** The share of that gain by which groups must beat arrows, whose search misses some of what they could do. */
const MARGIN = 0.25;
/** A mixture that keeps more than this share of the groups that it started from is slicing a continuum. */
const SETTLED_SHARE = 0.75;
/** More groups are tried until this many more have gained nothing. */
const PATIENCE = 3;

/** Some rows of a table, without missing cells. */
export interface Sample {
  /** What the mixtures were fitted to. */
  points: Panel;
  /** The continuous variables with their ties spread, and the same as they were measured. */
  columns: readonly Float64Array[];
  measured(column: number): Float64Array;
  /** The indicators of each categorical variable. */
  categories: readonly Float32Array[][];
}

interface Judged {
  mixture: Mixture;
  score: number;
}

function centred(values: ArrayLike<number>, codes: Float64Array): Float64Array {
  const left = new Float64Array(values);
  subtractLevelMeans(left, [codes]);
  return left;
}

/** The positions of the variables, each given as its columns, of which the groups leave least. */
function mostShifted(variables: readonly (readonly ArrayLike<number>[])[], codes: Float64Array): number[] {
  const shareLeft = (values: ArrayLike<number>): number => variance(centred(values, codes)) / variance(values);
  const shares = variables.map((columns) => Math.min(...columns.map(shareLeft)));
  return [...shares.keys()]
    .filter((at) => Number.isFinite(shares[at]))
    .sort((a, b) => shares[a] - shares[b])
    .slice(0, MOST_CONTESTED);
}

/**
 * A graph's score with its noises free to be correlated, or groups would win by standing in for a factor. Their shapes
 * are paid for already, so it is a Gaussian copula: the noises themselves would earn twice for clusters that they share.
 */
function besideFactors(families: readonly Family[]): number {
  const { length } = families;
  const products = withPanels(() => gram(Panel.of(families.map(({ residuals }) => normalScores(residuals)))).slice());
  const root = (at: number): number => Math.sqrt(products[at * (length + 1)]);
  const { logRoot } = whitener(length, (a, b) =>
    a === b ? 1 + RIDGE : products[a * length + b] / (root(a) * root(b)),
  );
  return scoreOf(families) - families[0].residuals.length * logRoot;
}

/** The mixture that, with arrows within its groups, describes the rows best. Nothing, if arrows alone do as well. */
export function bestMixture({ points, columns, measured, categories }: Sample): Mixture | undefined {
  const path = mergingPath(points);
  const gains = path.map(({ score }) => score - path[path.length - 1].score);
  const gain = Math.max(...gains);
  if (!(gain > LEAST_GAIN * points.rows)) return undefined;
  const peak = gains.indexOf(gain);
  const first = assign(points, path[peak]);
  const firstCodes = new Float64Array(first);
  const contested = mostShifted(
    columns.map((column) => [column]),
    firstCodes,
  );
  const labels = mostShifted(categories, firstCodes).map((at) => categories[at]);
  const [effects, causes] = [contested.map((at) => columns[at]), contested.map(measured)];
  const within = (codes: Float64Array): Columns => ({
    effects: effects.map((values) => centred(values, codes)),
    causes: [
      ...causes.map((values) => fitSpline(centred(values, codes), CURVE_COLUMNS).columns),
      ...labels.map((indicators) => indicators.map((values) => centred(values, codes))),
    ].map((basis) => basis.map((column) => new Float32Array(column))),
  });
  // Most tables end here, soon: arrows alone get well past the groups with any straight arrows within them.
  const decisive = mixtureGiven(Panel.of(effects), first).score + MARGIN * gain;
  const arrows = growArrows(within(new Float64Array(points.rows)), decisive);
  if (scoreOf(arrows) >= decisive) return undefined;
  const graph = growArrows(within(firstCodes));
  const random = createRandom(0);
  // A lower bound on the likelihood of the rows alone. Bends and odd noises split no group by it, and close groups stay apart.
  const judged = (start: Mixture): Judged => {
    const mixture = settled(points, start);
    const { codes, surprise } = draw(points, mixture, random);
    const own = within(new Float64Array(codes));
    const families = graph.map(({ parents }, child) => familyOf(own, child, parents));
    return { mixture, score: besideFactors(families) - costOfGroups(mixture.sizes, effects.length) + surprise };
  };
  let best = path
    .slice(peak)
    .map(judged)
    .reduce((a, b) => (b.score > a.score ? b : a));
  for (let at = peak - 1; at >= 0; at--) {
    const finer = judged(path[at]);
    if (finer.score > best.score) best = finer;
    if (finer.mixture.sizes.length >= best.mixture.sizes.length + PATIENCE) break;
  }
  const { length } = best.mixture.sizes;
  const isSettled = length > 1 && length <= SETTLED_SHARE * path[0].sizes.length;
  return isSettled && best.score > besideFactors(arrows) + MARGIN * gain ? best.mixture : undefined;
}
