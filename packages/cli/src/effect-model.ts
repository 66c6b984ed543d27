import { fitEffects } from "@causeflow/causeflow";
import { type EffectModel, effectModelOptionsShape } from "@causeflow/effects";
import type { AnyGraph } from "@causeflow/formats";
import { FORMULA } from "@causeflow/formats";
import { describeTable } from "@causeflow/prepare";
import type { Table } from "@causeflow/read";
import Papa from "papaparse";
import { type Flags, pick } from "./flags.js";
import { logNotice, openTable } from "./input.js";
import type { Log } from "./terminal.js";

/** Reads a graph's files, and says what was read. */
export async function openModel(
  graph: AnyGraph,
  paths: string[],
  flags: Flags,
  log: Log,
): Promise<{ model: EffectModel; table: Table; options: Flags }> {
  const { table, options } = await openTable(paths, flags, graph);
  const model = await fitEffects(graph, table, pick(effectModelOptionsShape, options));
  log(describeTable(model.rows, model.columns));
  for (const notice of model.notices) logNotice(notice, log);
  return { model, table, options };
}

export function csvLines(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}
