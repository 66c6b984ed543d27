// A titled grid of plots, as an SVG file or a page that holds it.

import { counted, grouped, InputError } from "@causeflow/core";
import { escapeMarkup, PICTURE_FORMATS, type PictureFormat, visible } from "@causeflow/formats";
import { createRandom } from "@causeflow/numerics";
import { parseHTML } from "linkedom";
import { unitsOf } from "../explanation/findings.js";
import type { Series } from "../plots/axis.js";
import { distinctLabels } from "../plots/labels.js";
import { type Canvas, completeRows, INK } from "../plots/scatter.js";
import type { NamedColumn } from "./render.js";

/** More dots than this only darken a plot and swell its file. */
const MAX_DOTS = 2000;
const MARGIN = 16;
const LINE_HEIGHT = 18;
/** A generous mean width of a character of the notes, in pixels. */
const CHARACTER_WIDTH = 6.2;

export interface Figure {
  title: string;
  /** A line under the title, in the given colours. */
  key: { text: string; color?: string }[];
  /** Rows of plots of one size. */
  plots: Element[][];
  canvas: Canvas;
  /** For a page: one plot to show in place of them all, in a window that would shrink their text. */
  narrow?: () => Element;
  notes: string[];
}

export function createCanvas(width: number, height: number): Canvas {
  return { document: parseHTML("<!doctype html><html><body></body></html>").document, width, height };
}

export function toSeries({ name, values, transform }: NamedColumn): Series {
  return { name, units: unitsOf(transform), values: Float64Array.from(values, (value) => value ?? Number.NaN) };
}

interface Drawn {
  x: Series;
  y: Series;
  /** The same rows of another column. */
  pick(values: ArrayLike<number>): Float64Array;
  /** Says that the picture holds data, and how many rows: those sampled, unless fewer were drawn. */
  note(drawn?: number): string;
}

/** The rows to draw of two columns, in an order that owes nothing to the table's. */
export function sampleOf(first: NamedColumn, second: NamedColumn): Drawn {
  const [x, y] = [first, second].map(toSeries);
  const complete = completeRows(x, y).sort((a, b) => x.values[a] - x.values[b] || y.values[a] - y.values[b]);
  const rows = createRandom(0).shuffled(complete).slice(0, MAX_DOTS);
  const pick = (values: ArrayLike<number>): Float64Array => Float64Array.from(rows, (row) => values[row]);
  const names = distinctLabels([x.name, y.name]);
  return {
    x: { ...x, name: names[0], values: pick(x.values) },
    y: { ...y, name: names[1], values: pick(y.values) },
    pick,
    note: (drawn = rows.length) =>
      `This picture holds data points: ${drawn < complete.length ? `${grouped(drawn)} of` : "all"} ${counted(complete.length, "row")}, with no row identifiers.`,
  };
}

function wrap(text: string, width: number): string[] {
  const most = Math.floor(width / CHARACTER_WIDTH);
  return text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
}

function textAt(y: number, size: number, content: string): string {
  return `<text x="${MARGIN}" y="${y}" font-size="${size}">${content}</text>`;
}

function toSvg({ title, key, plots, canvas, notes }: Figure): string {
  const plotsTop = MARGIN + 3 * LINE_HEIGHT;
  const notesTop = plotsTop + plots.length * canvas.height + 1.5 * LINE_HEIGHT;
  const inner = plots[0].length * canvas.width;
  const lines = notes.flatMap((note) => wrap(visible(note), inner));
  const [width, height] = [inner + 2 * MARGIN, notesTop + lines.length * LINE_HEIGHT];
  const entries = key.map(
    ({ text, color = INK }, index) => `<tspan dx="${index && 16}" fill="${color}">${escapeMarkup(text)}</tspan>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" fill="${INK}">`,
    '<rect width="100%" height="100%" fill="white"/>',
    textAt(MARGIN + 14, 17, `<tspan font-weight="bold">${escapeMarkup(title)}</tspan>`),
    textAt(MARGIN + 2 * LINE_HEIGHT, 13, entries.join("")),
    ...plots.flatMap((row, down) =>
      row.map(
        (plot, across) =>
          `<g transform="translate(${MARGIN + across * canvas.width},${plotsTop + down * canvas.height})">${plot}</g>`,
      ),
    ),
    ...lines.map((line, index) => textAt(notesTop + index * LINE_HEIGHT, 12, escapeMarkup(line))),
    "</svg>\n",
  ].join("\n");
}

/** The words are the page's own, and each column of plots moves under the last where the window is narrow. */
function toPage({ title, key, plots, canvas, narrow, notes }: Figure): string {
  const entries = key.map(({ text, color = INK }) => `<span style="color:${color}">${escapeMarkup(text)}</span>`);
  const columns = plots[0].map((_, across) => `<div>${plots.map((row) => row[across] ?? "").join("")}</div>`);
  const swap = `.narrow { display: none } @media (max-width: ${0.8 * canvas.width}px) { .narrow { display: block } .plots { display: none } }`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title)}</title>
<style>
body { max-width: ${plots[0].length * canvas.width}px; margin: auto; padding: 12px; color: ${INK}; font: 14px / 1.4 Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 18px }
.key, .plots { display: flex; flex-wrap: wrap }
.key { gap: 0 16px }
svg { display: block; max-width: 100%; height: auto }
${narrow ? swap : ""}
</style>
<body>
<h1>${escapeMarkup(title)}</h1>
<p class="key">${entries.join("")}</p>
<div class="plots">${columns.join("")}</div>${narrow ? `<div class="narrow">${narrow()}</div>` : ""}
${notes.flatMap((note) => (note ? `<p>${escapeMarkup(visible(note))}</p>` : [])).join("\n")}
</body>
</html>
`;
}

export function renderFigure(figure: Figure, format: PictureFormat): string {
  if (!PICTURE_FORMATS.includes(format)) {
    throw new InputError(`A picture cannot be ${JSON.stringify(format)}. Choose from ${PICTURE_FORMATS.join(", ")}.`);
  }
  return format === "svg" ? toSvg(figure) : toPage(figure);
}
