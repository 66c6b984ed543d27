import { orient$, readGraph } from "@causeflow/causeflow";
import { orientOptionsShape } from "@causeflow/stage";
import type { Invocation } from "../catalogue/entry.js";
import { pick } from "../flags.js";
import { search } from "../search.js";

export async function run(invocation: Invocation): Promise<number> {
  const [graphPath, ...paths] = invocation.args;
  const graph = await readGraph(graphPath);
  const { skeleton } = pick(orientOptionsShape, invocation.flags);
  return search(paths, invocation, (table, options) => orient$(graph, table, { ...options, skeleton }), graph);
}
