// A categorical child of categorical parents, as a table of probabilities under the BDeu prior (Heckerman, Geiger and
// Chickering, 1995). Graphs that the data cannot tell apart then score the same.
import { ascending } from "@causeflow/graph";
import { countLevels, strataOf } from "@causeflow/independence";
import { countCodes, logGamma, withPanels } from "@causeflow/numerics";
import type { Family } from "./designs.js";
import type { ModelFit } from "./location-scale.js";

/** The prior is worth this many rows. */
const PRIOR_ROWS = 4;

/** The log marginal likelihood of some variables together. Many families share it. */
function evidenceOf({ columns, rows }: Family, members: readonly number[]): number {
  const sorted = ascending(members);
  const key = `${columns.nameOfRows(rows)}:${sorted}`;
  const known = columns.evidences.get(key);
  if (known !== undefined) return known;
  const { dataset } = columns.features;
  const evidence = withPanels(() => {
    const prior = sorted.reduce((share, member) => share / countLevels(dataset, member), PRIOR_ROWS);
    const { codes, count } = strataOf(dataset, sorted, rows);
    const empty = logGamma(prior);
    let sum = 0;
    for (const total of countCodes(codes, count)) if (total > 0) sum += logGamma(prior + total) - empty;
    return sum;
  });
  columns.evidences.set(key, evidence);
  return evidence;
}

export function fitTable(family: Family): ModelFit {
  const cost = family.keepParents ? 0 : family.parentCost;
  const scoreOf = (parents: readonly number[]): number =>
    evidenceOf(family, [...parents, family.child]) - evidenceOf(family, parents) - cost * parents.length;
  let best = { parents: [...family.parents], score: scoreOf(family.parents) };
  for (let from: typeof best | undefined; !family.keepParents && from !== best; ) {
    from = best;
    for (const left of from.parents) {
      const parents = from.parents.filter((parent) => parent !== left);
      const score = scoreOf(parents);
      if (score > best.score) best = { parents, score };
    }
  }
  return {
    gain: best.score - scoreOf([]),
    parents: best.parents,
    entryCost: cost * best.parents.length,
    misfit: 0,
    straight: false,
  };
}
