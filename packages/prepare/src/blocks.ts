// Rows that come group by group, as samples do by condition or batch, resemble their neighbours without being a series.
import { variance } from "@causeflow/numerics";
import { countDistinct, present } from "@causeflow/read";
import type { KindedColumn } from "./frame.js";

/** In shorter blocks a walk has no room to differ from noise. */
const MIN_BLOCK_ROWS = 6;
/** The mean squared step over the variance is 2 for noise, and 6 / (rows + 1) for a walk. */
const NOISE_RATIO = 1;

/** Where each run of equal labels starts and ends, if every label has one run and the runs are long enough. */
function blocksOf(labels: Float64Array): [number, number][] | undefined {
  const starts = [...labels.keys()].filter((row) => !Object.is(labels[row], labels[row - 1]));
  if (starts.length < 2 || starts.length * MIN_BLOCK_ROWS > labels.length) return undefined;
  if (starts.length > countDistinct(labels)) return undefined;
  return starts.map((start, at) => [start, starts[at + 1] ?? labels.length]);
}

function isNoiseWithin(blocks: [number, number][], values: Float64Array): boolean {
  let steps = 0;
  let spread = 0;
  for (const [start, end] of blocks) {
    const block = present(values.subarray(start, end));
    if (block.length < 2) continue;
    for (let row = 1; row < block.length; row++) steps += (block[row] - block[row - 1]) ** 2;
    spread += variance(block) * block.length;
  }
  return steps >= NOISE_RATIO * spread;
}

/** The columns but for those that are mere noise within the blocks of one of the `groupings`. */
export function beyondBlocks(columns: KindedColumn[], groupings: Float64Array[]): KindedColumn[] {
  const layouts = groupings.map(blocksOf).filter((blocks) => blocks !== undefined);
  return columns.filter(({ values }) => !layouts.some((blocks) => isNoiseWithin(blocks, values)));
}
