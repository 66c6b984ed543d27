// How far a gene's counts vary beyond what its mean and the cells' depth explain: the mean square of its analytic
// Pearson residuals (Lause, Berens and Kobak, 2021). It is about 1 for a gene that has only counting noise.

/** The negative binomial's size. Without it, the most abundant genes would win on technical noise alone. */
const SIZE = 100;
/** Cells whose depths differ by less than this share expect the same of a zero, to five digits. */
const DEPTH_STEP = 1 / 64;

function squaredResidual(count: number, expected: number): number {
  return (count - expected) ** 2 / (expected + (expected * expected) / SIZE);
}

/** Takes the counts that are not zero, in any order, so that a sparse matrix is never made dense. */
export class Overdispersion {
  private readonly bins: { cells: number; depth: number }[];
  private readonly cells: number;
  private readonly shares: Float64Array;
  /** What each gene's counts add to the squares that it would have with nothing but zeros. */
  private readonly excess: Float64Array;

  /** `depth` is each cell's total over all genes, and `totals` each gene's over all cells. */
  constructor(
    private readonly depth: Float64Array,
    totals: Float64Array,
  ) {
    const bins = new Map<number, { cells: number; depth: number }>();
    for (const total of depth.filter((total) => total > 0).sort()) {
      const key = Math.floor(Math.log(total) / DEPTH_STEP);
      const bin = bins.get(key) ?? { cells: 0, depth: 0 };
      bins.set(key, bin);
      bin.cells++;
      bin.depth += total;
    }
    this.bins = [...bins.values()];
    this.cells = this.bins.reduce((sum, bin) => sum + bin.cells, 0);
    const all = this.bins.reduce((sum, bin) => sum + bin.depth, 0);
    this.shares = totals.map((total) => total / all);
    this.excess = new Float64Array(totals.length);
  }

  add(gene: number, cell: number, count: number): void {
    const expected = this.shares[gene] * this.depth[cell];
    if (!(count > 0 && expected > 0)) return;
    // Clipped, so that one wild cell cannot make a gene look variable.
    const square = Math.min(squaredResidual(count, expected), Math.max(this.cells, SIZE));
    this.excess[gene] += square - squaredResidual(0, expected);
  }

  /** Rounded, so that the order of the counts makes no difference. A gene that was never seen scores 0. */
  scores(): Float64Array {
    return this.shares.map((share, gene) => {
      if (!(share > 0)) return 0;
      let sum = this.excess[gene];
      for (const { cells, depth } of this.bins) sum += cells * squaredResidual(0, (share * depth) / cells);
      return Math.fround(sum / this.cells);
    });
  }
}

/** The scores of dense columns of counts. A missing count is taken to be what the gene's other counts predict. */
export function overdispersionOf(genes: readonly Float64Array[], depth: Float64Array): Float64Array {
  const all = depth.reduce((sum, total) => sum + (total || 0), 0);
  const totals = Float64Array.from(genes, (counts) => {
    let total = 0;
    let unseen = 0;
    for (let cell = 0; cell < counts.length; cell++) {
      if (Number.isNaN(counts[cell])) unseen += depth[cell] || 0;
      else total += counts[cell];
    }
    return total * (all / (all - unseen));
  });
  const accumulator = new Overdispersion(depth, totals);
  genes.forEach((counts, gene) => {
    for (let cell = 0; cell < counts.length; cell++) {
      const count = counts[cell];
      if (count !== 0) accumulator.add(gene, cell, Number.isNaN(count) ? (totals[gene] * depth[cell]) / all : count);
    }
  });
  return accumulator.scores();
}
