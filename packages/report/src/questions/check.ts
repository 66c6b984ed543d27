import type { PictureFormat } from "@causeflow/formats";
import type { GraphInput } from "@causeflow/graph";
import { diagramOf, laggedName, placeNamed } from "@causeflow/graph";
import type { GraphCheck } from "@causeflow/questions";
import { createCanvas, renderFigure } from "../pictures/figure.js";
import type { MarkedLink } from "./marked.js";
import { drawMarked, MARKS } from "./marked.js";

/** Room for the title and the key. */
const LEAST_WIDTH = 620;

export async function drawCheck(graph: GraphInput, result: GraphCheck, format: PictureFormat): Promise<string> {
  const { fits, missing, unsupported, reversed, notices } = result;
  const hidden = notices.find(({ code }) => code === "hidden-nodes")?.columns ?? [];
  const { columns, links, confounded } = diagramOf(graph, (name) => placeNamed(name, () => true));
  const has = (list: { source: string; target: string }[], a: string, b: string): boolean =>
    list.some(({ source, target }) => source === a && target === b);
  const [needlessPairs, needlessEdges] = [true, undefined].map((kind) =>
    unsupported.filter((link) => link.confounded === kind),
  );
  const marked: MarkedLink[] = [
    ...links.map(({ source, target, lag, open }) => {
      const ends = [laggedName(source, lag), target] as const;
      const color = has(reversed, ...ends) ? MARKS.blue : has(needlessEdges, ...ends) ? MARKS.amber : undefined;
      return { source, target, lag, directed: !open, color };
    }),
    ...confounded.map(([{ column: source }, { column: target }]) => {
      return {
        source,
        target,
        directed: true,
        confounded: true,
        color: has(needlessPairs, source, target) ? MARKS.amber : undefined,
      };
    }),
    ...missing.map(({ pair: [first, target] }) => {
      const { column: source, lag } = placeNamed(first, (name) => columns.includes(name));
      return { source, target, lag, directed: lag > 0, color: MARKS.red };
    }),
  ];
  const { plot, width, height } = await drawMarked(columns, marked, new Map(hidden.map((name) => [name, MARKS.grey])));
  const key = [
    { text: `${missing.length} missing`, color: MARKS.red },
    { text: `${reversed.length} probably reversed`, color: MARKS.blue },
    { text: `${unsupported.length} not needed`, color: MARKS.amber },
    ...(hidden.length > 0 ? [{ text: `${hidden.length} hidden`, color: MARKS.grey }] : []),
  ];
  const title = !fits
    ? "The graph does not fit the data"
    : result.tested > 0
      ? "The graph fits the data"
      : "The graph claims nothing testable";
  const canvas = createCanvas(Math.max(LEAST_WIDTH, width), height);
  return renderFigure({ title, key, plots: [[plot]], canvas, notes: notices.map(({ message }) => message) }, format);
}
