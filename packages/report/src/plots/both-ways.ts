// A link's model fitted in each direction, and drawn from the same rows both ways.

import { counted, gather, indicatorColumns, MIN_ROWS } from "@causeflow/core";
import { clusterMechanisms } from "@causeflow/mixtures";
import { type FitOptions, fitDirection } from "@causeflow/orientation";
import type { Flow } from "../explanation/models.js";
import { axisOf, type Series } from "./axis.js";
import { distinctLabels } from "./labels.js";
import { mechanismOverlay, mixtureResiduals } from "./mixture.js";
import { type Canvas, completeRows, fitOverlay, type Overlay, residualPlot, scatterPlot } from "./scatter.js";

/** Keeps a fit quick at a node with a great many parents, or a parent with a great many levels. */
const MAX_PARENTS = 6;
const MAX_INPUT_LEVELS = 8;
/** A parent with gaps is allowed for only while this share of the pair's rows is left. */
const LEAST_SHARE_KEPT = 0.5;
/** Leaves room on an axis for "residual of", or for the units. */
const MAX_NAME = 24;

/** One end of a link, and its other parents, the most important first. */
export interface End {
  series: Series;
  parents?: Series[];
}

export interface OneWay {
  cause: Series;
  effect: Series;
  overlay: Overlay;
  residual: Float64Array;
  /** The effect's other parents that the residuals allow for. */
  parents: string[];
}

export interface BothWays {
  ways: [OneWay, OneWay];
  /** The rows in each of the four plots. */
  rows: number;
  /** Says which rows with both values are in none of them, if any are. */
  leftOut?: string;
}

interface Fitted {
  residual: Float64Array;
  overlay(cause: Series, rows: number[]): Overlay;
}

function pickRows(series: Series, rows: number[]): Series {
  return { ...series, values: gather(series.values, rows) };
}

function affordableParents(ends: End[]): Series[][] {
  const used = ends.map(({ series }) => series);
  const least = Math.max(MIN_ROWS, LEAST_SHARE_KEPT * completeRows(...used).length);
  const affords = (parent: Series): boolean => completeRows(...used, parent).length >= least && used.push(parent) > 0;
  return ends.map(({ parents = [] }) => parents.slice(0, MAX_PARENTS).filter(affords));
}

function asInputs({ values, levels }: Series): Float64Array[] {
  return levels ? indicatorColumns(values, MAX_INPUT_LEVELS).map((column) => new Float64Array(column)) : [values];
}

async function fitMixture(cause: Float64Array, effect: Float64Array, { preset, seed }: FitOptions): Promise<Fitted> {
  const mixture = await clusterMechanisms(cause, effect, { preset, seed });
  const labels = new Float64Array(mixture.labels);
  return {
    residual: mixtureResiduals(cause, effect, mixture),
    overlay: (_, rows) => mechanismOverlay(gather(labels, rows), mixture),
  };
}

/** A curve can be drawn against the cause alone, so with other parents the residuals come from a second fit. */
async function fitFlow(cause: Float64Array, effect: Float64Array, options: FitOptions): Promise<Fitted> {
  const { location, scale, residual } = await fitDirection(cause, effect, { ...options, parents: [] });
  const adjusted = options.parents?.length ? (await fitDirection(cause, effect, options)).residual : residual;
  return {
    residual: adjusted.map((value, row) => (Number.isFinite(residual[row]) ? value : Number.NaN)),
    overlay: (shown, rows) => fitOverlay(shown, { location: gather(location, rows), scale: gather(scale, rows) }),
  };
}

function leftOutNote(gaps: number, outliers: number): string | undefined {
  const parts = [
    gaps > 0 && `${counted(gaps, "row")} with a gap in another parent`,
    outliers > 0 && counted(outliers, "outlier"),
  ];
  return gaps + outliers > 0 ? `Left out both ways: ${parts.filter(Boolean).join(" and ")}.` : undefined;
}

/** Fits the model that `options.flow` names, with the first end as the cause and then with the second. */
export async function fitBothWays(ends: [End, End], options: FitOptions): Promise<BothWays> {
  const mixed = options.flow === "mixture";
  const parents = mixed ? [[], []] : affordableParents(ends);
  const whole = ends.map(({ series }) => series);
  const complete = completeRows(...whole, ...parents.flat());
  const pair = whole.map((series) => pickRows(series, complete));
  const fits: Fitted[] = [];
  for (const [from, to] of [
    [0, 1],
    [1, 0],
  ]) {
    const inputs = parents[to].flatMap((parent) => asInputs(pickRows(parent, complete)));
    fits.push(
      await (mixed ? fitMixture : fitFlow)(pair[from].values, pair[to].values, {
        ...options,
        parents: inputs,
        backend: "wasm",
      }),
    );
  }
  const residuals = fits.map(({ residual }) => ({ name: "", values: residual }));
  const axes = [...pair, ...residuals].map((series) => axisOf(series, "x"));
  const rows = [...complete.keys()].filter((row) => axes.every(({ positions }) => Number.isFinite(positions[row])));
  const names = distinctLabels(
    whole.map(({ name }) => name),
    MAX_NAME,
  );
  const shown = pair.map((series, at) => ({ ...pickRows(series, rows), name: names[at], axis: axes[at].scale.type }));
  const wayFrom = (from: number): OneWay => ({
    cause: shown[from],
    effect: shown[1 - from],
    overlay: fits[from].overlay(shown[from], rows),
    residual: gather(fits[from].residual, rows),
    parents: parents[1 - from].map(({ name }) => name),
  });
  return {
    ways: [wayFrom(0), wayFrom(1)],
    rows: rows.length,
    leftOut: leftOutNote(completeRows(...whole).length - complete.length, complete.length - rows.length),
  };
}

/** The fit, and under it the residuals. */
export function plotsOneWay({ cause, effect, overlay, residual }: OneWay, canvas: Canvas): Element[] {
  return [scatterPlot(cause, effect, canvas, overlay), residualPlot(cause, effect, residual, canvas)];
}

export function fitHelp(flow: Flow): string {
  return flow === "mixture"
    ? "Each line is one mechanism's fitted curve, and its rows have its colour."
    : "The line is the fitted location, and the band one fitted scale to either side.";
}
