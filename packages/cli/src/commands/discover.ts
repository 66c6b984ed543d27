import { discover$ } from "@causeflow/causeflow";
import type { Invocation } from "../catalogue/entry.js";
import { search } from "../search.js";

export function run(invocation: Invocation): Promise<number> {
  return search(invocation.args, invocation, discover$);
}
