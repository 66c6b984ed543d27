import { createRandom } from "@causeflow/numerics";
import { contrast as compare, checkGraph as hold, parseGraph } from "../../causeflow/src/index.js";

export const contrast = (data, options) => compare(data, { workers: 1, ...options });
export const check = async (text, data, options = {}) =>
  hold(await parseGraph(text.replaceAll(", ", "\n")), data, { workers: 1, ...options });

export const found = (findings) => findings.filter(({ qValue }) => qValue <= 0.05);
export const day = (row) => new Date(Date.UTC(2000, 0, 1 + row)).toISOString().slice(0, 10);

/** Rows from a function of the row's number, the row before it, and uniform noise of variance 1. */
export function rowsOf(count, make, seed = 1) {
  const random = createRandom(seed);
  const noise = () => random.between(-1, 1) * Math.sqrt(3);
  const rows = [];
  for (let row = 0; row < count; row++) rows.push(make(noise, row, rows.at(-1) ?? {}));
  return rows;
}
