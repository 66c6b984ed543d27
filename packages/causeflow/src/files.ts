// Reading tables and graphs, in Node.
import type { AnyGraph } from "@causeflow/formats";
import type { FileInput } from "@causeflow/read";
import { readText } from "@causeflow/runtime-node";
import { readGraphWith } from "./read-graph.js";

export type { PrepareOptions } from "@causeflow/prepare";
export { type Column, type Data, type FileInput, type ReadOptions, Table } from "@causeflow/read";
export { readTable } from "@causeflow/runtime-node";

/** `parseGraph` on a file in any usual encoding, gzipped or not; "-" is standard input. */
export function readGraph(input: FileInput): Promise<AnyGraph> {
  return readGraphWith(readText, input);
}
