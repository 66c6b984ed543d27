import type { Dataset } from "@causeflow/core";
import { completeRows, type NumberColumn } from "@causeflow/mechanisms";
import { canonicalize } from "@causeflow/prepare";

/** Named columns as a graph search would see them, where each went, and their complete rows in the caller's order. */
export function datasetOf(named: Record<string, NumberColumn>): {
  dataset: Dataset;
  positions: number[];
  complete: Float64Array[];
} {
  const { all, columns } = completeRows(Object.entries(named));
  const names = Object.keys(named);
  const { variables } = canonicalize(
    all.map((values, at) => ({ name: names[at], kind: "continuous" as const, values })),
  );
  const positions = names.map((name) => variables.findIndex((variable) => variable.name === name));
  return { dataset: { rows: all[0].length, variables }, positions, complete: columns };
}
