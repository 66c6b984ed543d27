import { counted, InputError } from "@causeflow/core";
import type { PictureFormat } from "@causeflow/formats";
import type { MechanismClusters } from "@causeflow/mixtures";
import { COLORS, mechanismOverlay } from "../plots/mixture.js";
import type { Canvas } from "../plots/scatter.js";
import { scatterPlot } from "../plots/scatter.js";
import { createCanvas, renderFigure, sampleOf } from "./figure.js";
import type { NamedColumn } from "./render.js";

export function drawMechanisms(
  cause: NamedColumn,
  effect: NamedColumn,
  result: MechanismClusters,
  format: PictureFormat,
): string {
  if (cause.values.length !== result.labels.length) {
    throw new InputError(
      `The columns have ${counted(cause.values.length, "row")}, but the result has ${counted(result.labels.length, "label")}.`,
    );
  }
  const { x, y, pick, note } = sampleOf(cause, effect);
  const canvas = createCanvas(800, 500);
  const plotOn = (own: Canvas): Element => scatterPlot(x, y, own, mechanismOverlay(pick(result.labels), result));
  return renderFigure(
    {
      title: `${x.name} → ${y.name}: ${counted(result.clusters, "mechanism")}`,
      key: result.mechanisms.map(({ rows }, label) => ({
        text: `● ${label}: ${counted(rows, "row")}`,
        color: COLORS[label],
      })),
      plots: [[plotOn(canvas)]],
      narrow: () => plotOn(createCanvas(400, 340)),
      canvas,
      notes: ["Each row has the colour of its mechanism's label, and each line is a mechanism's fitted curve.", note()],
    },
    format,
  );
}
