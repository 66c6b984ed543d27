import { parseOptions } from "@causeflow/core";
import { CONFOUNDED, DIRECTED } from "@causeflow/graph";
import { expect, test } from "vitest";
import { discoverOptions } from "../../stage/src/options.js";
import { holdBackUnsteady } from "../src/resampling/steadiness.js";

const edge = ([source, target], basis = "collider", marks = DIRECTED) => ({
  source,
  target,
  marks,
  evidence: { basis, decided: true, confidence: 0.99 },
});
const stateWith = (misfit) => ({
  settings: parseOptions(discoverOptions, {}),
  nodes: [],
  audit: { table: { misfit } },
  edges: [edge("ab"), edge("bc"), edge("cd"), edge("de"), edge("ef", "knowledge")],
});

test("a table whose models fit is not searched again", () => {
  expect([0, 0.05].map((misfit) => holdBackUnsteady.applies(stateWith(misfit)))).toEqual([false, true]);
});

test("an arrow that a subsample turns, loses or calls confounded is held back, unless it was known", async () => {
  const found = [
    [edge("ab"), edge("bc"), edge("cd"), edge("de")],
    [edge("ab"), edge("cb"), edge("de", "collider", CONFOUNDED)],
  ];
  const ask = {
    ifStopped() {},
    tasks: async (_data, _kind, inputs, hear) => inputs.map(({ index }) => hear(found[index])),
  };
  const { edges } = await holdBackUnsteady.run(stateWith(0.05), ask);
  expect(edges.map(({ evidence }) => evidence.doubts?.join() ?? evidence.decided)).toEqual([
    true,
    "unsteady",
    "unsteady",
    "unsteady",
    true,
  ]);
});
