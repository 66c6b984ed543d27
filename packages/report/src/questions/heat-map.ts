import { counted, toDigits } from "@causeflow/core";
import type { Contrast, Shift } from "@causeflow/questions";
import { SHOWN_Q_VALUE } from "@causeflow/questions";
import * as Plot from "@observablehq/plot";
import { createCanvas } from "../pictures/figure.js";
import { distinctLabels } from "../plots/labels.js";
import type { Drawing } from "./marked.js";
import { MARKS } from "./marked.js";

/** The most that can be read. The clearest shifts choose them. */
const MOST = { conditions: 40, variables: 60 };
const CELL = 18;
const LABEL = { characters: 24, pixels: 7.5 };
/** In standard deviations: the colours of slight shifts stay pale, and a few huge ones do not bleach the rest. */
const FULL_COLOR = { least: 0.5, most: 2 };

export interface HeatMap extends Drawing {
  note: string;
}

function firstDistinct(
  shifts: readonly Shift[],
  key: "condition" | "variable",
  most: number,
): { shown: string[]; all: number } {
  const names = new Set<string>();
  for (const shift of shifts) names.add(shift[key]);
  return { shown: [...names].slice(0, most), all: names.size };
}

/** A row for each variable, and a column for each condition. */
export function drawHeatMap({ shifts, variables }: Contrast): HeatMap {
  const [across, down] = [
    firstDistinct(shifts, "condition", MOST.conditions),
    firstDistinct(shifts, "variable", MOST.variables),
  ];
  const [columns, rows] = [across.shown.sort(), down.shown].map((names) => {
    const labels = distinctLabels(names, LABEL.characters);
    return {
      labels,
      of: new Map(names.map((name, at) => [name, labels[at]])),
      room: 16 + LABEL.pixels * Math.max(0, ...labels.map(({ length }) => length)),
    };
  });
  const deviations = new Map(variables.map(({ name, deviation }) => [name, deviation]));
  const cells = shifts
    .filter(({ condition, variable }) => columns.of.has(condition) && rows.of.has(variable))
    .map((shift) => ({
      ...shift,
      x: columns.of.get(shift.condition),
      y: rows.of.get(shift.variable),
      size: shift.change / (deviations.get(shift.variable) ?? 1) || 0,
    }));
  const full = Math.min(FULL_COLOR.most, Math.max(FULL_COLOR.least, ...cells.map(({ size }) => Math.abs(size))));
  const [width, height] = [
    rows.room + CELL * (columns.labels.length + 1),
    columns.room + CELL * (rows.labels.length + 1),
  ];
  const plot = Plot.plot({
    ...createCanvas(width, height),
    margin: CELL,
    marginLeft: rows.room,
    marginTop: columns.room,
    padding: 0.05,
    x: { type: "band", domain: columns.labels, axis: "top", tickRotate: -90, label: null, tickSize: 0 },
    y: { type: "band", domain: rows.labels, label: null, tickSize: 0 },
    color: { type: "linear", domain: [-full, 0, full], range: [MARKS.blue, "#f4f4f4", MARKS.red], clamp: true },
    marks: [
      Plot.cell(cells, {
        x: "x",
        y: "y",
        fill: "size",
        title: ({ change, low, high, qValue }) => `${change} (${low} to ${high}), q ${qValue}`,
      }),
      Plot.dot(
        cells.filter(({ qValue }) => qValue <= SHOWN_Q_VALUE),
        { x: "x", y: "y", r: 2.2, fill: "black", stroke: "white", strokeWidth: 0.8 },
      ),
    ],
  });
  plot.setAttribute("font-size", "11");
  const isPart = across.all > columns.labels.length || down.all > rows.labels.length;
  const part = `Shown: the clearest ${columns.labels.length} of ${counted(across.all, "condition")}, and ${rows.labels.length} of ${counted(down.all, "variable")}. `;
  const scale = `Full colour is a shift of ${toDigits(full, 2)} standard deviations or more. A dot marks a q-value of ${SHOWN_Q_VALUE} or less.`;
  return { plot, width, height, note: (isPart ? part : "") + scale };
}
