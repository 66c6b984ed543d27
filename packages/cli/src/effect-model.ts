import { fitEffects, readGraph } from "@causeflow/causeflow";
import { type EffectModel, effectModelOptionsShape } from "@causeflow/effects";
import { FORMULA } from "@causeflow/formats";
import { describeTable } from "@causeflow/prepare";
import type { Table } from "@causeflow/read";
import Papa from "papaparse";
import { type Flags, pick } from "./flags.js";
import { logNotice, openTable } from "./input.js";
import type { Log } from "./terminal.js";

/** Reads a graph and its table, and says what was read. */
export async function openModel(
  [graphPath, path]: string[],
  flags: Flags,
  log: Log,
): Promise<{ model: EffectModel; table: Table }> {
  const graph = await readGraph(graphPath);
  const { table, options } = await openTable(path, flags, graph.nodes());
  const model = await fitEffects(graph, table, pick(effectModelOptionsShape, options));
  log(describeTable(model.rows, model.columns));
  for (const notice of model.notices) logNotice(notice, log);
  return { model, table };
}

export function csvLines(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}
