import {
  addProduct,
  copyScaled,
  GramFactor,
  gram,
  multiplyRows,
  Panel,
  type ProductCache,
  withPanels,
} from "@causeflow/numerics";
import { GrowingGram } from "./growing-gram.js";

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
  /** The numbers of columns that may be used, ascending. */
  steps: readonly number[];
  /** The columns in use: 0 or one of the steps. */
  used: number;
  /** The columns that cost nothing and are never dropped. */
  kept: number;
  /** Whether its first step is more than a straight line. */
  exotic: boolean;
  /** For each step beyond those in use, what it gained over what it would cost, when it was last weighed. */
  promise: Float64Array;
  /** Where its columns stand in the latest fit's products, and how many of them do. */
  at: number;
  offered: number;
}

/** How a term enters a fit. */
export type Entrance = Pick<Term, "used" | "kept" | "exotic">;

export const EXOTIC: Entrance = { used: 0, kept: 0, exotic: true };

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

/** Penalized least squares that chooses how much of each term to use. Its choice is the start of the next fit. */
export class Regression {
  private readonly terms: Term[] = [];
  private readonly design: Panel;
  private width = 1;
  private fixed = 1;
  private readonly products: GrowingGram;

  /** `capacity` bounds the columns of all terms together. */
  constructor(rows: number, capacity: number, shared: ProductCache) {
    this.design = Panel.allocate(rows, capacity + 2);
    this.design.slice(0, 1).fill(1);
    this.products = new GrowingGram(this.design, shared);
  }

  /** Adds columns that are always in use, for the caller to fill. They share the constant's name, and come before any term. */
  addFixed(columns: number, name: number): Panel {
    this.fixed = this.width += columns;
    this.products.name(name, this.width);
    return this.design.slice(this.width - columns, this.width);
  }

  /** Adds a term, and returns its columns for the caller to fill. Those with a name come first. */
  add(inputs: readonly number[], steps: readonly number[], { used, kept, exotic } = EXOTIC, name?: number): Panel {
    const start = this.width;
    const size = steps.at(-1) ?? 0;
    const promise = new Float64Array(steps.length).fill(Infinity);
    this.terms.push({ inputs, start, steps, used, kept, exotic, promise, at: start, offered: size });
    this.width += size;
    if (name !== undefined) this.products.name(name, size);
    return this.design.slice(start, this.width);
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

  /** What of that is paid for the plain terms' first steps. */
  get entryCost(): number {
    return this.terms.reduce(
      (sum, term) => sum + (term.exotic ? 0 : costOf(term, Math.min(term.used, term.steps[0] ?? 0))),
      0,
    );
  }

  /**
   * Writes the fitted values to `out`. Rows count by the square of `rootWeights`. Those take a new pass over the rows, so
   * it leaves out the steps that would not pay even if they gained `leeway` times as much as they last did.
   */
  fit(out: Panel, response: Panel, inputCost: InputCost, rootWeights?: Panel, leeway = Infinity): void {
    withPanels(() => {
      const { design, width, terms } = this;
      copyScaled(design.slice(width, width + 1), response);
      const size = this.offer(rootWeights ? leeway : Infinity) + 1;
      const factor = new GramFactor(
        rootWeights ? this.weightedGram(rootWeights, size) : this.products.upTo(width),
        size,
      );
      for (let turn = 0, settled = 0; settled < terms.length && turn < MAX_CYCLES * terms.length; turn++) {
        settled = this.reconsider(terms[turn % terms.length], factor, inputCost) ? 1 : settled + 1;
      }
      factor.use(this.listColumns(factor.columns));
      const coefficients = factor.coefficients();
      out.fill(0);
      addProduct(out, design.slice(0, this.fixed), coefficients);
      for (const { start, at, used } of terms)
        if (used > 0) addProduct(out, design.slice(start, start + used), coefficients.subarray(at));
    });
  }

  /** Lays out the columns of the next fit, and returns how many. */
  private offer(leeway: number): number {
    let count = this.fixed;
    for (const term of this.terms) {
      term.at = count;
      term.offered = term.steps.findLast((step, at) => step <= term.used || term.promise[at] >= 1 / leeway) ?? 0;
      count += term.offered;
    }
    return count;
  }

  private weightedGram(rootWeights: Panel, size: number): Float64Array {
    const weighted = Panel.allocate(this.design.rows, size);
    const load = (at: number, start: number, columns: number): void =>
      multiplyRows(weighted.slice(at), this.design.slice(start, start + columns), rootWeights);
    load(0, 0, this.fixed);
    for (const { at, start, offered } of this.terms) load(at, start, offered);
    load(size - 1, this.width, 1);
    return gram(weighted);
  }

  /** Writes the columns in use, but for those of one term, and returns how many. */
  private listColumns(columns: Int32Array, left?: Term): number {
    let count = 0;
    for (; count < this.fixed; count++) columns[count] = count;
    for (const term of this.terms)
      if (term !== left) for (let k = 0; k < term.used; k++) columns[count++] = term.at + k;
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
    const { steps, kept, offered, promise, used: before } = term;
    if (offered === 0) return false;
    const { rows } = this.design;
    const others = this.listColumns(factor.columns, term);
    for (let k = 0; k < offered; k++) factor.columns[others + k] = term.at + k;
    factor.use(others + offered);
    const price = this.priceOf(term, inputCost);
    const without = factor.residualEnergy(others + kept);
    let bestGain = 0;
    let bestCost = 0;
    term.used = kept;
    for (let step = 0; step < steps.length && steps[step] <= offered; step++) {
      const used = steps[step];
      promise[step] = 0;
      if (used <= kept || 2 * (others + used) >= rows) continue;
      const gain = ((rows - others - used) / 2) * Math.log(without / factor.residualEnergy(others + used));
      const cost = costOf(term, used) + price;
      promise[step] = Math.max(0, (gain - bestGain) / (cost - bestCost)) || 0;
      if (!(promise[step] > 1)) continue;
      bestGain = gain;
      bestCost = cost;
      term.used = used;
    }
    return term.used !== before;
  }
}
