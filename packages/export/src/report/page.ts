import type { AnyGraph } from "../edges.js";
import { escapeMarkup } from "../text.js";
import { toSvg } from "../write/svg.js";

export async function toReport(graph: AnyGraph, { title = "Causal graph" }: { title?: string }): Promise<string> {
  return `<!doctype html>\n<meta charset="utf-8">\n<title>${escapeMarkup(title)}</title>\n${await toSvg(graph)}`;
}
