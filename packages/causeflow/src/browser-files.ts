// Reading tables and graphs, in a page or a web worker.
import type { AnyGraph } from "@causeflow/formats";
import { type FileInput, type Readers, readersOn, WEB_PLATFORM } from "@causeflow/read";
import { readGraphWith } from "./read-graph.js";

export type { PrepareOptions } from "@causeflow/prepare";
export { type Column, type Data, type FileInput, type ReadOptions, Table } from "@causeflow/read";

const readers: Readers = /* @__PURE__ */ readersOn(WEB_PLATFORM);

export const readTable: Readers["readTable"] = (input, options) => readers.readTable(input, options);

/** `parseGraph` on a file in any usual encoding, gzipped or not. */
export function readGraph(input: FileInput): Promise<AnyGraph> {
  return readGraphWith(readers.readText, input);
}
