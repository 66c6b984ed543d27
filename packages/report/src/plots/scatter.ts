// The plots of the report and of the pair and mechanism pictures. They run in a browser and under linkedom alike.

import { counted } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import * as Plot from "@observablehq/plot";
import { type Axis, axisOf, type Series, ticksOn } from "./axis.js";

export const INK = "#26323f";
const DOT_COLOR = "#3f5f86";
const FIT_COLOR = "#d1541a";

export interface Canvas {
  document: Document;
  width: number;
  height: number;
}

/** Each row's fitted value, and the spread of the noise around it. */
export interface Fit {
  location: ArrayLike<number>;
  scale: ArrayLike<number>;
}

export interface Overlay {
  /** Marks drawn over the dots, given the rows on show from left to right, and the ends of the y axis. */
  marks?(rows: number[], domain: [number, number]): Plot.Markish;
  color?(row: number): string;
}

export function completeRows(...columns: Series[]): number[] {
  return [...columns[0].values.keys()].filter((row) => columns.every(({ values }) => Number.isFinite(values[row])));
}

const FONT_SIZE = 12;
/** A generous mean width of a character at that size, in pixels. */
const CHARACTER_WIDTH = 7;
/** Labels that are too wide for their slots lean by this many degrees. */
const LEAN = 30;

/** The pixels that the longest of an axis' tick labels takes. */
function labelWidth({ ticks, text }: Axis): number {
  return CHARACTER_WIDTH * Math.max(1, ...ticks.map((tick) => text(tick).length));
}

export function scatterPlot(x: Series, y: Series, canvas: Canvas, overlay: Overlay = {}): Element {
  const [across, up] = [axisOf(x, "x"), axisOf(y, "y")];
  const complete = completeRows(x, y);
  const shown = complete.filter((row) => Number.isFinite(across.positions[row] + up.positions[row]));
  const hidden = complete.length - shown.length;
  const gutter = Math.max(44, labelWidth(up) + 14);
  const slot = (canvas.width - gutter) / across.ticks.length;
  const crowded = labelWidth(across) > slot - 2 * CHARACTER_WIDTH;
  const leaning = crowded && x.levels ? labelWidth(across) : 0;
  const marginBottom = 42 + leaning * Math.sin((LEAN * Math.PI) / 180);
  const plot = Plot.plot({
    ...canvas,
    marginLeft: Math.max(gutter, leaning - slot / 2),
    marginBottom,
    marginTop: 24,
    marginRight: 14,
    // Clamping keeps a band that leaves the frame inside it, even below zero on a log axis.
    x: { ...across.scale, inset: 5, clamp: true },
    y: { ...up.scale, inset: 5, clamp: true },
    color: { type: "identity" },
    marks: [
      Plot.axisX({
        ticks: ticksOn(across, canvas.width - gutter - 24, (tick) => CHARACTER_WIDTH * (across.text(tick).length + 2)),
        labelOffset: marginBottom - 7,
        text: across.text,
        tickRotate: leaning && -LEAN,
        labelArrow: "none",
        labelAnchor: "center",
      }),
      Plot.axisY({
        ticks: ticksOn(up, canvas.height - marginBottom - 34, () => 2 * FONT_SIZE),
        text: up.text,
        labelArrow: "none",
      }),
      Plot.frame({ stroke: "#d5dae1" }),
      Plot.dot(shown, {
        x: (row) => across.positions[row],
        y: (row) => up.positions[row],
        r: shown.length > 300 ? 1.7 : 2.4,
        fill: overlay.color ?? DOT_COLOR,
        fillOpacity: shown.length > 300 ? 0.42 : 0.6,
      }),
      overlay.marks?.(
        shown.toSorted((first, second) => x.values[first] - x.values[second]),
        up.scale.domain,
      ),
      Plot.text(hidden > 0 ? [`${counted(hidden, "outlier")} not shown`] : [], {
        frameAnchor: "top-right",
        dy: -15,
        opacity: 0.7,
      }),
    ],
  });
  plot.setAttribute("color", INK);
  plot.setAttribute("font-size", `${FONT_SIZE}`);
  return plot;
}

/** A line that breaks off where it leaves the y axis, so that it does not seem to level out there. */
export function curveMark(points: [number, number][], [low, high]: [number, number], stroke: string): Plot.Markish {
  return Plot.line(
    points.map(([x, y]) => [x, y >= low && y <= high ? y : Number.NaN]),
    { stroke, strokeWidth: 2 },
  );
}

/** The fitted location, in a band of one scale to either side. */
export function fitOverlay(x: Series, { location, scale }: Fit): Overlay {
  const across = (row: number): number => x.values[row];
  return {
    marks: (rows, domain) => {
      const edge = (side: number) => (row: number) => Math.max(domain[0], location[row] + side * scale[row]);
      return [
        Plot.areaY(rows, { x: across, y1: edge(-1), y2: edge(1), fill: FIT_COLOR, fillOpacity: 0.15 }),
        curveMark(
          rows.map((row) => [across(row), location[row]]),
          domain,
          FIT_COLOR,
        ),
      ];
    },
  };
}

/** Enough slices to show a trend, and enough rows in each to keep its quantiles steady. */
const SLICES = { most: 6, leastRows: 50 };
const GUIDE_SHARES = [0.1, 0.5, 0.9];

function slicesOf(x: Series, rows: number[]): number[][] {
  if (x.levels)
    return x.levels.map((_, code) => rows.filter((row) => x.values[row] === code)).filter((slice) => slice.length > 0);
  const count = Math.min(SLICES.most, Math.floor(rows.length / SLICES.leastRows));
  return Array.from({ length: count }, (_, slice) =>
    rows.slice((slice * rows.length) / count, ((slice + 1) * rows.length) / count),
  );
}

/** The 10th, 50th and 90th percentiles of y along x. They run level where y is independent of x. */
export function percentileOverlay(x: Series, y: Series): Overlay {
  const percentile =
    ({ values }: Series, share: number) =>
    (slice: number[]) =>
      quantile(Float64Array.from(slice, (row) => values[row]).sort(), share);
  const middle = percentile(x, 0.5);
  return {
    marks: (rows) =>
      GUIDE_SHARES.map((share) => {
        const style = { y: percentile(y, share), stroke: FIT_COLOR, strokeWidth: share === 0.5 ? 2 : 1 };
        return x.levels
          ? Plot.ruleY(slicesOf(x, rows), {
              ...style,
              x1: (slice) => middle(slice) - 0.33,
              x2: (slice) => middle(slice) + 0.33,
            })
          : Plot.line(slicesOf(x, rows), { ...style, x: middle });
      }),
  };
}

export function residualPlot(cause: Series, effect: Series, residual: Float64Array, canvas: Canvas): Element {
  const noise: Series = { name: `residual of ${effect.name}`, values: residual, axis: "linear" };
  return scatterPlot(cause, noise, canvas, percentileOverlay(cause, noise));
}

export const RESIDUAL_HELP =
  "Residuals should not depend on the true cause: their 10th, 50th and 90th percentiles then run level.";
