// An edge's plots. The page carries the models' kernels and fits an edge when it is chosen, so a report's size and the
// time to make it do not grow with the fits.

import { counted, grouped, MIN_ROWS } from "@causeflow/core";
import { byImportance, standingOf, visible } from "@causeflow/formats";
import { decodeBase64 } from "@causeflow/numerics";
import { MODEL_NAMES } from "../explanation/models.js";
import { joined, paragraph } from "../explanation/words.js";
import type { PackedColumn, Payload, ReportEdge } from "../page/payload.js";
import type { Series } from "../plots/axis.js";
import { type End, fitBothWays, fitHelp, type OneWay, plotsOneWay } from "../plots/both-ways.js";
import { type Canvas, completeRows, percentileOverlay, RESIDUAL_HELP, scatterPlot } from "../plots/scatter.js";
import { type Child, element, fill, help } from "./dom.js";

/** Plots are drawn at the size they are seen, so that their text never shrinks. Narrower than this, they stack. */
const LEAST_WIDTH = 230;
const MOST_HEIGHT = 300;
const GAP = 8;

/** Draws the plots to fill this width. */
type Drawing = (width: number) => Child[];

function canvasOf(width: number): Canvas {
  return { document, width, height: Math.round(Math.min(MOST_HEIGHT, 0.85 * width)) };
}

function seriesOf(
  { columns }: Payload,
  wanted: string,
  edge: ReportEdge,
): (Series & Pick<PackedColumn, "allowsFor">)[] {
  const own = columns.some(({ lead }) => lead === edge.key) ? edge.key : undefined;
  return columns
    .filter(({ name, lead }) => name === wanted && lead === own)
    .map(({ values, offset, ...rest }) => ({
      ...rest,
      values: Float64Array.from(new Float32Array(decodeBase64(values).buffer), (value) => value + offset),
    }));
}

function endOf(payload: Payload, edge: ReportEdge, series: Series, partner: Series): End {
  const parents = payload.edges
    .filter(
      ({ ends, directed, provisional }) =>
        directed && !provisional && ends[1] === series.name && ends[0] !== partner.name,
    )
    .sort(byImportance)
    .flatMap(({ ends }) => seriesOf(payload, ends[0], edge));
  return { series, parents };
}

function rowsNote({ outOf }: Payload, drawn: number): string {
  return `Drawn from ${drawn < outOf ? `${grouped(drawn)} of the` : "all"} ${counted(outOf, "row")}.`;
}

function plainPlot(payload: Payload, source: Series, target: Series, reason: string): Drawing {
  const [x, y] = target.levels && !source.levels ? [target, source] : [source, target];
  const lines = !y.levels && "Lines mark the 10th, 50th and 90th percentiles.";
  const jitter = x.levels && "Dots are spread out within a category.";
  return (width) => [
    scatterPlot(x, y, canvasOf(width), y.levels ? {} : percentileOverlay(x, y)),
    help(paragraph(lines, jitter, reason, rowsNote(payload, completeRows(x, y).length))),
  ];
}

function figureOf(way: OneWay, verdict: string, canvas: Canvas): HTMLElement {
  return element(
    "figure",
    {},
    element("figcaption", {}, element("b", {}, `${way.cause.name} → ${way.effect.name}`), ` ${verdict}`),
    ...plotsOneWay(way, canvas),
    way.parents.length > 0 && help(visible(`Residuals also allow for ${joined(way.parents)}.`)),
  );
}

async function fittedPlots(payload: Payload, edge: ReportEdge, source: Series, target: Series): Promise<Drawing> {
  const flow = edge.test?.flow ?? "spline";
  const ends: [End, End] = [endOf(payload, edge, source, target), endOf(payload, edge, target, source)];
  const { ways, rows, leftOut } = await fitBothWays(ends, { ...payload.fitOptions, flow });
  const verdicts = edge.directed ? [standingOf(edge) === "decided" ? "as found" : "as drawn", "reversed"] : ["", ""];
  const model =
    edge.basis === "direction-test" && edge.test?.flow
      ? `The model is the ${MODEL_NAMES[flow]} that gave the direction, fitted again to these rows.`
      : `The model is a ${MODEL_NAMES[flow]}, fitted to these rows to illustrate the link.`;
  const isOnLoop =
    edge.feedback ||
    payload.edges.some(({ feedback, ends }) => feedback && ends.every((end) => edge.ends.includes(end)));
  const reading = isOnLoop ? "In a loop, the residuals may depend on the cause both ways." : RESIDUAL_HELP;
  // Time leaves a lead no other direction to compare with.
  const shown = edge.lag ? ways.slice(0, 1) : ways;
  return (width) => {
    const across = shown.length > 1 && width >= 2 * LEAST_WIDTH + GAP ? 2 : 1;
    const canvas = canvasOf(Math.floor((width - GAP * (across - 1)) / across));
    return [
      element("div", { className: "both-ways" }, ...shown.map((way, at) => figureOf(way, verdicts[at], canvas))),
      help(paragraph(model, fitHelp(flow), reading, rowsNote(payload, rows), leftOut)),
    ];
  };
}

async function drawingOf(payload: Payload, edge: ReportEdge): Promise<Drawing> {
  const words =
    (text: string): Drawing =>
    () => [help(text)];
  if (payload.columns.length === 0)
    return words("This report holds no data, so it has no plots. Give causeflow export --data FILE to add them.");
  const [source, target] = edge.ends.flatMap((name) => seriesOf(payload, name, edge));
  if (!target) return words("One end is not plotted: it is an identifier, or was set aside.");
  const rows = completeRows(source, target).length;
  if (rows < MIN_ROWS) return words(`Too few of the sampled rows have both values to plot: ${rows}.`);
  if (source.levels || target.levels)
    return plainPlot(
      payload,
      source,
      target,
      "A categorical variable has no location and scale to fit, so there are no residuals to compare.",
    );
  return fittedPlots(payload, edge, source, target).catch((error: Error) =>
    plainPlot(payload, source, target, `No model could be fitted here: ${error.message}`),
  );
}

function allowanceOf(payload: Payload, edge: ReportEdge): string | undefined {
  const { allowsFor } = edge.ends.flatMap((name) => seriesOf(payload, name, edge)).find((own) => own.allowsFor) ?? {};
  return (
    allowsFor &&
    visible(`Adjusted: what is left after allowing for ${allowsFor}${edge.lag ? "" : ", on the search's own scale"}.`)
  );
}

/** An element that fills with the edge's plots, and redraws them when its width changes. */
export function evidenceFor(payload: Payload, edge: ReportEdge): HTMLElement {
  const plots = element("div", { id: "plots", ariaBusy: "true" }, "Fitting…");
  // The words are painted first; an edge that is no longer on show by then is not fitted.
  setTimeout(async () => {
    if (!plots.isConnected) return;
    const draw = await drawingOf(payload, edge);
    const allowance = allowanceOf(payload, edge);
    let width = 0;
    const redraw = (): void => {
      if (!plots.isConnected) observer.disconnect();
      if (!plots.isConnected || plots.clientWidth === width) return;
      width = plots.clientWidth;
      fill(plots, [allowance && help(allowance), ...draw(width)]);
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
    observer.observe(plots);
    redraw();
    plots.ariaBusy = "false";
  }, 20);
  return plots;
}
