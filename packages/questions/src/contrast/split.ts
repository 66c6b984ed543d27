// Two periods: on either side of a date, or of the clearest break in the variables' means, links or spreads.

import { counted, extent, gather, grouped, InputError, MIN_ROWS, sum } from "@causeflow/core";
import { normalScores, sortOrder } from "@causeflow/numerics";
import { labelOf, spanOf } from "@causeflow/prepare";
import { codesOf, energyOf, onObserved, zeroFilled } from "@causeflow/regression";
import { Timeline } from "@causeflow/time";
import type { Inquiry, Span } from "../inquiry.js";
import { SEARCH_MARGIN, searchedPValueOf } from "../significance.js";
import { Comparison } from "./comparison.js";
import { Dependence } from "./dependence.js";
import { Groups } from "./groups.js";
import type { Sample } from "./sample.js";

/** How often a table with no break is said to have one. */
const BREAK_LEVEL = 0.05;
/** Rows times pairs that the search looks at. Beyond it, an even share of the pairs stands for them all. */
const MOST_PAIR_ROWS = 3e7;

/** The squared deviate of a break before each row, in time order. `weights` and `products` make a slope's two sums. */
function breakCurve(
  weights: Float64Array,
  products: Float64Array,
): { curve: Float64Array; scoresAt(place: number): Float64Array } {
  const rows = weights.length;
  const [mass, total] = [sum(weights), sum(products)];
  const scores = products.map((product, row) => product - (total / mass) * weights[row]);
  const [energy, curve] = [energyOf(scores), new Float64Array(rows)];
  for (let row = 0, share = 0, sum = 0, squares = 0; row < rows; row++) {
    const sandwich = (1 - share) ** 2 * squares + share ** 2 * (energy - squares);
    if (share > 0 && share < 1) curve[row] = (sum * sum) / Math.max(sandwich, share * (1 - share) * energy) || 0;
    share += weights[row] / mass;
    sum += scores[row];
    squares += scores[row] ** 2;
  }
  const scoresAt = (place: number): Float64Array => {
    const [early, late] = [[0, place], [place]].map(
      (ends) => sum(products.subarray(...ends)) / sum(weights.subarray(...ends)),
    );
    return products.map((product, row) => product - (row < place ? early : late) * weights[row]);
  };
  return { curve, scoresAt };
}

/** The first time of the later period. Breaks in spread count only where there is no other, as markets always have some. */
async function findBreak(
  sample: Sample,
  time: Float64Array,
  inquiry: Inquiry,
  span: Span,
): Promise<number | undefined> {
  const order = sortOrder(time);
  const [times, { step }] = [gather(time, order), sample.design];
  const margin = Math.max(MIN_ROWS, Math.floor(SEARCH_MARGIN * order.length));
  const places = [...times.keys()].filter(
    (at) => at >= margin && at <= times.length - margin && times[at] > times[at - 1],
  );
  if (places.length === 0)
    throw new InputError(`Too few rows: each period needs ${MIN_ROWS}, and the table has ${times.length}.`);
  const timeline = step && new Timeline(gather(step, order));
  const dates = sample.design.series ? [codesOf(times)] : [];
  const whole = new Comparison(sample, new Groups(["all"], [], new Float64Array(order.length)));
  const columns = sample.measures.map(({ values }) =>
    onObserved(gather(whole.adjusted(values).values, order), normalScores),
  );

  /** The curve of a change in a slope, the least of several. Nothing if chance could give its peak. */
  const telling = (slopes: [x: Float64Array, y: Float64Array][], tests: number): Float64Array | undefined => {
    let least: Float64Array | undefined;
    for (const [x, y] of slopes) {
      const products = times.map((_, row) => x[row] * y[row]);
      const weights = products.map((product, row) => (Number.isNaN(product) ? 0 : x[row] ** 2));
      const { curve, scoresAt } = breakCurve(weights, zeroFilled(products));
      const peak = places.reduce((best, place) => (curve[place] > curve[best] ? place : best));
      const passes = (inflation: number): boolean =>
        tests * searchedPValueOf(Math.sqrt(curve[peak] / inflation)) < BREAK_LEVEL;
      if (!passes(1)) return undefined;
      const periods = times.map((_, row) => Number(row >= peak));
      const { inflation } = new Dependence(periods, timeline, dates).of(() => scoresAt(peak));
      if (!passes(inflation)) return undefined;
      least = curve.map((value, row) => Math.min(value / inflation, least?.[row] ?? Number.POSITIVE_INFINITY));
    }
    return least;
  };

  const [ones, count] = [new Float64Array(times.length).fill(1), columns.length];
  const stride = Math.ceil((count * count * times.length) / 2 / MOST_PAIR_ROWS);
  // Each kind of break has a third of the level. A link has changed only if its slope has, seen from either end.
  const curves = await inquiry.map(span, columns, (x, at) => {
    const partners = columns.slice(0, at).filter((_, other) => (at + other) % stride === 0);
    const pairs = Math.ceil((count * (count - 1)) / 2 / stride);
    const ofLinks = partners.map((y) =>
      telling(
        [
          [x, y],
          [y, x],
        ],
        3 * pairs,
      ),
    );
    return {
      plain: sumCurves([telling([[ones, x]], 3 * count), ...ofLinks]),
      spread: telling([[ones, x.map(Math.abs)]], 3 * count),
    };
  });
  const curve = sumCurves(curves.map(({ plain }) => plain)) ?? sumCurves(curves.map(({ spread }) => spread));
  return curve && times[places.reduce((best, place) => (curve[place] > curve[best] ? place : best))];
}

function sumCurves(curves: (Float64Array | undefined)[]): Float64Array | undefined {
  return curves.reduce(
    (sum, curve) => (sum && curve ? sum.map((value, row) => value + curve[row]) : (sum ?? curve)),
    undefined,
  );
}

/** The rows before and after, of which the second group is named by its first date. Nothing if there is no break. */
export async function groupByDate(
  sample: Sample,
  split: string | Date,
  inquiry: Inquiry,
  span: Span,
): Promise<Groups | undefined> {
  const { time } = sample.design;
  if (!time)
    throw new InputError(
      "--split needs a column of dates, and the table has none. Compare other groups with --condition.",
    );
  const dateOf = (moment: number): string => labelOf({ type: "date" }, moment);
  const start =
    split === "auto" ? await findBreak(sample, time, inquiry, span) : spanOf(split, "--split", { type: "date" })[0];
  if (start === undefined) return undefined;
  const later = time.filter((moment) => moment >= start);
  if (Math.min(later.length, time.length - later.length) < MIN_ROWS) {
    throw new InputError(
      `Too few rows: --split leaves ${counted(time.length - later.length, "row")} before ${dateOf(start)} and ${grouped(later.length)} after, and each period needs ${MIN_ROWS}. The table runs from ${extent(time).map(dateOf).join(" to ")}.`,
    );
  }
  const first = dateOf(extent(later)[0]);
  return new Groups(
    [`before ${first}`],
    [first],
    time.map((moment) => Number(moment >= start)),
  );
}
