// What each of many blocks could add to a growing fit, from products alone. Few then need the whole test.

import { crossProduct, explainedBy, gram, Panel, withPanels } from "@causeflow/numerics";
import { type Block, type Fit, SPENT, surpriseOf } from "./fit.js";
import { diagonalOf } from "./normal-equations.js";

/** Blocks stay in the kernels' memory only while all their columns have no more cells than this. */
const MOST_HELD = 2 ** 23;
/** A column with less than this share of its energy left is blurred by the products' rounding. */
const UNCERTAIN = 10 * SPENT;

export function canHold(fit: Fit, blocks: readonly Block[]): boolean {
  return blocks.reduce((sum, { columns }) => sum + columns.length * fit.rows.length, 0) <= MOST_HELD;
}

interface Prospect {
  /** Each column's energy; their products beyond the fit, row-major; and those with its residual. */
  energies: Float64Array;
  products: Float64Array;
  along: Float64Array;
}

/** The classical test's surprise, or infinity where the products cannot tell. */
function surpriseFrom({ energies, products, along }: Prospect, whole: number, freedom: number): number {
  const { energy, rank, least } = explainedBy(products, along, SPENT, 0, energies);
  if (rank === 0) return 0;
  return least >= UNCERTAIN && energy < whole
    ? surpriseOf(-(freedom - rank) * Math.log1p(-energy / whole), rank)
    : Number.POSITIVE_INFINITY;
}

/** It lives until the enclosing `withPanels` ends. */
export class Prospects {
  private readonly held?: Panel;
  private readonly prospects: Prospect[] = [];
  /** How many of the fit's bases the products are rid of. */
  private cleared = 0;

  constructor(
    start: Fit,
    private readonly blocks: readonly Block[],
  ) {
    if (canHold(start, blocks)) this.held = start.loader.load(blocks);
  }

  /** For each block, about the most surprise that its test could have. Each fit must be grown from the one before. */
  surprisesIn(fit: Fit): number[] {
    return withPanels(() => {
      const known = Panel.joined(fit.rows.length, [...fit.bases.slice(this.cleared), fit.residual]);
      this.cleared = fit.bases.length;
      if (this.held) this.update(0, this.blocks.length, this.held, known);
      else
        for (const [at, block] of this.blocks.entries())
          withPanels(() => this.update(at, at + 1, fit.loader.load([block]), known));
      const [[energy], { freedom }] = [gram(fit.residual), fit];
      return this.prospects.map((prospect) => surpriseFrom(prospect, energy, freedom));
    });
  }

  /** `panel` has the blocks from `first` up to `end`, and `known` the fit's new bases and then its residual. */
  private update(first: number, end: number, panel: Panel, known: Panel): void {
    const [overlaps, width] = [crossProduct(panel, known), known.columns];
    for (let at = first, start = 0; at < end; start += this.blocks[at++].columns.length) {
      const size = this.blocks[at].columns.length;
      this.prospects[at] ??= prospectOf(panel.slice(start, start + size));
      const { products, along } = this.prospects[at];
      for (let i = 0; i < size; i++) {
        const row = (start + i) * width;
        along[i] = overlaps[row + width - 1];
        for (let j = 0; j <= i; j++)
          for (let k = 0; k < width - 1; k++)
            products[i * size + j] -= overlaps[row + k] * overlaps[(start + j) * width + k];
      }
    }
  }
}

function prospectOf(block: Panel): Prospect {
  const products = gram(block).slice();
  return { products, energies: diagonalOf(products), along: new Float64Array(block.columns) };
}
