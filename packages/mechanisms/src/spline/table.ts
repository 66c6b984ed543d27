// A categorical child of categorical parents, as a table of probabilities under the BDeu prior (Heckerman, Geiger and
// Chickering, 1995). Graphs that the data cannot tell apart then score the same.
import { cached } from "@causeflow/core";
import { ascending } from "@causeflow/graph";
import { countLevels, crossTable } from "@causeflow/independence";
import { logGamma, withPanels } from "@causeflow/numerics";
import type { Family } from "./designs.js";
import type { ModelFit } from "./location-scale.js";

/** The prior is worth this many rows. */
const PRIOR_ROWS = 4;
/** Empty cells are passed over sooner than the others are numbered anew, up to this many for each row. */
const CELLS_PER_ROW = 3;
/** In a large table most cells share a few small counts. */
const SMALL_COUNTS = 32;

function evidenceOfCounts(counts: Int32Array, prior: number): number {
  const [empty, small] = [logGamma(prior), new Float64Array(SMALL_COUNTS)];
  for (let count = 1; count < SMALL_COUNTS; count++) small[count] = small[count - 1] + Math.log(prior + count - 1);
  let sum = 0;
  for (let cell = 0; cell < counts.length; cell++)
    sum += counts[cell] < SMALL_COUNTS ? small[counts[cell]] : logGamma(prior + counts[cell]) - empty;
  return sum;
}

/** The log marginal likelihood of some variables together. Many families share it. */
function evidenceOf({ columns, rows }: Family, members: readonly number[]): number {
  const sorted = ascending(members);
  const key = `${columns.nameOfRows(rows)}:${sorted}`;
  const { dataset } = columns.features;
  return cached(columns.evidences, key, () =>
    withPanels(() => {
      const prior = sorted.reduce((share, member) => share / countLevels(dataset, member), PRIOR_ROWS);
      return evidenceOfCounts(crossTable(dataset, rows, sorted, CELLS_PER_ROW * rows.count) as Int32Array, prior);
    }),
  );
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
