// The plotting libraries load only when a picture is asked for.
import type { PictureFormat } from "@causeflow/formats";
import type { GraphInput } from "@causeflow/graph";
import type { Contrast, GraphCheck } from "@causeflow/questions";

/** Draws a heat map of the shifts, beside the graph with its sources and changed links marked. */
export async function renderContrast(result: Contrast, format: PictureFormat): Promise<string> {
  return (await import("./contrast.js")).drawContrast(result, format);
}

/** Draws a graph with the complaints of `checkGraph` marked. */
export async function renderCheck(graph: GraphInput, result: GraphCheck, format: PictureFormat): Promise<string> {
  return (await import("./check.js")).drawCheck(graph, result, format);
}
