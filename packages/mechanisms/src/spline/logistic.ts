// A categorical child, as a chain of logistic regressions: its commonest level against the rest, then the next against
// what is left, and so on.
import { indicatorColumns, MIN_ROWS, pickRows } from "@causeflow/core";
import { mean, Panel, withPanels } from "@causeflow/numerics";
import { type Family, LocationDesign } from "./designs.js";
import type { ModelFit } from "./location-scale.js";

/** Rarer levels are modelled as one. */
const MAX_SPLITS = 8;
const NEWTON_STEPS = 5;
/** Bounds the log odds where the parents separate the levels perfectly. */
const MAX_LOG_ODDS = 7;

function probabilityOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-Math.min(MAX_LOG_ODDS, Math.max(-MAX_LOG_ODDS, logOdds))));
}

function logLikelihood(outcome: Float32Array, logOdds: Float32Array): number {
  return outcome.reduce((sum, hit, row) => sum + Math.log(probabilityOf(hit ? logOdds[row] : -logOdds[row])), 0);
}

/** Returns the split's gain, the cost of parents aside, and adds those that it uses to `paid`. */
function fitSplit(family: Family, outcome: Float32Array, paid: Set<number>): number {
  const design = new LocationDesign(family);
  const { regression } = design;
  const share = mean(outcome);
  const [fitted, target, rootWeights] = [0, 1, 2].map(() =>
    Panel.filled(outcome.length, 1, Math.log(share / (1 - share))),
  );
  const [logOdds, working, weights] = [fitted, target, rootWeights].map((panel) => panel.column(0));
  const start = logLikelihood(outcome, logOdds);
  let best = { gain: 0, inputs: new Set<number>() };
  for (let step = 0; step < NEWTON_STEPS; step++) {
    for (let row = 0; row < outcome.length; row++) {
      const probability = probabilityOf(logOdds[row]);
      const information = probability * (1 - probability);
      working[row] = logOdds[row] + (outcome[row] - probability) / information;
      weights[row] = Math.sqrt(information);
    }
    if (step === 1) design.addProducts(Panel.of([outcome]), Panel.of([logOdds.map(probabilityOf)]));
    regression.fit(fitted, target, { each: family.keepParents ? 0 : family.parentCost, paid }, rootWeights);
    const gain = logLikelihood(outcome, logOdds) - start - regression.cost;
    if (gain > best.gain) best = { gain, inputs: regression.inputs };
  }
  for (const input of best.inputs) paid.add(input);
  return best.gain;
}

export function fitLogistic(family: Family): ModelFit {
  const { columns, child, rows } = family;
  const codes = pickRows(columns.features.dataset.variables[child].values, rows);
  const paid = new Set<number>();
  let left = Int32Array.from(codes.keys());
  let gain = 0;
  for (const indicator of indicatorColumns(codes, MAX_SPLITS)) {
    if (left.length < MIN_ROWS) break;
    const split = { ...family, rows: { count: left.length, picked: left.map((at) => rows.picked?.[at] ?? at) } };
    gain += withPanels(() =>
      fitSplit(
        split,
        Float32Array.from(left, (at) => indicator[at]),
        paid,
      ),
    );
    left = left.filter((at) => !indicator[at]);
  }
  const parents = family.parents.filter((parent) => paid.has(parent));
  return {
    gain: gain - (family.keepParents ? 0 : family.parentCost * parents.length),
    parents,
    misfit: 0,
    straight: false,
  };
}
