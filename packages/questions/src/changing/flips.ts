// Pairs whose correlation has one sign in some stretch of the period, or of the year, week or day, and the other elsewhere.

import { gather, present } from "@causeflow/core";
import { gram, Panel, ranks, subtractLevelMeans, withPanels } from "@causeflow/numerics";
import { times, zeroFilled } from "@causeflow/regression";
import type { Ask } from "@causeflow/stage";
import { slotsOf } from "@causeflow/time";
import { pValueOf } from "../significance.js";

const PERIOD_SLICES = 20;
const LEAST_SLICE_ROWS = 10;
/** About how often a table of unrelated series shows a flip, before it is confirmed. */
const FALSE_FLIPS = 0.01;
/** Each side must show its own sign by this many standard errors. */
export const LEAST_DEVIATE = 2;

/** Slices of the rows, and the runs of them that may differ from the rest. */
interface Partition {
  slices: Int32Array[];
  runs: [start: number, length: number][];
}

export interface Flip {
  x: number;
  y: number;
  /** It counts the search for the stretch. */
  pValue: number;
  sides: [Int32Array, Int32Array];
}

function slicesOf(slots: Float64Array): Int32Array[] {
  const rows = Int32Array.from(slots.keys());
  return [...new Set(present(slots).sort())]
    .map((slot) => rows.filter((row) => slots[row] === slot))
    .filter(({ length }) => length >= LEAST_SLICE_ROWS);
}

/** One break comes apart from the many spells, so that it need not pay for their number. */
function partitionsOf(time: Float64Array, isDated: boolean): Partition[][] {
  const count = Math.min(PERIOD_SLICES, Math.floor(time.length / LEAST_SLICE_ROWS / 2));
  const runsOf = ({ length }: unknown[]): Partition["runs"] =>
    Array.from({ length }, (_, end) =>
      Array.from({ length: end }, (_, start): [number, number] => [start, end - start]),
    ).flat();
  const period = slicesOf(ranks(time).map((rank) => Math.floor((rank * count) / time.length)));
  const cycles = isDated ? (["yearly", "weekly", "daily"] as const).map((cycle) => slicesOf(slotsOf(time, cycle))) : [];
  return [
    [true, false].map((isBreak) => ({
      slices: period,
      runs: runsOf(period).filter(([start]) => (start === 0) === isBreak),
    })),
    ...cycles.filter(({ length }) => length > 1).map((slices) => [{ slices, runs: runsOf(slices) }]),
  ];
}

/** For each slice, the sums of every pair's products about the slice's own means, and of their squares. */
function productsIn(slices: readonly Int32Array[], columns: readonly Float64Array[]): Float32Array[][] {
  return slices.map((rows) => {
    const centred = columns.map((column) => gather(column, rows));
    for (const column of centred) subtractLevelMeans(column, [new Float64Array(rows.length)]);
    const filled = centred.map(zeroFilled);
    return [filled, filled.map((column) => times(column, column))].map((own) =>
      withPanels(() => new Float32Array(gram(Panel.of(own)))),
    );
  });
}

/** The run that differs most from the rest, of those that differ in sign. The arguments are running totals by slice. */
function clearestRun(
  runs: Partition["runs"],
  sums: Float64Array,
  squares: Float64Array,
  rows: Float64Array,
): { deviate: number; run?: [number, number] } {
  const last = sums.length - 1;
  let best: ReturnType<typeof clearestRun> = { deviate: 0 };
  for (const run of runs) {
    const [start, end] = [run[0], run[0] + run[1]];
    const inside = sums[end] - sums[start];
    const outside = sums[last] - inside;
    if (inside * outside >= 0) continue;
    const [noise, count] = [squares[end] - squares[start], rows[end] - rows[start]];
    const [otherNoise, others] = [squares[last] - noise, rows[last] - count];
    if (Math.min(inside ** 2 / noise, outside ** 2 / otherNoise) < LEAST_DEVIATE ** 2) continue;
    const deviate =
      Math.abs(inside / count - outside / others) / Math.sqrt(noise / count ** 2 + otherNoise / others ** 2);
    if (deviate > best.deviate) best = { deviate, run };
  }
  return best;
}

/** The clearest first. A pair may come once for each kind of stretch. */
export async function findFlips(
  columns: readonly Float64Array[],
  time: Float64Array,
  isDated: boolean,
  ask: Ask,
): Promise<Flip[]> {
  const kinds = partitionsOf(time, isDated);
  const level = FALSE_FLIPS / kinds.flat().length / ((columns.length * (columns.length - 1)) / 2);
  const flips: Flip[] = [];
  for (const partitions of kinds) {
    const { slices } = partitions[0];
    const products = productsIn(slices, columns);
    const [sums, squares, rows] = [0, 1, 2].map(() => new Float64Array(slices.length + 1));
    for (const [at, { length }] of slices.entries()) rows[at + 1] = rows[at] + length;
    for (let y = 1; y < columns.length; y++) {
      await ask.pause();
      for (let x = 0; x < y; x++) {
        for (let at = 0; at < slices.length; at++) {
          sums[at + 1] = sums[at] + products[at][0][y * columns.length + x];
          squares[at + 1] = squares[at] + products[at][1][y * columns.length + x];
        }
        for (const { runs } of partitions) {
          const { deviate, run } = clearestRun(runs, sums, squares, rows);
          const pValue = run ? runs.length * pValueOf(deviate) : 1;
          if (!run || pValue > level) continue;
          const outside = [...slices];
          const sides = [outside.splice(...run), outside].map((own) =>
            Int32Array.from(own.flatMap((slice) => [...slice])),
          );
          flips.push({ x, y, pValue, sides: [sides[0], sides[1]] });
        }
      }
    }
  }
  return flips.sort((a, b) => a.pValue - b.pValue);
}
