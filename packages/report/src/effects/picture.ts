import { InputError } from "@causeflow/core";
import type { DoseResponse, Effect } from "@causeflow/effects";
import type { PictureFormat } from "@causeflow/formats";
import * as Plot from "@observablehq/plot";
import { createCanvas, renderFigure } from "../pictures/figure.js";
import { axisOf, type Series, shorten } from "../plots/axis.js";
import { type Canvas, INK } from "../plots/scatter.js";

const COLOR = "#d1541a";
/** Two names must fit in the title. */
const MAX_NAME = 20;
/** A curve has more points than this. Fewer numbers are levels, as texts are. */
const MAX_LEVELS = 10;

type Band = Pick<Effect, "estimate" | "low" | "high">[];

/** Levels get a bar each. `zero` draws the line of no effect. */
function bandPlot(x: Series, labels: { x: string; y: string }, band: Band, canvas: Canvas, zero: boolean): Element {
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
      x.levels || zero ? Plot.dot(band, { ...at, y: "estimate", fill: COLOR }) : null,
    ],
  });
  plot.setAttribute("color", INK);
  plot.setAttribute("font-size", "11");
  return plot;
}

function doseSeries({ cause, points }: DoseResponse): Series {
  const values = points.map(({ value }) => value);
  if (values.length > MAX_LEVELS && values.every((value) => typeof value === "number"))
    return { name: cause, values: Float64Array.from(values) };
  return { name: cause, values: Float64Array.from(values.keys()), levels: values.map(String) };
}

export function drawEffect(answer: DoseResponse | Effect, format: PictureFormat): string {
  const [cause, outcome] = [answer.cause, answer.outcome].map((name) => shorten(name, MAX_NAME));
  const canvas = createCanvas(600, 360);
  const figure = (title: string, plot: Element): string => {
    const band = answer.identified
      ? "The band is a 95% interval at each point."
      : "Not identified: the band spans the graphs that are possible.";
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
    typeof value === "number" ? Number(value.toPrecision(3)) : shorten(value, MAX_NAME),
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
