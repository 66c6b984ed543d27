// The variables that a linear graph might link, from the covariances of all.
import { highest, type LinearScore, subtract } from "@causeflow/numerics";

/** Each variable may take its parents from its Markov blanket, and from this many of the most correlated. */
const CORRELATED = 7;
const MOST_IN_BLANKET = 10;
const RIDGE = 1e-6;

type Prices = Pick<LinearScore, "rows" | "parentCost">;

/** By forward selection, the few others that predict the child best: its parents, its children and their parents. */
function blanketOf(rows: readonly Float64Array[], child: number, prices: Prices, factor: Float64Array[]): number[] {
  const kept = Math.exp((-2 * prices.parentCost) / prices.rows);
  const [variances, shared] = [rows[child].map((_, at) => rows[at][at] + RIDGE), rows[child].slice()];
  const blanket: number[] = [];
  for (const column of factor) {
    let [best, most] = [-1, (1 - kept) * variances[child]];
    for (let at = 0; at < shared.length; at++) {
      const gain = (shared[at] * shared[at]) / variances[at];
      if (gain > most && at !== child && variances[at] > 2 * RIDGE) [best, most] = [at, gain];
    }
    if (best < 0) break;
    column.set(rows[best]);
    for (let step = 0; step < blanket.length; step++) subtract(column, factor[step][best], factor[step]);
    const scale = 1 / Math.sqrt(variances[best]);
    const along = scale * shared[best];
    for (let at = 0; at < column.length; at++) {
      column[at] *= scale;
      variances[at] -= column[at] * column[at];
      shared[at] -= along * column[at];
    }
    blanket.push(best);
  }
  return blanket;
}

/** Symmetric lists, which hold the `known` neighbours too. `covariances` is row-major. */
export function likelyNeighbours(
  covariances: Float64Array,
  prices: Prices,
  known: readonly (readonly number[])[] = [],
): number[][] {
  const size = Math.sqrt(covariances.length);
  const rows = Array.from({ length: size }, (_, at) => covariances.subarray(at * size, (at + 1) * size));
  const factor = Array.from({ length: MOST_IN_BLANKET }, () => new Float64Array(size));
  const near = rows.map(() => new Set<number>());
  const strengths = new Float64Array(size);
  for (const [a, row] of rows.entries()) {
    for (let b = 0; b < size; b++) strengths[b] = a === b ? -1 : (row[b] * row[b]) / (rows[b][b] + RIDGE);
    for (const b of [...highest(strengths, CORRELATED), ...blanketOf(rows, a, prices, factor), ...(known[a] ?? [])])
      if (a !== b && near[a].add(b)) near[b].add(a);
  }
  return near.map((others) => [...others]);
}
