// A Gaussian mixture with one covariance, so that a group is a shift of the columns. It is judged by the likelihood of
// the rows together with their groups (Biernacki, Celeux and Govaert, 2000), which slices of one cloud do not raise.

import { remembered, sum } from "@causeflow/core";
import {
  addProduct,
  addSquares,
  drawByLogs,
  gram,
  largestColumns,
  Panel,
  type Random,
  RowGroups,
  whiteningOf,
  withPanels,
} from "@causeflow/numerics";
import { diagonalOf } from "@causeflow/regression";

/** The search starts from more groups than a table may have, and merges them. */
const FIRST_GROUPS = 48;
const ROWS_PER_FIRST_GROUP = 10;
/** Rows move to their likeliest group this many times at the start and at the end, and once after each merger. */
const SETTLING_STEPS = 4;
/** Mergers that gain are made in a run, until only this share of the groups is left. */
const RUN_SHARE = 0.7;
/** In variance: what every column keeps within the groups. */
const LEAST_NOISE = 1e-3;

/** Added to a group's rows in the price of its mean, or a few stray rows would get theirs for nothing. */
const FEW_ROWS = 20;

interface Groups {
  sizes: number[];
  /** Each group's sum of every column, group after group. */
  sums: Float64Array;
}

export interface Mixture extends Groups {
  /** The groups' means where the noise is white, laid out as `sums`, and the `whiteningOf` that makes it so. */
  centres: Float64Array;
  whitening: Float64Array;
  /** In nats: the log-likelihood of the rows and their groups, less the price of the means. */
  score: number;
}

/** In nats: what it takes to give each row's group, and each group's mean in so many columns. */
export function costOfGroups(sizes: readonly number[], columns: number): number {
  const rows = sum(sizes);
  const means =
    ((columns + 1) / 2) * sizes.reduce((sum, size) => sum + Math.log(FEW_ROWS + size), -Math.log(FEW_ROWS + rows));
  return sizes.reduce((cost, size) => cost + size * Math.log(rows / size), means);
}

/** Points never change. */
const productsOf = remembered((points: Panel) => gram(points).slice());

/** The lower triangle of the covariance within the groups. */
function covarianceWithin(points: Panel, { sizes, sums }: Groups): Float64Array {
  const { columns, rows } = points;
  const within = productsOf(points).slice();
  for (let a = 0; a < columns; a++) {
    for (let b = 0; b <= a; b++) {
      let rest = within[a * columns + b];
      for (let group = 0; group < sizes.length; group++)
        rest -= (sums[group * columns + a] * sums[group * columns + b]) / sizes[group];
      within[a * columns + b] = rest / rows + (a === b ? LEAST_NOISE : 0);
    }
  }
  return within;
}

function centresOf({ sizes, sums }: Groups, whitening: Float64Array, columns: number): Float64Array {
  const centres = new Float64Array(sums.length);
  for (let group = 0, first = 0; group < sizes.length; group++, first += columns) {
    for (let a = 0; a < columns; a++) {
      const mean = sums[first + a] / sizes[group];
      for (let b = a; b < columns; b++) centres[first + b] += mean * whitening[a * columns + b];
    }
  }
  return centres;
}

function mixtureOf(points: Panel, { sizes, sums }: Groups): Mixture {
  const { columns, rows } = points;
  const whitening = whiteningOf(covarianceWithin(points, { sizes, sums }), columns);
  const fit = diagonalOf(whitening).reduce((sum, entry) => sum + rows * Math.log(entry), 0);
  const centres = centresOf({ sizes, sums }, whitening, columns);
  return { sizes, sums, centres, whitening, score: fit - costOfGroups(sizes, columns) };
}

function groupsOf(points: Panel, codes: Int32Array): Groups {
  const [counts, ...totals] = withPanels(() => {
    const groups = new RowGroups(codes, FIRST_GROUPS);
    return [Panel.filled(points.rows, 1, 1), points].flatMap((panel) => groups.sumsOf(panel));
  });
  const used = [...counts.keys()].filter((code) => counts[code] > 0);
  const sums = new Float64Array(used.length * totals.length);
  for (let group = 0, next = 0; group < used.length; group++) for (const own of totals) sums[next++] = own[used[group]];
  return { sizes: used.map((code) => counts[code]), sums };
}

/** For each group, every row's log odds of being in it. */
function logOddsOf(points: Panel, { sizes, centres, whitening }: Mixture): Panel {
  const { columns, rows } = points;
  const weights = new Float64Array(centres.length);
  const odds = Panel.allocate(rows, sizes.length);
  for (let group = 0, first = 0; group < sizes.length; group++, first += columns) {
    let squares = 0;
    for (let a = 0; a < columns; a++) {
      squares += centres[first + a] ** 2;
      for (let b = a; b < columns; b++)
        weights[a * sizes.length + group] += whitening[a * columns + b] * centres[first + b];
    }
    odds.slice(group, group + 1).fill(Math.log(sizes[group]) - squares / 2);
  }
  addProduct(odds, points, weights);
  return odds;
}

/** Each row's likeliest group. */
export function assign(points: Panel, mixture: Mixture): Int32Array {
  return withPanels(() => largestColumns(logOddsOf(points, mixture)).slice());
}

/** A draw of each row's group from its posterior, and in nats how unlikely that draw was. */
export function draw(points: Panel, mixture: Mixture, random: Random): { codes: Int32Array; surprise: number } {
  return withPanels(() => {
    const panel = logOddsOf(points, mixture);
    const odds = mixture.sizes.map((_, group) => panel.column(group));
    const codes = new Int32Array(points.rows);
    let surprise = 0;
    for (let row = 0; row < codes.length; row++) {
      const { place, chance } = drawByLogs(
        odds.map((own) => own[row]),
        random,
      );
      codes[row] = place;
      surprise -= Math.log(chance);
    }
    return { codes, surprise };
  });
}

/** The mixture in which the rows have these groups. */
export function mixtureGiven(points: Panel, codes: Int32Array): Mixture {
  return mixtureOf(points, groupsOf(points, codes));
}

/** Rows go to the nearest of some seeds, each the row farthest from those before it, so that small groups get one. */
function firstCodes(points: Panel, count: number): Int32Array {
  const columns = Array.from({ length: points.columns }, (_, at) => points.column(at));
  const lengths = Panel.filled(points.rows, 1, 0);
  addSquares(lengths, points);
  const [codes, nearest] = [new Int32Array(points.rows), new Float32Array(points.rows).fill(Infinity)];
  const products = Panel.allocate(points.rows, 1);
  const [own, shared] = [lengths.column(0), products.column(0)];
  for (let group = 0, farthest = 0; group < count; group++) {
    const seed = farthest;
    shared.fill(own[seed]);
    addProduct(
      products,
      points,
      columns.map((column) => column[seed]),
      -2,
    );
    for (let row = 0, most = 0; row < points.rows; row++) {
      if (own[row] + shared[row] < nearest[row]) {
        nearest[row] = own[row] + shared[row];
        codes[row] = group;
      }
      if (nearest[row] <= most) continue;
      most = nearest[row];
      farthest = row;
    }
  }
  return codes;
}

/** The two groups that lose least by a merger. */
function nearestPair({ sizes, centres }: Mixture, { rows, columns }: Panel): number[] {
  const logs = sizes.map((size) => size * Math.log(size));
  let least = Infinity;
  let pair = [0, 1];
  for (let b = 1; b < sizes.length; b++) {
    for (let a = 0; a < b; a++) {
      const both = sizes[a] + sizes[b];
      let apart = 0;
      for (let at = 0; at < columns; at++) apart += (centres[a * columns + at] - centres[b * columns + at]) ** 2;
      const spread = (sizes[a] * sizes[b] * apart) / both;
      // Most pairs fail on a bound that takes no logarithm.
      if ((rows * spread) / (2 * rows + spread) - both * Math.LN2 >= least) continue;
      const loss = (rows / 2) * Math.log1p(spread / rows) + logs[a] + logs[b] - both * Math.log(both);
      if (!(loss < least)) continue;
      least = loss;
      pair = [a, b];
    }
  }
  return pair;
}

function merged(points: Panel, mixture: Mixture): Mixture {
  const [[kept, gone], { columns }, { sizes }] = [nearestPair(mixture, points), points, mixture];
  const sums = mixture.sums.slice();
  for (let at = 0; at < columns; at++) sums[kept * columns + at] += sums[gone * columns + at];
  return mixtureOf(points, {
    sizes: sizes.with(kept, sizes[kept] + sizes[gone]).toSpliced(gone, 1),
    sums: sums.copyWithin(gone * columns, (gone + 1) * columns).subarray(0, -columns),
  });
}

/** The mixture after its rows have moved to their likeliest groups so many times. */
export function settled(points: Panel, start: Mixture, steps = SETTLING_STEPS): Mixture {
  return steps === 0 ? start : settled(points, mixtureGiven(points, assign(points, start)), steps - 1);
}

/** The mixtures on the way from many groups to one. */
export function mergingPath(points: Panel): Mixture[] {
  const count = Math.min(FIRST_GROUPS, Math.ceil(points.rows / ROWS_PER_FIRST_GROUP));
  let last = settled(points, mixtureGiven(points, firstCodes(points, count)));
  const path = [last];
  for (let before = last.sizes.length; last.sizes.length > 1; path.push(last)) {
    const next = merged(points, last);
    const goesOn = next.score > last.score && next.sizes.length > RUN_SHARE * before;
    last = goesOn ? next : settled(points, next, 1);
    if (!goesOn) before = last.sizes.length;
  }
  return path;
}
