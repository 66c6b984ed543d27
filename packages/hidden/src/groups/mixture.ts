// A Gaussian mixture with one covariance, so that a group is a shift of the columns. It is judged by the likelihood of
// the rows together with their groups (Biernacki, Celeux and Govaert, 2000), which slices of one cloud do not raise.
import { remembered } from "@causeflow/core";
import {
  addProduct,
  addSquares,
  dot,
  drawByLogs,
  gram,
  largestColumns,
  Panel,
  type Random,
  RowGroups,
  withPanels,
} from "@causeflow/numerics";
import { blend, whitener } from "../linear-model.js";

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

interface Group {
  rows: number;
  sum: Float64Array;
}

export interface Mixture {
  groups: Group[];
  /** The groups' means where the noise is white, and the matrix that makes it so. */
  centres: Float64Array[];
  whitening: Float64Array[];
  /** In nats: the log-likelihood of the rows and their groups, less the price of the means. */
  score: number;
}

/** In nats: what it takes to give each row's group, and each group's mean in so many columns. */
export function costOfGroups(groups: readonly Group[], columns: number): number {
  const sizes = groups.map(({ rows }) => rows);
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  const means =
    ((columns + 1) / 2) * sizes.reduce((sum, size) => sum + Math.log(FEW_ROWS + size), -Math.log(FEW_ROWS + rows));
  return sizes.reduce((cost, size) => cost + size * Math.log(rows / size), means);
}

function mixtureOf(groups: Group[], products: Float64Array): Mixture {
  const size = groups[0].sum.length;
  const total = groups.reduce((sum, { rows }) => sum + rows, 0);
  const within = products.slice();
  for (const { rows, sum } of groups)
    for (let a = 0; a < size; a++) {
      const centre = sum[a] / rows;
      for (let b = 0; b <= a; b++) within[a * size + b] -= centre * sum[b];
    }
  const { rows: whitening, logRoot } = whitener(
    size,
    (a, b) => within[a * size + b] / total + (a === b ? LEAST_NOISE : 0),
  );
  const centres = groups.map(({ rows, sum }) => new Float64Array(whitening.map((line) => dot(line, sum) / rows)));
  return { groups, centres, whitening, score: -total * logRoot - costOfGroups(groups, size) };
}

function groupsOf(points: Panel, codes: Int32Array): Group[] {
  let count = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= count) count = codes[row] + 1;
  const [sizes, ...sums] = withPanels(() => {
    const groups = new RowGroups(codes, count);
    return [Panel.filled(points.rows, 1, 1), points].flatMap((panel) => groups.sumsOf(panel));
  });
  return [...sizes.keys()]
    .filter((code) => sizes[code] > 0)
    .map((code) => ({ rows: sizes[code], sum: new Float64Array(sums.map((own) => own[code])) }));
}

/** For each group, every row's log odds of being in it. */
function logOddsOf(points: Panel, { groups, centres, whitening }: Mixture): Panel {
  const slopes = centres.map((centre) => blend(centre, whitening));
  const weights = new Float64Array(points.columns * groups.length);
  const odds = Panel.allocate(points.rows, groups.length);
  for (const [group, { rows }] of groups.entries()) {
    odds.slice(group, group + 1).fill(Math.log(rows) - dot(centres[group], centres[group]) / 2);
    for (let at = 0; at < points.columns; at++) weights[at * groups.length + group] = slopes[group][at];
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
    const odds = mixture.groups.map((_, group) => panel.column(group));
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

/** Points never change. */
const productsOf = remembered((points: Panel) => gram(points).slice());

/** The mixture in which the rows have these groups. */
export function mixtureGiven(points: Panel, codes: Int32Array): Mixture {
  return mixtureOf(groupsOf(points, codes), productsOf(points));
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

/** The groups with the two merged that lose least by it. */
function merged({ groups, centres }: Mixture, rows: number): Group[] {
  const logs = groups.map((group) => group.rows * Math.log(group.rows));
  const lengths = centres.map((centre) => dot(centre, centre));
  let [least, first, second] = [Infinity, 0, 1];
  for (let b = 1; b < groups.length; b++) {
    for (let a = 0; a < b; a++) {
      const both = groups[a].rows + groups[b].rows;
      const apart = lengths[a] + lengths[b] - 2 * dot(centres[a], centres[b]);
      const spread = (groups[a].rows * groups[b].rows * apart) / both;
      const loss = (rows / 2) * Math.log1p(spread / rows) + logs[a] + logs[b] - both * Math.log(both);
      if (loss < least) [least, first, second] = [loss, a, b];
    }
  }
  const [kept, gone] = [groups[first], groups[second]];
  const union = { rows: kept.rows + gone.rows, sum: blend([1, 1], [kept.sum, gone.sum]) };
  return groups.with(first, union).toSpliced(second, 1);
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
  for (let before = last.groups.length; last.groups.length > 1; path.push(last)) {
    const next = mixtureOf(merged(last, points.rows), productsOf(points));
    const goesOn = next.score > last.score && next.groups.length > RUN_SHARE * before;
    last = goesOn ? next : settled(points, next, 1);
    if (!goesOn) before = last.groups.length;
  }
  return path;
}
