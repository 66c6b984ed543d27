// Tells the cells that carry a guide from those that only hold stray copies of it, by a mixture fitted with EM, after
// Replogle et al. (2020), Nature Biotechnology 38. Stray counts are negative binomial, about each guide's own mean.
// Carriers' counts are log-normal, with one law for all guides, so that a guide with no carriers is given none.
import { logistic } from "@causeflow/core";
import { logGamma } from "@causeflow/numerics";

/** As in Cell Ranger: one or two molecules are never enough. */
const MIN_COUNT = 3;
/** Nor is less than this many times the mean of the strays, or the upper part of an abundant soup would pass for carriers. */
const MIN_ENRICHMENT = 5;
const ROUNDS = 50;
/** The carriers' log counts spread at least this much, so that a few equal ones make no spike. */
const MIN_SPREAD = 0.3;
/** The negative binomial's size, from heavy tails, short of those that would swallow the carriers, to nearly Poisson. */
const SIZES = { least: 0.2, most: 100 };

/** The cells that have one count of one guide. */
export interface Tally {
  count: number;
  cells: number;
  /** How many of them are thought to carry it. */
  carriers: number;
}

function sum(tallies: Tally[], term: (tally: Tally) => number): number {
  return tallies.reduce((total, tally) => total + term(tally), 0);
}

/** A guide's stray counts, and its odds of being carried. Half a count keeps a mean of 0 from being certain. */
function straysOf(tallies: Tally[], allCells: number): { cells: number; mean: number; pairs: number; logOdds: number } {
  const carriers = sum(tallies, (tally) => tally.carriers);
  const cells = allCells - carriers + 0.5;
  return {
    cells,
    mean: (sum(tallies, (own) => (own.cells - own.carriers) * own.count) + 0.5) / cells,
    pairs: sum(tallies, (own) => (own.cells - own.carriers) * own.count * (own.count - 1)),
    logOdds: Math.log(carriers / cells),
  };
}

function logNegativeBinomial(count: number, mean: number, size: number): number {
  const ways = logGamma(count + size) - logGamma(size) - logGamma(count + 1);
  return ways - size * Math.log1p(mean / size) - count * Math.log1p(size / mean);
}

function improve(guides: Tally[][], allCells: number): void {
  const all = guides.flat();
  const carriers = sum(all, (tally) => tally.carriers);
  if (carriers === 0) return;
  const centre = sum(all, (own) => own.carriers * Math.log(own.count)) / carriers;
  const variance = sum(all, (own) => own.carriers * (Math.log(own.count) - centre) ** 2) / carriers;
  const spread = Math.max(MIN_SPREAD, Math.sqrt(variance));
  const strays = guides.map((tallies) => straysOf(tallies, allCells));
  // By moments: the mean of count × (count - 1) is mean² × (1 + 1 / size).
  const poisson = strays.reduce((total, { cells, mean }) => total + cells * mean ** 2, 0);
  const excess = strays.reduce((total, { pairs }) => total + pairs, 0) / poisson - 1;
  const size = Math.max(SIZES.least, 1 / Math.max(excess, 1 / SIZES.most));
  guides.forEach((tallies, guide) => {
    const { mean, logOdds } = strays[guide];
    for (const tally of tallies) {
      const { count, cells } = tally;
      const carried =
        -0.5 * ((Math.log(count) - centre) / spread) ** 2 - Math.log(count * spread * Math.sqrt(2 * Math.PI));
      const share = logistic(carried - logNegativeBinomial(count, mean, size) + logOdds);
      tally.carriers = count >= Math.max(MIN_COUNT, MIN_ENRICHMENT * mean) ? share * cells : 0;
    }
  });
}

/** For each guide, the least count from which a cell more likely carries it than not. `carriers` start as a guess. */
export function carrierThresholds(guides: Tally[][], allCells: number): number[] {
  for (const tally of guides.flat()) if (tally.count < MIN_COUNT) tally.carriers = 0;
  for (let round = 0; round < ROUNDS; round++) improve(guides, allCells);
  return guides.map((tallies) =>
    tallies
      .filter(({ cells, carriers }) => 2 * carriers > cells)
      .reduce((least, { count }) => Math.min(least, count), Number.POSITIVE_INFINITY),
  );
}
