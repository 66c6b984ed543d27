import {
  addProduct,
  copyScaled,
  crossProduct,
  GramFactor,
  gram,
  kernels,
  multiplyRows,
  Panel,
  withPanels,
} from "@causeflow/numerics";

/** In nats. Between AIC and BIC: a missed curve misleads a direction more than a needless one does. */
export const COST_PER_COLUMN = 1.5;
/** In nats, for each step beyond a straight line, so that chance seldom bends one. */
const COST_PER_REFINEMENT = 2;
const MAX_CYCLES = 4;

/** A run of design columns, smoothest first, of which a model uses the first so many. */
export interface Term {
  /** The variables that it depends on. */
  inputs: readonly number[];
  start: number;
  size: number;
  /** The numbers of columns that may be used, ascending. */
  steps: readonly number[];
  /** The columns in use: 0 or one of the steps. */
  used: number;
  /** The columns that cost nothing and are never dropped. */
  kept: number;
  /** Whether its first step is more than a straight line. */
  exotic: boolean;
}

function costOf(term: Term, used: number): number {
  if (used <= term.kept) return 0;
  const refinements = term.steps.indexOf(used) + Number(term.exotic);
  return COST_PER_COLUMN * (used - term.kept) + COST_PER_REFINEMENT * refinements;
}

/** What a model pays for leaning on a variable at all, unless `paid` for elsewhere. */
export interface InputCost {
  each: number;
  paid: ReadonlySet<number>;
}

/** Widens a Gram matrix of `known` + 1 columns to `size`, in place. `fresh` has every column's products with the last ones. */
function border(products: Float64Array, fresh: Float64Array, known: number, size: number): void {
  if (size > known + 1)
    for (let i = known - 1; i > 0; i--) products.copyWithin(i * size, i * (known + 1), i * (known + 1) + known);
  for (let i = 0; i < size; i++) {
    for (let j = known; j < size; j++)
      products[i * size + j] = products[j * size + i] = fresh[i * (size - known) + j - known];
  }
}

/** Penalized least squares that chooses how much of each term to use. Its choice is the start of the next fit. */
export class Regression {
  private readonly terms: Term[] = [];
  private readonly design: Panel;
  private width = 1;
  private fixed = 1;
  /** The unweighted Gram matrix of the latest fit that had one: `known` columns, then the response. */
  private readonly products: Float64Array;
  private known = 0;

  /** `capacity` bounds the columns of all terms together. */
  constructor(rows: number, capacity: number) {
    this.design = Panel.allocate(rows, capacity + 2);
    this.design.column(0).fill(1);
    this.products = kernels().float64((capacity + 2) ** 2);
  }

  /** Adds columns that are always in use, like the constant, for the caller to fill. They come before any term. */
  addFixed(columns: number): Panel {
    this.fixed = this.width += columns;
    return this.design.slice(this.width - columns, this.width);
  }

  /** Adds a term, and returns its columns for the caller to fill. */
  add(
    inputs: readonly number[],
    steps: readonly number[],
    { used = 0, kept = 0, exotic = false }: Partial<Pick<Term, "used" | "kept" | "exotic">>,
  ): Panel {
    const columns = steps.at(-1) ?? 0;
    this.terms.push({ inputs, start: this.width, size: columns, steps, used, kept, exotic });
    this.width += columns;
    return this.design.slice(this.width - columns, this.width);
  }

  get inputs(): Set<number> {
    const inputs = new Set<number>();
    for (const term of this.terms) if (term.used > 0) for (const input of term.inputs) inputs.add(input);
    return inputs;
  }

  get straight(): boolean {
    return this.terms.every((term) => term.used <= (term.exotic ? 0 : 1));
  }

  /** The terms' penalty in nats, the cost of their inputs aside. */
  get cost(): number {
    return this.terms.reduce((sum, term) => sum + costOf(term, term.used), 0);
  }

  /** Writes the fitted values to `out`. Rows count by the square of `rootWeights`. */
  fit(out: Panel, response: Panel, inputCost: InputCost, rootWeights?: Panel): void {
    withPanels(() => {
      const { design, width } = this;
      copyScaled(design.slice(width, width + 1), response);
      const factor = new GramFactor(rootWeights ? this.weightedGram(rootWeights) : this.plainGram(), width + 1);
      const { length } = this.terms;
      for (let turn = 0, settled = 0; settled < length && turn < MAX_CYCLES * length; turn++) {
        settled = this.reconsider(this.terms[turn % length], factor, inputCost) ? 1 : settled + 1;
      }
      factor.use(this.listColumns(factor.columns));
      out.column(0).fill(0);
      addProduct(out, design.slice(0, width), factor.coefficients());
    });
  }

  private weightedGram(rootWeights: Panel): Float64Array {
    const weighted = Panel.allocate(this.design.rows, this.width + 1);
    multiplyRows(weighted, this.design.slice(0, this.width + 1), rootWeights);
    return gram(weighted);
  }

  /** Only the products of the response, and of terms added since the last fit, are new. */
  private plainGram(): Float64Array {
    const { products, width, known } = this;
    const all = this.design.slice(0, width + 1);
    const fresh = known === 0 ? gram(all) : crossProduct(all, all.slice(known));
    border(products, fresh, known, width + 1);
    this.known = width;
    return products;
  }

  /** Writes the columns in use, but for those of one term, and returns how many. */
  private listColumns(columns: Int32Array, left?: Term): number {
    let count = 0;
    for (; count < this.fixed; count++) columns[count] = count;
    for (const term of this.terms)
      if (term !== left) for (let k = 0; k < term.used; k++) columns[count++] = term.start + k;
    return count;
  }

  /** What the term would pay for the inputs that nothing else uses. */
  private priceOf(term: Term, { each, paid }: InputCost): number {
    let price = 0;
    for (const input of term.inputs) if (!paid.has(input) && !this.usesElsewhere(input, term)) price += each;
    return price;
  }

  private usesElsewhere(input: number, term: Term): boolean {
    for (const other of this.terms) if (other !== term && other.used > 0 && other.inputs.includes(input)) return true;
    return false;
  }

  /** Sets one term to its best size with the others held, and says whether that changed it. */
  private reconsider(term: Term, factor: GramFactor, inputCost: InputCost): boolean {
    const { rows } = this.design;
    const others = this.listColumns(factor.columns, term);
    for (let k = 0; k < term.size; k++) factor.columns[others + k] = term.start + k;
    factor.use(others + term.size);
    const price = this.priceOf(term, inputCost);
    const without = factor.residualEnergy(others + term.kept);
    const before = term.used;
    let least = 0;
    term.used = term.kept;
    for (const used of term.steps) {
      if (used <= term.kept || 2 * (others + used) >= rows) continue;
      const loss =
        ((rows - others - used) / 2) * Math.log(factor.residualEnergy(others + used) / without) +
        costOf(term, used) +
        price;
      if (!(loss < least)) continue;
      least = loss;
      term.used = used;
    }
    return term.used !== before;
  }
}
