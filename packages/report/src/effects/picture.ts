import { counted, InputError, toDigits } from "@causeflow/core";
import type { DoseResponse, Effect, Responses } from "@causeflow/effects";
import type { PictureFormat } from "@causeflow/formats";
import * as Plot from "@observablehq/plot";
import { createCanvas, renderFigure } from "../pictures/figure.js";
import { axisOf, type Series, shorten } from "../plots/axis.js";
import { distinctLabels } from "../plots/labels.js";
import { type Canvas, INK } from "../plots/scatter.js";

const BAND = "The band is a 95% interval at each point.";
const COLOR = "#d1541a";
/** Two names must fit in the title. */
const MAX_NAME = 20;
/** A curve has more points than this. Fewer numbers are levels, as texts are. */
const MAX_LEVELS = 10;

/** The width and height of one plot in a grid. */
const CELL = [280, 190] as const;

type Band = Pick<Effect, "estimate" | "low" | "high">[];

/** Levels get a bar each. `zero` draws the line of no effect. */
function bandPlot(x: Series, labels: { x: string; y: string }, whole: Band, canvas: Canvas, zero: boolean): Element {
  // An interval without bounds has no band to draw, and the notes say so.
  const band = whole.map((own) =>
    Number.isFinite(own.low + own.high) ? own : { ...own, low: own.estimate, high: own.estimate },
  );
  const across = axisOf(x, "x");
  const up = axisOf({ name: "", values: Float64Array.from(band.flatMap(({ low, high }) => [low, high])) }, "y");
  const at = { x: x.values };
  const range = { ...at, y1: "low", y2: "high" };
  const plot = Plot.plot({
    ...canvas,
    marginLeft: 56,
    marginBottom: 40,
    marginTop: 24,
    marginRight: 14,
    x: { ...across.scale, label: labels.x, inset: 5 },
    y: { label: labels.y, inset: 8 },
    marks: [
      Plot.gridY({ ticks: 5 }),
      Plot.axisX({ ticks: across.ticks, text: across.text, labelArrow: "none", labelAnchor: "center" }),
      Plot.axisY({ ticks: 5, text: up.text, labelArrow: "none" }),
      Plot.frame({ stroke: "#d5dae1" }),
      zero ? Plot.ruleY([0]) : null,
      x.levels
        ? Plot.ruleX(band, { ...range, stroke: COLOR, strokeOpacity: 0.3, strokeWidth: 12 })
        : [
            Plot.areaY(band, { ...range, fill: COLOR, fillOpacity: 0.18 }),
            Plot.line(band, { ...at, y: "estimate", stroke: COLOR, strokeWidth: 2 }),
          ],
      x.levels || (zero && canvas.width > CELL[0]) ? Plot.dot(band, { ...at, y: "estimate", fill: COLOR }) : null,
    ],
  });
  plot.setAttribute("color", INK);
  plot.setAttribute("font-size", "11");
  return plot;
}

function doseSeries({ cause, points }: DoseResponse): Series {
  const values = points.map(({ value }) => value);
  if (values.length > MAX_LEVELS && values.every((value) => typeof value === "number"))
    return { name: cause, values: new Float64Array(values) };
  return { name: cause, values: Float64Array.from(values.keys()), levels: values.map(String) };
}

/** A row for each series that responds, and a column for each that is shocked. */
function drawGrid({ series, periods, responses, notices }: Responses, format: PictureFormat): string {
  const canvas = createCanvas(...CELL);
  const labels = new Map(distinctLabels(series).map((label, at) => [series[at], shorten(label, MAX_NAME - 6)]));
  const plots = series.map((name) =>
    responses
      .filter(({ outcome }) => outcome === name)
      .map(({ cause, size, share, response }) => {
        const x = `periods after ${labels.get(cause)} +${toDigits(size, 2)}`;
        const y = `${labels.get(name)}: ${Math.round(100 * share.estimate)}% of its variance`;
        return bandPlot(
          { name: x, values: Float64Array.from(response, ({ period }) => period) },
          { x, y },
          response,
          canvas,
          true,
        );
      }),
  );
  const notes = [
    `A shock is a series' usual surprise in one period. The percentages share out the variance of each row's forecast, ${counted(periods, "period")} on.`,
    ...notices.map(({ message }) => message),
  ];
  return renderFigure({ title: "Responses to shocks", key: [{ text: BAND }], plots, canvas, notes }, format);
}

export function drawEffect(answer: DoseResponse | Effect | Responses, format: PictureFormat): string {
  if ("responses" in answer) return drawGrid(answer, format);
  const [cause, outcome] = [answer.cause, answer.outcome].map((name) => shorten(name, MAX_NAME));
  const canvas = createCanvas(600, 360);
  const figure = (title: string, plot: Element): string => {
    const band = answer.identified ? BAND : "Not identified: the band spans the graphs that are possible.";
    const notes = answer.notices.map(({ message }) => message);
    return renderFigure({ title, key: [{ text: band }], plots: [[plot]], canvas, notes }, format);
  };
  if ("points" in answer) {
    return figure(
      `${outcome}, if ${cause} were set`,
      bandPlot(doseSeries(answer), { x: cause, y: `mean of ${outcome}` }, answer.points, canvas, false),
    );
  }
  if (!answer.response) throw new InputError("This effect is one number. Draw the model's doseResponse for its curve.");
  const [from, to] = [answer.from, answer.to].map((value) =>
    typeof value === "number" ? toDigits(value, 3) : shorten(value, MAX_NAME),
  );
  const periods = {
    name: `periods after ${cause} is ${to} in place of ${from}`,
    values: Float64Array.from(answer.response, ({ period }) => period),
  };
  return figure(
    `${outcome}, after a shock to ${cause}`,
    bandPlot(periods, { x: periods.name, y: `change of ${outcome}` }, answer.response, canvas, true),
  );
}
