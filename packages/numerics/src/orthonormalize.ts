import { withPanels } from "./kernels.js";
import { Panel } from "./panel.js";
import { addProduct, copyScaled, gram, projectOff } from "./panel-math.js";

/** Columns taken at a time: enough for the tiled kernels, few enough to stay well conditioned. */
const BLOCK = 4;
/** A column with less than this share of its energy left is f32 rounding, and is dropped. */
const DEPENDENT = 1e-6;
/** Cancelling more energy than this magnifies rounding, which compounds from block to block unless the pass is repeated. */
const REPEAT_BELOW = 0.2;

/**
 * Gram-Schmidt within a block, planned on its Gram matrix. Returns the columns kept, each one's weights on the block's
 * columns, and the least share of `energies` that survived.
 */
function planBlock(products: Float64Array, energies: number[]): { kept: number[]; weights: number[][]; least: number } {
  const size = energies.length;
  const kept: number[] = [];
  const weights: number[][] = [];
  let least = 1;
  for (let column = 0; column < size; column++) {
    const own = new Array<number>(size).fill(0);
    own[column] = 1;
    let energy = products[column * size + column];
    for (const earlier of weights) {
      let overlap = 0;
      for (let k = 0; k < column; k++) overlap += earlier[k] * products[k * size + column];
      for (let k = 0; k < column; k++) own[k] -= overlap * earlier[k];
      energy -= overlap * overlap;
    }
    if (!(energy > DEPENDENT * energies[column])) continue;
    least = Math.min(least, energy / energies[column]);
    for (let k = 0; k <= column; k++) own[k] /= Math.sqrt(energy);
    kept.push(column);
    weights.push(own);
  }
  return { kept, weights, least };
}

/** Makes `block` orthonormal to the first `done` columns of `panel` and in itself, and stores it after them. */
function placeBlock(panel: Panel, done: number, block: Panel, scratch: Panel): { kept: number[]; least: number } {
  const coefficients = projectOff(block, panel.slice(0, done));
  const products = gram(block);
  const energies: number[] = [];
  for (let column = 0; column < block.columns; column++) {
    let energy = products[column * block.columns + column];
    for (let k = 0; k < done; k++) energy += coefficients[k * block.columns + column] ** 2;
    energies.push(energy);
  }
  const { kept, weights, least } = planBlock(products, energies);
  const source = scratch.slice(0, block.columns);
  const target = panel.slice(done, done + kept.length);
  const transform: number[] = [];
  for (let k = 0; k < block.columns; k++) for (const own of weights) transform.push(own[k]);
  copyScaled(source, block);
  copyScaled(target, target, 0);
  addProduct(target, source, transform);
  return { kept, least };
}

/**
 * Orthonormalizes the columns in order and in place, the first `done` being so already. Those that depend on earlier
 * ones are dropped, and the rest close up. Returns the original positions of the new columns kept.
 */
export function orthonormalize(panel: Panel, done = 0): number[] {
  return withPanels(() => {
    const scratch = Panel.allocate(panel.rows, BLOCK);
    const positions: number[] = [];
    for (let first = done; first < panel.columns; first += BLOCK) {
      const end = done + positions.length;
      const block = panel.slice(first, Math.min(first + BLOCK, panel.columns));
      let { kept, least } = placeBlock(panel, end, block, scratch);
      if (least < REPEAT_BELOW) {
        const once = kept;
        kept = placeBlock(panel, end, panel.slice(end, end + once.length), scratch).kept.map((index) => once[index]);
      }
      for (const index of kept) positions.push(first + index);
    }
    return positions;
  });
}
