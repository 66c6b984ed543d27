import { kernels } from "./kernels.js";
import type { Panel } from "./panel.js";

/**
 * Orthonormalizes the columns in order and in place, the first `done` being so already. Those that depend on earlier
 * ones are dropped, and the rest close up. Returns the original positions of the new columns kept.
 *
 * A `ridge`, as a share of each column's energy, halves the work on nearly dependent columns. They then come out a little
 * short, so that projecting off them is ridge regression.
 */
export function orthonormalize({ address, columns, stride }: Panel, done = 0, ridge = 0): number[] {
  const module = kernels();
  return module.scope(() => {
    const positions = module.int32(columns);
    const work = module.float32(module.exports.orthonormalizeBytes(columns, stride) / 4);
    const count = module.exports.orthonormalize(
      address,
      columns,
      done,
      stride,
      positions.byteOffset,
      work.byteOffset,
      ridge,
    );
    const kept: number[] = [];
    for (let at = 0; at < count; at++) kept.push(positions[at]);
    return kept;
  });
}
