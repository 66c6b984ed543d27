// What a linear model of the factors cannot see. Curved mechanisms pass a hub's bends, and the factors' squares and
// products, on to many columns. These echoes look like further factors, but they are no further causes.

import { sum } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import { dot, fitSpline, multiplyRows, Panel, standardize, subtract, withPanels } from "@causeflow/numerics";
import { fitLastColumn } from "@causeflow/regression";
import type { Correlations } from "./correlations.js";
import { blend, type LinearModel, type Reach, scaledLoadings } from "./linear-model.js";
import { uncorrelated } from "./rotation.js";

/** An echo has more than this share of its variance from the stronger factors, or from one hub's bends. */
const ECHO_SHARE = 0.5;
/** The factors of a few hidden groups are functions of each other too, but of like strength. */
const FAINT = 0.25;
const ROWS_PER_TERM = 5;
const CURVE_COLUMNS = 5;
const HUB_CHILDREN = 5;

/** Each row's estimate of a factor that has these loadings, in units of each equation's noise. */
function scoresOf(loadings: Float64Array, { equations }: LinearModel, trends: readonly Float32Array[]): Float64Array {
  const scores = new Float64Array(trends[0].length);
  for (const [child, { parents, slopes, noise }] of equations.entries()) {
    const weight = loadings[child] / Math.sqrt(noise);
    subtract(scores, -weight, trends[child]);
    for (const [at, parent] of parents.entries()) subtract(scores, weight * slopes[at], trends[parent]);
  }
  return standardize(scores);
}

/** The share of standardized scores that squares and products of the `stronger` ones explain. */
function quadraticShare(scores: Float64Array, stronger: readonly Float64Array[]): number {
  const rows = scores.length;
  const terms = ((stronger.length + 1) * (stronger.length + 2)) / 2;
  if (ROWS_PER_TERM * terms > rows) return 0;
  return withPanels(() => {
    const linear = Panel.of([new Float64Array(rows).fill(1), ...stronger]);
    const design = Panel.allocate(rows, terms + 1);
    for (let at = 0, used = 0; at < linear.columns; used += ++at) {
      multiplyRows(design.slice(used, used + at + 1), linear.slice(0, at + 1), linear.slice(at, at + 1));
    }
    design.set(terms, scores);
    return 1 - fitLastColumn(design).energy / (rows - terms);
  });
}

/** The shares of standardized scores that a column's straight line explains, and that its bends add. */
function sharesOf(scores: Float64Array, trend: Float32Array): { line: number; bends: number } {
  const { columns } = fitSpline(new Float64Array(trend), CURVE_COLUMNS);
  const [line, ...bends] = columns.map((column) => (dot(column, scores) / scores.length) ** 2 - 1 / scores.length);
  return { line, bends: sum(bends) };
}

function hubsOf({ equations }: LinearModel): number[] {
  const children = equations.map(() => 0);
  for (const { parents } of equations) for (const parent of parents) children[parent]++;
  return [...children.keys()].filter((at) => children[at] >= HUB_CHILDREN);
}

export interface Curves {
  /** The reach of those of the model's factors that are no echoes. */
  withoutEchoes(model: LinearModel): Reach;
  /** How many times more of what a column shares with the factors its best curve explains than its line does. */
  gainOf(reach: Reach, column: number): number;
}

/** For correlations that come without their rows. */
export const STRAIGHT: Curves = { withoutEchoes: ({ reach }) => reach, gainOf: () => 1 };

export function curvesOf(store: FeatureStore, correlations: Correlations): Curves {
  const { members } = correlations;
  const trends = (): Float32Array[] => members.map((member) => store.trendOf(member));
  return {
    withoutEchoes(model) {
      const both = scaledLoadings(model).map((loadings, f) => Float64Array.of(...loadings, ...model.reach[f]));
      const hubs = hubsOf(model);
      let strongest = 0;
      const [stronger, kept]: Float64Array[][] = [[], []];
      for (const axis of uncorrelated(both, members.length)) {
        const scores = scoresOf(axis, model, trends());
        const strength = dot(axis.subarray(0, members.length), axis);
        strongest ||= strength;
        // The scores of a faint factor are partly noise, which nothing explains.
        const most = ECHO_SHARE / (1 + 1 / strength);
        if (strength < FAINT * strongest && quadraticShare(scores, stronger) > most) continue;
        if (hubs.some((hub) => sharesOf(scores, store.trendOf(members[hub])).bends > most)) continue;
        stronger.push(scores);
        kept.push(axis.subarray(members.length));
      }
      return kept;
    },
    gainOf(reach, column) {
      const shared = blend(
        reach.map((factor) => factor[column]),
        reach,
      );
      const others = new Float64Array(store.dataset.rows);
      for (const [at, trend] of trends().entries()) if (at !== column) subtract(others, -shared[at], trend);
      const { line, bends } = sharesOf(standardize(others), store.trendOf(members[column]));
      return line > 0 ? 1 + bends / line : 1;
    },
  };
}
