// A categorical child of categorical parents, as a table of probabilities under the BDeu prior (Heckerman, Geiger and
// Chickering, 1995). Graphs that the data cannot tell apart then score the same.
import { levelsOf, type Strata, strataOf } from "@causeflow/independence";
import { logGamma } from "@causeflow/numerics";
import type { Family } from "./designs.js";
import type { ModelFit } from "./location-scale.js";

/** The prior is worth this many rows. */
const PRIOR_ROWS = 4;

/** The family's distinct rows: each one's count, and its level of each parent and then of the child. */
interface Cells {
  counts: Int32Array;
  levels: Int32Array[];
  sizes: number[];
}

function cellsOf({ columns, child, parents, rows }: Family): Cells {
  const { dataset } = columns.features;
  const members = [...parents, child];
  const { codes, count }: Strata = strataOf(dataset, members, rows);
  const [all, examples] = [new Int32Array(count), new Int32Array(count)];
  for (let row = 0; row < codes.length; row++) {
    all[codes[row]]++;
    examples[codes[row]] = row;
  }
  const seen = examples.filter((_, cell) => all[cell] > 0);
  const own = members.map((member) => levelsOf(dataset, member, rows));
  return {
    counts: all.filter(Boolean),
    levels: own.map((levels) => seen.map((row) => levels.codes[row])),
    sizes: own.map((levels) => levels.count),
  };
}

/** The log marginal likelihood of the members at these places. */
function evidenceOf({ counts, levels, sizes }: Cells, places: readonly number[]): number {
  const totals = new Map<number, number>();
  for (let cell = 0; cell < counts.length; cell++) {
    let key = 0;
    for (const place of places) key = key * sizes[place] + levels[place][cell];
    totals.set(key, (totals.get(key) ?? 0) + counts[cell]);
  }
  const prior = places.reduce((share, place) => share / sizes[place], PRIOR_ROWS);
  let evidence = -totals.size * logGamma(prior);
  for (const total of totals.values()) evidence += logGamma(prior + total);
  return evidence;
}

export function fitTable(family: Family): ModelFit {
  const cells = cellsOf(family);
  const own = family.parents.length;
  const cost = family.keepParents ? 0 : family.parentCost;
  const scoreOf = (places: number[]): number =>
    evidenceOf(cells, [...places, own]) - evidenceOf(cells, places) - cost * places.length;
  let best = { places: [...family.parents.keys()], score: scoreOf([...family.parents.keys()]) };
  for (let from: typeof best | undefined; !family.keepParents && from !== best; ) {
    from = best;
    for (const left of from.places) {
      const places = from.places.filter((place) => place !== left);
      const score = scoreOf(places);
      if (score > best.score) best = { places, score };
    }
  }
  return {
    gain: best.score - scoreOf([]),
    parents: best.places.map((place) => family.parents[place]),
    misfit: 0,
    straight: false,
  };
}
