import { choleskyInPlace, crossProduct, Panel, withPanels } from "@causeflow/numerics";
import type { FeatureStore } from "./features.js";

/** Features of each variable that the proxy sees. */
const WIDTH = 4;
/** Noise added to the tested variables' features, so that rougher ones count for less, as in the test itself. */
const TESTED_RIDGES = [1e-3, 0.1, 0.3, 0.6];
const GIVEN_RIDGE = 1e-3;
/** About 40 MB. They are then all forgotten, since to track their use would cost more than to make them again. */
const MAX_BLOCKS = 200_000;

/**
 * A stand-in for the kernel test that is far cheaper: it treats the given variables as acting additively,
 * so it needs only pairwise products of features and no pass over the rows. It ranks sets, and never decides an edge.
 */
export class AdditiveProxy {
  private readonly blocks = new Map<number, number[]>();
  private readonly widths: number[] = [];
  private readonly withoutX = new Float64Array(WIDTH * WIDTH);
  private matrix = new Float64Array(0);

  constructor(private readonly store: FeatureStore) {}

  /** About twice the log-likelihood ratio for dependence of x and y given the rest. */
  dependence(x: number, y: number, given: readonly number[]): number {
    const size = this.assemble([...given, x, y]);
    const { matrix, withoutX } = this;
    choleskyInPlace(matrix, size);
    // The last rows of the factor hold y given x too; adding x's columns back gives y without x.
    const width = this.widthOf(y);
    const first = size - width;
    const start = first - this.widthOf(x);
    for (let i = 0; i < width; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = 0;
        for (let k = start; k <= first + j; k++) sum += matrix[(first + i) * size + k] * matrix[(first + j) * size + k];
        withoutX[i * width + j] = sum;
      }
    }
    choleskyInPlace(withoutX, width);
    let ratio = 1;
    for (let i = 0; i < width; i++) ratio *= withoutX[i * width + i] / matrix[(first + i) * (size + 1)];
    return 2 * this.store.dataset.rows * Math.log(ratio);
  }

  private widthOf(variable: number): number {
    this.widths[variable] ??= Math.min(WIDTH, this.store.of(variable).columns.length);
    return this.widths[variable];
  }

  /** Writes the lower triangle of the features' correlation matrix, and returns its size. */
  private assemble(variables: number[]): number {
    const size = variables.reduce((sum, variable) => sum + this.widthOf(variable), 0);
    if (this.matrix.length < size * size) this.matrix = new Float64Array(size * size);
    const { matrix, widths } = this;
    for (let a = 0, top = 0; a < variables.length; top += widths[variables[a++]]) {
      const height = widths[variables[a]];
      for (let b = 0, left = 0; b < a; left += widths[variables[b++]]) {
        const block = this.block(variables[a], variables[b]);
        const width = widths[variables[b]];
        const rowStep = variables[a] < variables[b] ? width : 1;
        const columnStep = variables[a] < variables[b] ? 1 : height;
        for (let i = 0; i < height; i++) {
          const start = (top + i) * size + left;
          for (let j = 0; j < width; j++) matrix[start + j] = block[i * rowStep + j * columnStep];
        }
      }
      const damped = a >= variables.length - 2 && this.store.dataset.variables[variables[a]].kind === "continuous";
      for (let i = 0; i < height; i++) {
        const diagonal = (top + i) * (size + 1);
        for (let j = 1; j <= i; j++) matrix[diagonal - j] = 0;
        matrix[diagonal] = 1 + (damped ? TESTED_RIDGES[i] : GIVEN_RIDGE);
      }
    }
    return size;
  }

  /** The products of the lower-numbered variable's features (rows) with the other's. */
  private block(a: number, b: number): number[] {
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    const key = low * this.store.dataset.variables.length + high;
    let block = this.blocks.get(key);
    if (!block) {
      block = withPanels(() => Array.from(crossProduct(this.panelOf(low), this.panelOf(high))));
      if (this.blocks.size >= MAX_BLOCKS) this.blocks.clear();
      this.blocks.set(key, block);
    }
    return block;
  }

  private panelOf(variable: number): Panel {
    const panel = Panel.allocate(this.store.dataset.rows, this.widthOf(variable));
    for (let index = 0; index < panel.columns; index++) panel.set(index, this.store.of(variable).columns[index]);
    return panel;
  }
}
