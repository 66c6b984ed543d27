import { InputError, parseOptions } from "@causeflow/core";
import {
  type AnyGraph,
  checkGraph,
  FORMATS,
  type Format,
  renderShape,
  thresholdShape,
  toCsv,
  toDagitty,
  toDot,
  toGexf,
  toGraphml,
  toSif,
  toSvg,
  toTable,
  withFeedback,
  withHiddenCauses,
  withLayout,
  withLikelyArrows,
} from "@causeflow/formats";
import type { Data } from "@causeflow/read";
import type { SerializedGraph } from "graphology-types";
import * as z from "zod";

const renderSchema = z.strictObject({
  ...renderShape,
  ...thresholdShape,
  data: z.custom<Data>().optional(),
  title: z.string().optional(),
});

export interface RenderOptions extends z.input<z.ZodObject<typeof renderShape & typeof thresholdShape>> {
  /** The data that the graph was found in, as it was given to `discover`. The report's plots need it. */
  data?: Data;
  /** The report's heading. */
  title?: string;
}

type Settings = z.output<typeof renderSchema>;

async function serialize(graph: AnyGraph, { layout }: Settings): Promise<SerializedGraph> {
  return layout ? withLayout(graph) : graph.export();
}

/** With an edge or a node for each finding that the result keeps in its attributes. */
function spelledOut(graph: AnyGraph): AnyGraph {
  return withHiddenCauses(withFeedback(graph), { pairs: "nodes" });
}

// A writer that rests on a library loads it only when called.
const WRITERS: Record<Format, (graph: AnyGraph, settings: Settings) => string | Promise<string>> = {
  table: async (graph) => toTable(graph),
  json: async (graph, settings) => `${JSON.stringify(await serialize(graph, settings), null, 2)}\n`,
  dot: toDot,
  svg: async (graph) => toSvg(graph),
  graphml: async (graph, settings) => toGraphml(await serialize(spelledOut(graph), settings)),
  gexf: async (graph, settings) => toGexf(await serialize(spelledOut(graph), settings)),
  csv: async (graph) => toCsv(graph),
  tsv: (graph) => toCsv(graph, "tsv"),
  sif: toSif,
  dagitty: toDagitty,
  html: async (graph, settings) => (await import("./page/page.js")).toReport(graph, settings),
};

/** A graph as the text of a file. The graph is left as it was. */
export async function render(graph: AnyGraph, format: Format, options: RenderOptions = {}): Promise<string> {
  checkGraph(graph);
  if (!FORMATS.includes(format)) {
    throw new InputError(`Unknown format ${JSON.stringify(format)}. Choose from ${FORMATS.join(", ")}.`);
  }
  const settings = parseOptions(renderSchema, options);
  const { minProbability } = settings;
  return WRITERS[format](minProbability === undefined ? graph : withLikelyArrows(graph, minProbability), settings);
}
