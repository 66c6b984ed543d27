import { choleskyInPlace, crossProduct, Panel, ProductCache, withPanels } from "@causeflow/numerics";
import { wholeProducts } from "./feature-products.js";
import type { FeatureStore, Features } from "./features.js";

/** Features of each variable that the proxy sees. */
const WIDTH = 4;
/** Noise added to the tested variables' features, so that rougher ones count for less, as in the test itself. */
const TESTED_RIDGES = [1e-3, 0.1, 0.3, 0.6];
export const GIVEN_RIDGE = 1e-3;
const CACHE_BYTES = 64 * 2 ** 20;

/** The lower triangle of some features' products, row-major. */
export interface Products {
  matrix: Float64Array;
  size: number;
}

/**
 * Overwrites products that end in `height` features of x and `width` of y with their Cholesky factor, and writes that of
 * y's given all but x's to `withoutX`.
 */
export function factorPair(
  matrix: Float64Array,
  size: number,
  height: number,
  width: number,
  withoutX: Float64Array,
): void {
  choleskyInPlace(matrix, size);
  // The last rows of the factor hold y given x too; adding x's columns back gives y without x.
  const first = size - width;
  for (let i = 0; i < width; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = 0;
      for (let k = first - height; k <= first + j; k++)
        sum += matrix[(first + i) * size + k] * matrix[(first + j) * size + k];
      withoutX[i * width + j] = sum;
    }
  }
  choleskyInPlace(withoutX, width);
}

/**
 * A stand-in for the kernel test that is far cheaper: it treats the given variables as acting additively,
 * so it needs only pairwise products of features and no pass over the rows.
 */
export class AdditiveProxy {
  private readonly blocks = new ProductCache(CACHE_BYTES);
  private readonly widths: number[] = [];
  private readonly withoutX = new Float64Array(WIDTH * WIDTH);
  private readonly xy = new Float64Array(WIDTH * WIDTH);
  private readonly xz = new Float64Array(WIDTH * WIDTH);
  private readonly yz = new Float64Array(WIDTH * WIDTH);
  private matrix = new Float64Array(0);

  constructor(private readonly store: FeatureStore) {}

  /** About twice the log-likelihood ratio for dependence of x and y given the rest. */
  dependence(x: number, y: number, given: readonly number[]): number {
    const size = this.assemble([...given, x, y], TESTED_RIDGES);
    const { matrix, withoutX } = this;
    const width = this.widthOf(y);
    factorPair(matrix, size, this.widthOf(x), width, withoutX);
    let ratio = 1;
    for (let i = 0; i < width; i++) ratio *= withoutX[i * (width + 1)] / matrix[(size - width + i) * (size + 1)];
    return 2 * this.store.dataset.rows * Math.log(ratio);
  }

  /** The rows times the sum of squares of what one variable leaves of the products of x and y. It is far quicker. */
  leftBy(x: number, y: number, other: number): number {
    const { xy, xz, yz } = this;
    const height = this.widthOf(x);
    const width = this.widthOf(y);
    const depth = this.widthOf(other);
    this.copyBlock(xy, 0, WIDTH, x, y);
    this.copyBlock(xz, 0, WIDTH, x, other);
    this.copyBlock(yz, 0, WIDTH, y, other);
    let squares = 0;
    for (let i = 0; i < WIDTH * height; i += WIDTH) {
      for (let j = 0; j < width; j++) {
        let left = xy[i + j];
        for (let k = 0; k < depth; k++) left -= xz[i + k] * yz[WIDTH * j + k];
        squares += left * left;
      }
    }
    return this.store.dataset.rows * squares;
  }

  /** The products of all of the variables' features, if it has them on these rows. They last until its next question. */
  productsOf(variables: number[], rows: number): Products | undefined {
    const isWhole = ({ columns, observed }: Features): boolean => observed === rows && columns.length <= WIDTH;
    if (!variables.every((variable) => isWhole(this.store.of(variable)))) return undefined;
    const size = this.assemble(variables, []);
    return { matrix: this.matrix, size };
  }

  private widthOf(variable: number): number {
    this.widths[variable] ??= Math.min(WIDTH, this.store.of(variable).columns.length);
    return this.widths[variable];
  }

  /** Writes the lower triangle of the features' correlation matrix, and returns its size. */
  private assemble(variables: number[], ridges: readonly number[]): number {
    const size = variables.reduce((sum, variable) => sum + this.widthOf(variable), 0);
    if (this.matrix.length < size * size) this.matrix = new Float64Array(size * size);
    const { matrix, widths } = this;
    for (let a = 0, top = 0; a < variables.length; top += widths[variables[a++]]) {
      const height = widths[variables[a]];
      for (let b = 0, left = 0; b < a; left += widths[variables[b++]])
        this.copyBlock(matrix, top * size + left, size, variables[a], variables[b]);
      const damped = a >= variables.length - 2 && this.store.dataset.variables[variables[a]].kind === "continuous";
      for (let i = 0; i < height; i++) {
        const diagonal = (top + i) * (size + 1);
        for (let j = 1; j <= i; j++) matrix[diagonal - j] = 0;
        matrix[diagonal] = 1 + ((damped && ridges[i]) || GIVEN_RIDGE);
      }
    }
    return size;
  }

  /** Writes the products of a's features (rows) with b's from `first` on, with `step` cells from row to row. */
  private copyBlock(out: Float64Array, first: number, step: number, a: number, b: number): void {
    const height = this.widthOf(a);
    const width = this.widthOf(b);
    const whole = wholeProducts(this.store);
    // Otherwise only the block with the lower-numbered variable's features as its rows is stored.
    const place = whole ? whole.tops[a] * whole.step + whole.lefts[b] : this.placeOf(Math.min(a, b), Math.max(a, b));
    const rowStep = whole ? whole.step : a < b ? width : 1;
    const columnStep = whole || a < b ? 1 : height;
    const { cells } = whole ?? this.blocks;
    for (let i = 0; i < height; i++)
      for (let j = 0; j < width; j++) out[first + i * step + j] = cells[place + i * rowStep + j * columnStep];
  }

  private placeOf(low: number, high: number): number {
    return this.blocks.placeOf(low, high) ?? this.addBlock(low, high);
  }

  private addBlock(low: number, high: number): number {
    return withPanels(() => this.blocks.add(low, high, crossProduct(this.panelOf(low), this.panelOf(high))));
  }

  private panelOf(variable: number): Panel {
    const panel = Panel.allocate(this.store.dataset.rows, this.widthOf(variable));
    for (let index = 0; index < panel.columns; index++) panel.set(index, this.store.of(variable).columns[index]);
    return panel;
  }
}
