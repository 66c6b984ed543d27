import { toDigits } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import { scaleLinear, scaleLog } from "d3-scale";
import { distinctLabels, shorten } from "./labels.js";

export { shorten };

/** A column to plot. NaN marks a missing value. */
export interface Series {
  name: string;
  values: Float64Array;
  /** For a categorical column, the name of each of its codes. */
  levels?: string[];
  /** What the values are, if not the column as it was given: "log returns". */
  units?: string;
  /** Set once wild values have been left out: the axis is then of this kind, and reaches every value. */
  axis?: Axis["scale"]["type"];
}

export interface Axis {
  scale: { type: "linear" | "log"; domain: [number, number]; label: string };
  ticks: number[];
  /** Fewer and fewer ticks, for where those do not fit. */
  sparser: number[][];
  text(tick: number): string;
  /** Where a row is drawn; NaN if it is missing or off the axis. */
  positions: Float64Array;
}

/** The share of values at each end that may fall off an axis, and then only by more than the span of the rest. */
const TAIL = 0.01;
/** A positive column whose upper tail is this many times as long as its lower one reads better on a log axis. */
const LOG_SKEW = 5;
/** Each category's dots are spread over this much of its slot. */
const JITTER = 0.5;
const MAX_TICK_LABEL = 18;
const MAX_LEVEL_TICKS = 12;
const LINEAR_TICKS = 4;
const MAX_LOG_TICKS = 8;
/** The leading digits of a log axis' ticks. */
const LOG_STEPS = [[1, 2, 5], [1, 3], [1]];

export function presentAscending(values: Float64Array): Float64Array {
  return values.filter(Number.isFinite).sort();
}

function categoricalAxis({ name, values }: Series, levels: string[], stride: number): Axis {
  const every = Math.ceil(levels.length / MAX_LEVEL_TICKS);
  const labels = distinctLabels(levels, MAX_TICK_LABEL);
  return {
    scale: { type: "linear", domain: [-0.5, levels.length - 0.5], label: shorten(name) },
    ticks: [...levels.keys()].filter((code) => code % every === 0),
    sparser: [],
    text: (code) => labels[code],
    positions: values.map((code, row) => code + JITTER * (((row * stride) % 1) - 0.5)),
  };
}

/** Short at any magnitude: 0.05, 1200, 2.5e+7. */
function tickText(value: number): string {
  const size = Math.abs(value);
  const rounded = toDigits(value, 8);
  return size >= 1e6 || (size > 0 && size < 1e-3) ? rounded.toExponential() : String(rounded);
}

/** The ticks, then every other one, and so on, with 0 among them if it was there. */
function thinnings(ticks: number[]): number[][] {
  const zero = Math.max(0, ticks.indexOf(0));
  return ticks.length > 1 ? [ticks, ...thinnings(ticks.filter((_, at) => (at - zero) % 2 === 0))] : [ticks];
}

function logTicks([low, high]: [number, number]): number[][] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, at) => first + at);
  const choices = LOG_STEPS.map((steps) =>
    powers
      .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
      .filter((tick) => tick >= low && tick <= high),
  );
  return [...choices.slice(0, -1), ...thinnings(choices[choices.length - 1])].filter(
    ({ length }) => length <= MAX_LOG_TICKS,
  );
}

/** The fullest choice of ticks whose labels stay apart on an axis of this many pixels. */
export function ticksOn({ scale, ticks, sparser }: Axis, pixels: number, roomFor: (tick: number) => number): number[] {
  const place = (scale.type === "log" ? scaleLog() : scaleLinear()).domain(scale.domain).range([0, pixels]);
  const fits = (choice: number[]): boolean =>
    choice.slice(1).every((tick, at) => place(tick) - place(choice[at]) >= (roomFor(tick) + roomFor(choice[at])) / 2);
  return [ticks, ...sparser].find(fits) ?? sparser.at(-1) ?? ticks;
}

function continuousAxis({ name, values, units, axis }: Series): Axis {
  const sorted = presentAscending(values);
  const [low, middle, high] = [TAIL, 0.5, 1 - TAIL].map((share) => quantile(sorted, share));
  const log = axis ? axis === "log" : sorted[0] > 0 && high - middle > LOG_SKEW * (middle - low) && high > 10 * low;
  const reach = high - low || Number.POSITIVE_INFINITY;
  const [floor, ceiling] = log ? [low * (low / high), high * (high / low)] : [low - reach, high + reach];
  const isShown = (value: number): boolean => axis !== undefined || (value >= floor && value <= ceiling);
  const shown = sorted.filter(isShown);
  const domain: [number, number] = [shown[0], shown[shown.length - 1]];
  const [ticks, ...sparser] = log ? logTicks(domain) : thinnings(scaleLinear().domain(domain).ticks(LINEAR_TICKS));
  const notes = [units, log && "log axis"].filter(Boolean).join(", ");
  return {
    scale: { type: log ? "log" : "linear", domain, label: shorten(name) + (notes && ` (${notes})`) },
    ticks,
    sparser,
    text: tickText,
    positions: values.map((value) => (isShown(value) ? value : Number.NaN)),
  };
}

/** Irrational steps that spread a category's dots evenly, and differently along the two axes. */
const JITTER_STRIDES = { x: 0.754877666, y: 0.569840291 };

/** An axis on which a wild outlier or a long tail does not squeeze the other points flat. */
export function axisOf(series: Series, along: "x" | "y"): Axis {
  return series.levels ? categoricalAxis(series, series.levels, JITTER_STRIDES[along]) : continuousAxis(series);
}
