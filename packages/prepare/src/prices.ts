// A price is all in its returns. Any other level that wanders says more than its changes do, so it stays as it is.
import { present } from "@causeflow/core";
import { crossProduct, gram, mean, normalScores, Panel, standardize, withPanels } from "@causeflow/numerics";
import { energyOf, onObserved, zeroFilled } from "@causeflow/regression";
import { isPositive } from "./changes.js";
import type { KindedColumn } from "./frame.js";
import { autocorrelation } from "./noises.js";
import { continues, type Timeline } from "./steps.js";

/** A shorter history cannot tell a walk from a trend, or from a return to rest. */
const LEAST_HISTORY = 40;
/** The autocorrelation of a price's returns stays within this of 0, bid and ask included. */
const MOST_FORETOLD = 0.2;
/** In standard errors: how plainly the data must speak against a price. */
const PLAINLY = 3;
/** The size of the moves is compared over this many stretches, and its error widened by this much at the most. */
const STRETCHES = 24;
const MAX_SPELLS = 2;
/** How often a table of unrelated walks has a pair that seems drawn together. */
const FALSE_PULLS = 0.01;
/** Without a pull, its t statistic is about normal around this (Ericsson and MacKinnon, 2002). */
const PULL_BIAS = 1.8;

function movesOf(values: Float64Array, timeline: Timeline): Float64Array {
  return values.map((value, row) => (continues(timeline, row) ? value - values[row - 1] : Number.NaN));
}

/** Whether each move foretells the next, which undoes it where a reading is noisy, and carries it on in a slow process. */
function areForetold(moves: Float64Array): boolean {
  const likeness = autocorrelation(onObserved(moves, normalScores), 1);
  return Math.abs(likeness) > Math.max(MOST_FORETOLD, PLAINLY / Math.sqrt(present(moves).length));
}

/** Whether the moves keep their size at any level, as a rate's or a share's do. A price's grow with it, by a power of 1. */
function movesAdditively(levels: Float64Array, moves: Float64Array): boolean {
  const rows = [...moves.keys()].filter((row) => !Number.isNaN(moves[row]));
  const count = Math.min(STRETCHES, Math.floor(Math.sqrt(rows.length)));
  const [heights, sizes] = [levels, moves].map((values) => {
    const logs = Float64Array.from({ length: count }, (_, at) => {
      const stretch = rows.slice((at * rows.length) / count, ((at + 1) * rows.length) / count);
      return Math.log(mean(Float64Array.from(stretch, (row) => Math.abs(values[row]))));
    });
    const centre = mean(logs);
    return logs.map((value) => value - centre);
  });
  const power = heights.reduce((sum, height, at) => sum + height * sizes[at], 0) / energyOf(heights);
  const scatter = Math.sqrt((energyOf(sizes) - power ** 2 * energyOf(heights)) / (count - 2));
  // Scatter beyond chance comes from spells of volatility, which outlast a stretch.
  const spells = Math.min(MAX_SPELLS, Math.max(1, scatter * Math.sqrt(rows.length / count)));
  // A stock is wildest after a fall, which gives a power far under 0.
  return Math.abs(power) < 0.5 && 1 - Math.max(0, power) > (PLAINLY * spells * scatter) / Math.sqrt(energyOf(heights));
}

/** The columns that are drawn back to another, and those others: an error-correction test of every pair. */
function drawnTogether(columns: readonly KindedColumn[], timeline: Timeline): Set<KindedColumn> {
  const levels = columns.map(({ values }) =>
    onObserved(isPositive(values) ? values.map(Math.log) : values, standardize),
  );
  const moves = levels.map((values) => movesOf(values, timeline));
  const unit = (values: Float64Array): Float64Array => {
    const filled = zeroFilled(onObserved(values, standardize));
    const length = Math.sqrt(energyOf(filled)) || 1;
    return filled.map((value) => value / length);
  };
  const { length } = columns;
  const [among, ahead] = withPanels(() => {
    const before = Panel.of(levels.map((values, at) => unit(values.map((value, row) => value - moves[at][row]))));
    // Ranks keep a crash and its rebound from passing for a pull.
    const after = Panel.of(moves.map((values) => unit(onObserved(values, normalScores))));
    return [gram(before), crossProduct(after, before)];
  });
  const bound = PULL_BIAS + Math.sqrt(2 * Math.log(length ** 2 / FALSE_PULLS));
  const drawn = new Set<KindedColumn>();
  for (const [own, column] of columns.entries()) {
    const rows = present(moves[own]).length;
    for (const [other, partner] of columns.entries()) {
      const [shared, back, towards] = [
        among[own * length + other],
        ahead[own * length + own],
        ahead[own * length + other],
      ];
      const errors = (direct: number, beside: number): number =>
        (direct - shared * beside) * Math.sqrt(rows / (1 - shared ** 2));
      if (own !== other && errors(back, towards) < -bound && Math.abs(errors(towards, back)) > bound - PULL_BIAS)
        drawn.add(column).add(partner);
    }
  }
  return drawn;
}

/** The `walks` that move in proportion to their level, cannot be foretold, and are tied to none of the `columns`' levels. */
export function pricesAmong(
  walks: readonly KindedColumn[],
  columns: readonly KindedColumn[],
  timeline: Timeline,
): KindedColumn[] {
  if (timeline.times.length < LEAST_HISTORY * (new Set(timeline.subjects).size || 1)) return [];
  const prices = walks.filter(({ values, applied }) => {
    if (applied) return !areForetold(movesOf(values, timeline));
    return (
      isPositive(values) &&
      !areForetold(movesOf(values.map(Math.log), timeline)) &&
      !movesAdditively(values, movesOf(values, timeline))
    );
  });
  if (prices.length === 0) return [];
  const drawn = drawnTogether(columns, timeline);
  return prices.filter((price) => !drawn.has(price));
}
