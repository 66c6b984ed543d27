// A categorical child, as a chain of logistic regressions: its commonest level against the rest, then the next against
// what is left, and so on.
import { censusOf, commonestFirst, MIN_ROWS, pickRows, type RowSet } from "@causeflow/core";
import { logisticStep, momentsOf, Panel, withPanels } from "@causeflow/numerics";
import { type Family, LocationDesign } from "./designs.js";
import type { ModelFit } from "./location-scale.js";

/** Rarer levels are modelled as one. */
const MAX_SPLITS = 8;
const NEWTON_STEPS = 5;
/** In nats: they end sooner once one changes the fit by less. */
const SETTLED = 0.5;
/** From the third step on, how many times more a term may gain than in the step before. */
const LEEWAY = 3;
/** Bounds the log odds where the parents separate the levels perfectly. */
const MAX_LOG_ODDS = 7;

/** Returns the split's gain, the cost of parents aside, and adds those that it uses to `paid`. */
function fitSplit(family: Family, outcome: Panel, paid: Set<number>): number {
  const design = new LocationDesign(family);
  const { regression } = design;
  const share = momentsOf(outcome).mean;
  const logOdds = Panel.filled(outcome.rows, 1, Math.log(share / (1 - share)));
  const next = Panel.allocate(outcome.rows, 3);
  const [chances, working, rootWeights] = [0, 1, 2].map((at) => next.slice(at, at + 1));
  const start = logisticStep(next, logOdds, outcome, MAX_LOG_ODDS);
  let best = { gain: 0, inputs: new Set<number>() };
  for (let step = 0, last = -Infinity; step < NEWTON_STEPS; step++) {
    if (step === 1) design.addProducts(outcome, chances);
    const inputCost = { each: family.keepParents ? 0 : family.parentCost, paid };
    // At the start all rows weigh the same.
    regression.fit(logOdds, working, inputCost, step > 0 ? rootWeights : undefined, step > 1 ? LEEWAY : Infinity);
    const gain = logisticStep(next, logOdds, outcome, MAX_LOG_ODDS) - start - regression.cost;
    if (gain > best.gain) best = { gain, inputs: regression.inputs };
    if (Math.abs(gain - last) < SETTLED) break;
    last = gain;
  }
  for (const input of best.inputs) paid.add(input);
  return best.gain;
}

/** A 1 for each of the rows that has this level, and the other rows. */
function splitOff(
  level: number,
  values: Float64Array,
  { count, picked }: RowSet,
): { outcome: Float32Array; rest: RowSet } {
  const [outcome, others] = [new Float32Array(count), new Int32Array(count)];
  let kept = 0;
  for (let at = 0; at < count; at++) {
    others[kept] = picked ? picked[at] : at;
    outcome[at] = +(values[others[kept]] === level);
    kept += 1 - outcome[at];
  }
  return { outcome, rest: { count: kept, picked: others.subarray(0, kept) } };
}

export function fitLogistic(family: Family): ModelFit {
  const { columns, child, rows } = family;
  const { values } = columns.features.dataset.variables[child];
  const paid = new Set<number>();
  const census = censusOf(pickRows(values, rows));
  let [left, gain] = [rows, 0];
  for (const code of commonestFirst(census).slice(0, -1).slice(0, MAX_SPLITS)) {
    if (left.count < MIN_ROWS) break;
    const { outcome, rest } = splitOff(census.levels[code], values, left);
    gain += withPanels(() => fitSplit({ ...family, rows: left }, Panel.of([outcome]), paid));
    left = rest;
  }
  const parents = family.parents.filter((parent) => paid.has(parent));
  return {
    gain: gain - (family.keepParents ? 0 : family.parentCost * parents.length),
    parents,
    misfit: 0,
    straight: false,
  };
}
