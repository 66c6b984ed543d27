// Whether undated rows are a series: whether the noises of neighbouring rows are alike, and less so further off.

import type { Variable } from "@causeflow/core";
import { type Dataset, gather, present, remembered, spreadRows } from "@causeflow/core";
import { chiSquareTail, normalScores, sortOrder, standardize, subtractLevelMeans } from "@causeflow/numerics";
import { autocorrelation, isKey, Noises } from "@causeflow/prepare";
import { onObserved } from "@causeflow/regression";
import { groupingsIn } from "./history.js";

/** The first rows tell enough, and keep the question cheap. */
const MAX_ROWS = 4096;
/** Each suspect is held against all other columns, so of a wide table's only an even sample is examined. */
const MAX_SUSPECTS = 200;
const LEAST_ROWS = 50;
const FARTHER = 5;
/** How much the autocorrelation must fade between those lags. With less, tests hardly raise more false alarms. */
const LEAST_FADING = 0.15;
/** The same for the autocorrelation of sizes, which is weak but lasts for long. */
const LEAST_CLUSTERING = 0.1;
/** The chance that a table of shuffled or grouped rows has even one witness. */
const LEVEL = 0.01;
/** In fewer of the columns than this, weak memory is what groups of rows leave behind, and makes few false links. */
const LEAST_SHARE = 0.2;
/** Two columns with this much have over four times the variance in their correlation. */
const STRONG_MEMORY = 0.8;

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

const suspectsAmong = (columns: readonly Variable[]): Variable[] =>
  Array.from(spreadRows(columns.length, MAX_SUSPECTS), (at) => columns[at]).filter((column) => !isKey(column));

const scoresOf = (values: Float64Array): Float64Array => onObserved(values, normalScores);

/** How much of the likeness between neighbouring rows is gone a few rows on. Rows in groups lose none. */
function fadingOf(values: Float64Array): number {
  return autocorrelation(values, 1) - Math.max(0, autocorrelation(values, FARTHER));
}

/** The columns whose noises are alike in neighbouring rows, unless they are a few weak ones among many that only seem so. */
function remembering(columns: readonly Variable[], suspects: readonly Variable[], level: number): Variable[] {
  const noises = new Noises(columns);
  const witnesses = suspects
    .map((column) => ({ column, noise: scoresOf(noises.of(column)) }))
    .filter(({ noise }) => fadingOf(noise) > LEAST_FADING && nearerIsCloser(noise) < level);
  const strong = witnesses.filter(({ noise }) => autocorrelation(noise, 1) > STRONG_MEMORY);
  return (witnesses.length >= LEAST_SHARE * suspects.length ? witnesses : strong).map(({ column }) => column);
}

function findSeries({ variables, context = [], design, rows }: Dataset): string[] {
  if (!design?.fileOrder || rows < LEAST_ROWS) return [];
  const order = sortOrder(design.fileOrder).subarray(0, MAX_ROWS);
  const level = LEVEL / variables.length;
  const isAlike = (values: Float64Array, lag: number, least: number): boolean => {
    const correlation = autocorrelation(values, lag);
    return correlation > least && chiSquareTail(present(values).length * correlation ** 2, 1) < 2 * level;
  };
  const columns = [...variables, ...context].map((variable) => ({
    ...variable,
    values: gather(variable.values, order),
  }));
  const numeric = columns.slice(0, variables.length).filter(({ kind }) => kind === "continuous");
  // A subject's or a batch's rows often stand together, and are alike for a reason that is known.
  const groupings = groupingsIn(columns.slice(variables.length));
  for (const { values } of numeric) subtractLevelMeans(values, groupings);
  const resembling = numeric.filter((column) => isAlike(column.values, 1, LEAST_FADING));
  const alike = suspectsAmong(resembling);
  const clusters = (sizes: Float64Array): boolean => [1, 2].every((lag) => isAlike(sizes, lag, LEAST_CLUSTERING));
  // Groups with different means would make sizes cluster as well.
  const isGrouped = resembling.some(
    (column) =>
      isAlike(column.values, FARTHER, LEAST_FADING) && fadingOf(column.values) < LEAST_FADING && !isKey(column),
  );
  const isStormy = ({ values }: Variable): boolean =>
    !isAlike(values, 2, LEAST_CLUSTERING) &&
    isAlike(onObserved(values, standardize).map(Math.abs), 1, LEAST_CLUSTERING / 2);
  const stormy = isGrouped ? [] : suspectsAmong(numeric.filter(isStormy));
  if (alike.length + stormy.length < 2) return [];
  const keys = new Noises(stormy.length > 0 ? columns.filter(isKey) : []);
  const witnesses = new Set([
    ...remembering(columns, alike, level),
    ...stormy.filter((column) => clusters(keys.of(column, scoresOf(column.values).map(Math.abs)))),
  ]);
  return witnesses.size >= 2 ? [...witnesses].map(({ name }) => name) : [];
}

/** The columns that plainly depend on the rows before them in the file, if two do: one alone makes no false link. */
export const seriesInFileOrder = remembered(findSeries);
