// Tables that an instrument or an analyst has treated as a whole, so that no column is left as it was.

import { logistic } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { mean, quantile, ranks, sortedCopy, standardize } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, filled, noiseFrom, repeated, rising, spanning, weighted } from "./draws.js";
import { solveEquations } from "./equations.js";
import { clipped } from "./recording.js";
import { sizeOf, systemOf } from "./tables.js";
import type { World } from "./world.js";
import { named, nameOfNode, truthAmong } from "./world.js";

/** `size`, from 0 to 1, is drawn once for a table. */
type Treatment = (random: Random, values: Values, size: number) => Values;

const BY_COLUMN = {
  clipped: (random, values, size) => clipped(random, values, 0.03 + 0.25 * size),
  winsorized(_, values, size) {
    const [low, high] = [0.01 + 0.12 * size, 0.99 - 0.12 * size].map((share) => quantile(sortedCopy(values), share));
    return values.map((value) => Math.max(low, Math.min(high, value)));
  },
  ranked: (_, values) => ranks(values).map((rank) => (rank + 0.5) / values.length),
  warped: (random, values, size) => values.map(rising(random, 0.3 + size)),
  graded(random, values, size) {
    const [count, centre] = [Math.max(1, Math.floor(9 * size ** 2)), 0.6 * random.gaussian()];
    const cuts = repeated(count, (at) => centre + (4 * (at - (count - 1) / 2)) / (count + 1));
    return values.map((value) => cuts.filter((cut) => cut < value).length);
  },
  imputed(random, values, size) {
    const share = (0.05 + 0.35 * size) * random.unit();
    return values.map((value) => (chance(random, share) ? 0 : value));
  },
  droppedOut(random, values, size) {
    const base = random.between(-3.5, -0.5);
    return values.map((value) =>
      chance(random, logistic(base - 2 * size * value)) ? 0 : Math.log1p(Math.exp(Math.min(20, 2 + value))),
    );
  },
  misread(random, values, size) {
    const law = ["exponential", "lognormal", "student", "laplace", "uniform"][Math.floor(5 * size)];
    const [noise, width] = [noiseFrom(random, [law], values.length), 0.9 * random.unit()];
    return values.map((value, row) => value + width * noise[row]);
  },
  glitched(random, values, size) {
    const width = 0.3 * size * random.unit();
    return values.map((value) => value + (width * random.gaussian()) / random.gaussian());
  },
} satisfies Record<string, Treatment>;

/** Each of these joins the columns of a row, as a hidden cause of them all would. */
const BY_ROW = {
  centred: () => (row) => {
    const centre = mean(row);
    return row.map((value) => value - centre);
  },
  scaled(random) {
    const width = spanning(random, 0.1, 0.6);
    return (row) => {
      const size = Math.exp(width * random.gaussian());
      return row.map((value) => (6 + value) * size);
    };
  },
  equalized(random, columns) {
    const [levels, common] = [1.5, 2].map((width) => filled(columns, () => width * random.gaussian()));
    common.sort();
    return (row) => ranks(row.map((value, at) => value + levels[at])).map((rank) => common[Math.floor(rank)]);
  },
} satisfies Record<string, (random: Random, columns: number) => (row: Values) => Values>;

const TREATMENTS = {
  clipped: 22,
  winsorized: 6,
  ranked: 6,
  warped: 6,
  graded: 22,
  imputed: 7,
  droppedOut: 9,
  misread: 9,
  glitched: 4,
  centred: 4,
  scaled: 3,
  equalized: 2,
};

const turned = (lines: readonly Values[]): Values[] =>
  repeated(lines[0].length, (at) => filled(lines.length, (line) => lines[line][at]));

export function processedTable(random: Random): World {
  const size = sizeOf(random);
  const [variables, rows] = [Math.min(size.variables + 2, 25), Math.min(size.rows, 2000)];
  const { wiring, shown, style, roots } = systemOf(random, variables, drawOne(random, [0, 0, 0.5, 1]));
  const values = solveEquations(random, { ...style, discrete: 0 }, wiring, rows, { strong: roots });
  const truth = truthAmong(wiring, shown);
  const name = weighted(random, TREATMENTS);
  let columns = shown.map((node) => standardize(values[node]));
  if (name in BY_ROW) {
    columns = turned(turned(columns).map(BY_ROW[name as keyof typeof BY_ROW](random, shown.length)));
    truth.addBroad(shown.map(nameOfNode));
  } else {
    const treat: Treatment = BY_COLUMN[name as keyof typeof BY_COLUMN];
    const [degree, reach] = [random.unit(), drawOne(random, [1, 1, 1, 0.5])];
    columns = columns.map((own) => (chance(random, reach) ? treat(random, own, degree) : own));
  }
  return { columns: named(columns, shown), truth, options: {} };
}
