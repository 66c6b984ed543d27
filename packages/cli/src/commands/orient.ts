import { readGraph } from "@causeflow/export";
import { orient$ } from "@causeflow/pipeline";
import type { Invocation } from "../catalogue.js";
import { search } from "../search.js";

export async function run(invocation: Invocation): Promise<number> {
  const [graphPath, tablePath] = invocation.args;
  const graph = await readGraph(graphPath);
  return search(tablePath, invocation, (table, options) => orient$(graph, table, options));
}
