import { listed } from "@causeflow/core";
import type { PictureFormat } from "@causeflow/formats";
import { pairName } from "@causeflow/graph";
import type { Contrast, LinkChange } from "@causeflow/questions";
import { SHOWN_Q_VALUE } from "@causeflow/questions";
import { createCanvas, renderFigure } from "../pictures/figure.js";
import { shorten } from "../plots/labels.js";
import { drawHeatMap } from "./heat-map.js";
import type { Drawing } from "./marked.js";
import { drawMarked, MARKS } from "./marked.js";

/** A larger graph is cut down to the clearest changes and their neighbours. */
const MOST_NODES = 24;
const LEAST_WIDTH = 340;
/** About the width of a full heat map. */
const GRAPH_PIXELS = 800;

async function drawChanges({ sources, links }: Contrast): Promise<Drawing | undefined> {
  const isFound = ({ qValue }: { qValue: number }): boolean => qValue <= SHOWN_Q_VALUE;
  const started = [...new Set(sources.filter(isFound).map(({ variable }) => variable))];
  // A link is drawn once, as in the condition that changes it most clearly.
  const distinct = [...new Map(links.toReversed().map((link) => [pairName(link.source, link.target), link])).values()];
  const endsOf = (some: LinkChange[]): string[] => some.flatMap(({ source, target }) => [source, target]);
  const changed = new Set([
    ...started.slice(0, MOST_NODES / 2),
    ...endsOf(links.filter(isFound).slice(0, MOST_NODES / 4)),
  ]);
  const beside = distinct.filter(({ source, target }) => changed.has(source) || changed.has(target));
  const nodes = [...new Set([...changed, ...endsOf(beside), ...endsOf(distinct)])].slice(0, MOST_NODES).sort();
  if (nodes.length === 0) return undefined;
  const marked = distinct
    .filter(({ source, target }) => nodes.includes(source) && nodes.includes(target))
    .map((link) => ({ ...link, color: isFound(link) ? MARKS.amber : undefined }));
  return drawMarked(nodes, marked, new Map(started.map((name) => [name, MARKS.amber])), GRAPH_PIXELS);
}

export async function drawContrast(result: Contrast, format: PictureFormat): Promise<string> {
  const { baseline, split, notices } = result;
  const [heatMap, graph] = [drawHeatMap(result), await drawChanges(result)];
  const drawings = graph ? [heatMap, graph] : [heatMap];
  const [width, height] = (["width", "height"] as const).map((side) =>
    Math.max(...drawings.map((drawing) => drawing[side])),
  );
  const against =
    baseline.length > 0
      ? listed(
          baseline.map((name) => shorten(name, 20)),
          2,
        )
      : "all the other conditions";
  const key = [
    { text: "Rose", color: MARKS.red },
    { text: "Fell", color: MARKS.blue },
    { text: "A source, or a link whose slope changed", color: MARKS.amber },
  ];
  return renderFigure(
    {
      title:
        result.shifts.length === 0
          ? "Nothing was compared"
          : split
            ? `What changed from ${split} on`
            : `What changed, against ${against}`,
      key,
      plots: [drawings.map(({ plot }) => plot)],
      canvas: createCanvas(Math.max(width, (2 * LEAST_WIDTH) / drawings.length), height),
      notes: [
        heatMap.note,
        ...(graph && result.variables.length > MOST_NODES
          ? ["The graph shows only the clearest changes and their neighbours."]
          : []),
        ...notices.map(({ message }) => message),
      ],
    },
    format,
  );
}
