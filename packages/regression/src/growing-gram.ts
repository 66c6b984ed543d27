// The products of a design's columns, none of which is worked out twice.
import { crossProduct, gram, kernels, type Panel, type ProductCache } from "@causeflow/numerics";

/** Widens a Gram matrix of `known` + 1 columns to `size`, in place. `fresh` has every column's products with the last ones. */
function border(products: Float64Array, fresh: Float64Array, known: number, size: number): void {
  if (size > known + 1)
    for (let i = known - 1; i > 0; i--) products.copyWithin(i * size, i * (known + 1), i * (known + 1) + known);
  for (let i = 0; i < size; i++) {
    for (let j = known; j < size; j++)
      products[i * size + j] = products[j * size + i] = fresh[i * (size - known) + j - known];
  }
}

/** For a design that gains columns, and whose response changes. It lives until the enclosing `withPanels` ends. */
export class GrowingGram {
  /** Of `known` columns, and then the latest response. */
  private readonly products: Float64Array;
  private known = 0;
  private readonly runs: { name: number; start: number; columns: Panel }[] = [];
  private named = 0;

  constructor(
    private readonly design: Panel,
    /** The products of runs of columns that many designs have, by the names of the two runs. */
    private readonly shared: ProductCache,
  ) {
    this.products = kernels().float64(design.columns ** 2);
  }

  /** Names the next so many columns, from the first on. Runs of one name must be equal. */
  name(name: number, count: number): void {
    const start = this.named;
    this.named += count;
    this.runs.push({ name, start, columns: this.design.slice(start, this.named) });
  }

  /** The Gram matrix of the first `width` columns and of the response, which follows them. */
  upTo(width: number): Float64Array {
    if (this.known === 0) this.recall();
    const all = this.design.slice(0, width + 1);
    border(this.products, crossProduct(all, all.slice(this.known)), this.known, width + 1);
    this.known = width;
    return this.products;
  }

  private recall(): void {
    const { runs, products, shared } = this;
    const size = this.named + 1;
    for (const [place, a] of runs.entries()) {
      for (let other = 0; other <= place; other++) {
        const b = runs[other];
        let cell =
          shared.placeOf(a.name, b.name) ??
          shared.add(a.name, b.name, a === b ? gram(a.columns) : crossProduct(a.columns, b.columns));
        const { cells } = shared;
        for (let i = a.start; i < a.start + a.columns.columns; i++)
          for (let j = b.start; j < b.start + b.columns.columns; j++)
            products[i * size + j] = products[j * size + i] = cells[cell++];
      }
    }
    this.known = this.named;
  }
}
