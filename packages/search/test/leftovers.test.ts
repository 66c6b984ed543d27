import { FeatureStore } from "@causeflow/independence";
import { expect, test } from "vitest";
import { onTellingRows } from "../src/leftovers.js";

const column = (observed) => ({
  kind: "continuous",
  values: Float64Array.from({ length: 10_000 }, (_, row) => (row < observed ? Math.sin(row) : Number.NaN)),
});
const rowsTested = (observed, role) =>
  onTellingRows(
    new FeatureStore({
      rows: 10_000,
      variables: [column(10_000), column(observed)],
      context: [{ ...column(10_000), role }],
    }),
  ).dataset.rows;

test("only under a factor are the tests given a sample, and it leaves the emptiest column enough rows", () => {
  expect(rowsTested(10_000, "context")).toBe(10_000);
  expect(rowsTested(10_000, "factor")).toBe(2500);
  expect(rowsTested(5000, "factor")).toBe(5000);
  expect(rowsTested(900, "factor")).toBe(10_000);
});
