import type { SerializedGraph } from "graphology-types";
import { flatten, type Scalar } from "../flat.js";
import { escapeMarkup } from "../text.js";
import { arcsOf } from "./arcs.js";

type Values = Record<string, Scalar>;

/** Shares and p-values stay doubles even in a graph where each happens to be 0 or 1. */
const WHOLE_NUMBERS = new Set(["rows", "formatVersion", "sign", "lag", "reach"]);

function typeOf(name: string, values: Scalar[]): string {
  if (values.every((value) => typeof value === "boolean")) return "boolean";
  if (!values.every((value) => typeof value === "number")) return "string";
  return WHOLE_NUMBERS.has(name) && values.every(Number.isSafeInteger) ? "long" : "double";
}

/** The <key> declarations for one kind of element, and a function that gives an element's <data>. */
function declare(kind: string, elements: Values[]): { keys: string[]; data(values: Values): string } {
  const names = [...new Set(elements.flatMap(Object.keys))];
  const ids = new Map(names.map((name, index) => [name, kind + index]));
  return {
    keys: names.map((name) => {
      const values = elements.flatMap((element) => (Object.hasOwn(element, name) ? [element[name]] : []));
      return `  <key id="${ids.get(name)}" for="${kind}" attr.name="${escapeMarkup(name)}" attr.type="${typeOf(name, values)}"/>`;
    }),
    data: (values) =>
      Object.entries(values)
        .map(([name, value]) => `<data key="${ids.get(name)}">${escapeMarkup(String(value))}</data>`)
        .join(""),
  };
}

export function toGraphml(graph: SerializedGraph): string {
  // Lists of pairs can run to megabytes, past what XML parsers allow in one text node.
  const { separations: _parted, linked: _linked, ...attributes } = graph.attributes;
  const whole = flatten(attributes);
  const nodes = graph.nodes.map((node) => flatten({ label: node.key, ...node.attributes }));
  const arcs = arcsOf(graph);
  const forGraph = declare("graph", [whole]);
  const forNode = declare("node", nodes);
  const forEdge = declare(
    "edge",
    arcs.map((arc) => arc.attributes),
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...forGraph.keys,
    ...forNode.keys,
    ...forEdge.keys,
    `  <graph edgedefault="directed">${forGraph.data(whole)}`,
    ...graph.nodes.map(({ key }, index) => `    <node id="${escapeMarkup(key)}">${forNode.data(nodes[index])}</node>`),
    ...arcs.map(
      ({ source, target, attributes }) =>
        `    <edge source="${escapeMarkup(source)}" target="${escapeMarkup(target)}">${forEdge.data(attributes)}</edge>`,
    ),
    "  </graph>",
    "</graphml>\n",
  ].join("\n");
}
