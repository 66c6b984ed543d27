// Whether undated rows are a series. Rows that are sorted, or that come in groups, resemble their neighbours too, but
// no more than they do the rows a little further off. In a series the likeness fades.
import { type Dataset, gather, subtractLevelMeans } from "@causeflow/core";
import { chiSquareTail, normalScores, ranks, sortOrder } from "@causeflow/numerics";
import { codesOf, observedOf, onObserved } from "@causeflow/regression";

/** The first rows tell enough, and keep the question cheap. */
const MAX_ROWS = 4096;
const LEAST_ROWS = 50;
const FARTHER = 5;
/** How much the autocorrelation must fade between those lags. With less, tests hardly raise more false alarms. */
const LEAST_FADING = 0.15;
/** The same for the autocorrelation of sizes, which is weak but lasts for long. */
const LEAST_CLUSTERING = 0.1;
/** The chance that a table of shuffled or grouped rows has even one witness. */
const LEVEL = 0.01;
/** A column that takes the same step this often, or nearly always goes the same way, lays the table out. */
const LAYOUT_SHARE = 0.45;
const ONE_WAY_SHARE = 0.85;
const LAYOUT_BINS = 32;

function autocorrelation(values: Float64Array, lag: number): number {
  let [sum, count, products, squares, pairs] = [0, 0, 0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += values[row];
    count++;
  }
  for (let row = lag; row < values.length; row++) {
    const [now, then] = [values[row] - sum / count, values[row - lag] - sum / count];
    if (Number.isNaN(now + then)) continue;
    products += now * then;
    squares += (now * now + then * then) / 2;
    pairs++;
  }
  return pairs < LEAST_ROWS - FARTHER ? 0 : products / squares || 0;
}

function isLayout(values: Float64Array): boolean {
  const steps = observedOf(values.subarray(1).map((value, row) => value - values[row])).sort();
  const run = Math.floor(LAYOUT_SHARE * steps.length);
  const [rises, falls] = [steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length];
  return steps.some((step, at) => step === steps[at + run]) || Math.max(rises, falls) > ONE_WAY_SHARE * (rises + falls);
}

function binsOf(values: Float64Array): Float64Array {
  const codes = codesOf(values);
  if (codes.every((code) => code < LAYOUT_BINS)) return codes;
  return ranks(codes).map((rank) => Math.floor((LAYOUT_BINS * rank) / values.length));
}

/** The p-value of a sign test: among exchangeable rows, the nearer neighbour is the more alike only half of the time. */
function nearerIsCloser(values: Float64Array): number {
  let [lead, count] = [0, 0];
  for (let row = FARTHER; row < values.length; row++) {
    const sign = Math.sign(Math.abs(values[row] - values[row - FARTHER]) - Math.abs(values[row] - values[row - 1]));
    if (!sign) continue;
    lead += sign;
    count++;
  }
  return lead > 0 ? chiSquareTail(lead ** 2 / count, 1) / 2 : 1;
}

/** The columns that plainly depend on the rows before them in the file, if two do: one alone makes no false link. */
export function seriesInFileOrder({ variables, context = [], design, rows }: Dataset): string[] {
  if (!design?.fileOrder || rows < LEAST_ROWS) return [];
  const order = sortOrder(design.fileOrder).subarray(0, MAX_ROWS);
  const level = LEVEL / variables.length;
  const isBeyondChance = (correlation: number, least: number): boolean =>
    correlation > least && chiSquareTail(order.length * correlation ** 2, 1) < 2 * level;
  const suspects = variables.filter(({ kind, values }) => {
    if (kind === "categorical") return false;
    const column = gather(values, order);
    if (isBeyondChance(autocorrelation(column, 1), LEAST_FADING / 2)) return true;
    for (let row = 0; row < column.length; row++) column[row] = Math.abs(column[row]);
    return isBeyondChance(autocorrelation(column, 1), LEAST_CLUSTERING / 2);
  });
  if (suspects.length < 2) return [];

  const columns = new Map([...variables, ...context].map((variable) => [variable, gather(variable.values, order)]));
  const layout = new Map([...columns].filter(([{ kind }, values]) => kind === "categorical" || isLayout(values)));
  const groupings = [...layout.values(), ...(design.condition ? [gather(design.condition.codes, order)] : [])]
    .filter((values) => autocorrelation(values, 1) ** 2 * order.length > 9)
    .map(binsOf);
  const measured = suspects
    .filter((variable) => !layout.has(variable))
    .map(({ name, values }) => {
      const scores = onObserved(gather(values, order), normalScores);
      const [plain, sizes] = [autocorrelation(scores, 1), scores.map(Math.abs)];
      for (const column of [scores, sizes]) subtractLevelMeans(column, groupings);
      const fading = Math.min(plain, autocorrelation(scores, 1) - Math.max(0, autocorrelation(scores, FARTHER)));
      const clustering = Math.min(autocorrelation(sizes, 1), autocorrelation(sizes, 2));
      return {
        name,
        fades: fading > LEAST_FADING && nearerIsCloser(scores) < level,
        // Groups with different means would make sizes cluster as well.
        clusters: isBeyondChance(clustering, LEAST_CLUSTERING) && autocorrelation(scores, FARTHER) < clustering / 2,
        drifts: isBeyondChance(autocorrelation(scores, FARTHER), LEAST_FADING),
      };
    });
  const isGrouped = measured.some(({ drifts, fades }) => drifts && !fades);
  const witnesses = measured.filter(({ fades, clusters }) => fades || (clusters && !isGrouped));
  return witnesses.length >= 2 ? witnesses.map(({ name }) => name) : [];
}
