// The variables that a linear graph might link, from the covariances of all.
import { highest, type LinearScore, subtract } from "@causeflow/numerics";

/** Each variable may take its parents from its Markov blanket, and from this many of the most correlated. */
const CORRELATED = 7;
const MOST_IN_BLANKET = 10;
const RIDGE = 1e-6;

type Prices = Pick<LinearScore, "rows" | "parentCost">;

/** Room for one selection: each variable's variance and its covariance with the child, given those chosen, and their factor. */
interface Selection {
  variances: Float64Array;
  shared: Float64Array;
  factor: Float64Array[];
}

/** By forward selection, the few others that predict the child best: its parents, its children and their parents. */
function blanketOf(
  rows: readonly Float64Array[],
  child: number,
  prices: Prices,
  { variances, shared, factor }: Selection,
): number[] {
  const kept = Math.exp((-2 * prices.parentCost) / prices.rows);
  const blanket: number[] = [];
  for (const column of factor) {
    let best = -1;
    let most = (1 - kept) * variances[child];
    for (let at = 0; at < shared.length; at++) {
      if (!(shared[at] * shared[at] > most * variances[at]) || at === child || !(variances[at] > 2 * RIDGE)) continue;
      best = at;
      most = (shared[at] * shared[at]) / variances[at];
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
  const variances = Float64Array.from(rows, (row, at) => row[at] + RIDGE);
  const [strengths, left, shared, ...factor] = Array.from(
    { length: 3 + MOST_IN_BLANKET },
    () => new Float64Array(size),
  );
  const near = rows.map(() => new Set<number>());
  for (const [a, row] of rows.entries()) {
    for (let b = 0; b < size; b++) strengths[b] = a === b ? -1 : (row[b] * row[b]) / variances[b];
    left.set(variances);
    shared.set(row);
    const blanket = blanketOf(rows, a, prices, { variances: left, shared, factor });
    for (const b of [...highest(strengths, CORRELATED), ...blanket, ...(known[a] ?? [])])
      if (a !== b && near[a].add(b)) near[b].add(a);
  }
  return near.map((others) => [...others]);
}
