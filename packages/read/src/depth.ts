// In a plain total a few abundant genes outweigh the rest. Scaling by it would then link every other gene to them.

/** Past about this mean count a gene varies more of itself than by counting, and so tells no more of the depth. */
const TELLING_COUNT = 3;
/** Weights are whole multiples of one over this, so that their sums are exact in any order. */
const WEIGHT_STEPS = 2 ** 24;

/** Among more genes than a panel has, no one of them weighs in their total. */
export const MAX_PANEL = 199;

/** How deeply each sample was read, over all of a count matrix's genes. */
export interface Depths {
  totals: Float64Array;
  /** The same with each gene's counts times its `depthWeight`. */
  weighted: Float64Array;
  /** The counts of all the genes, if they are no more than a panel's. */
  panel?: Float64Array[];
}

export function depthWeight(geneTotal: number, samples: number): number {
  return Math.ceil(WEIGHT_STEPS * Math.min(1, (TELLING_COUNT * samples) / geneTotal)) / WEIGHT_STEPS;
}
