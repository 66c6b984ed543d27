import { readFileSync } from "node:fs";
import { discover, discoverCpdag, orient } from "@causeflow/causeflow";
import { resultSchema } from "@causeflow/core";
import { render } from "@causeflow/report";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import * as z from "zod";
import { FORMATS } from "../src/formats.js";
import { parseGraph } from "../src/read/graph.js";
import { dataFor, mixedResult, treeOf } from "./graphs.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const published = JSON.parse(read("../../core/result.schema.json"));
const validate = new Ajv2020({ strict: true }).compile(published);
const faultsOf = (json) => (validate(json) ? [] : validate.errors);
const changed = (change) => {
  const json = JSON.parse(JSON.stringify(mixedResult()));
  change(json);
  return json;
};

test("the published schema is the one that the reader applies (npm run schema)", () => {
  expect(published).toEqual(z.toJSONSchema(resultSchema));
});

test("what discover, discoverCpdag and orient return is valid", async () => {
  const data = dataFor(treeOf(["constructor", "__proto__", "20090"]));
  const options = { workers: 1, test: "fisher-z" };
  const results = [
    await discover(data, { ...options, resamples: 2 }),
    await discover(data, { ...options, stop: AbortSignal.abort() }),
    await discoverCpdag(data, options),
    await orient(await parseGraph("source,target,directed,confidence\nconstructor,20090,false,high"), data, options),
  ];
  for (const result of results)
    expect(faultsOf(JSON.parse(await render(result, "json", { layout: true })))).toEqual([]);
});

test.each([
  ["result-v1", "confidence"],
  ["result-v1-factors", "factor 1, hidden"],
  ["result-v1-lags", "lag: rows"],
  ["result-v1-conditions", "intervention (x1)"],
])("the stored %s opens whole, and can be written in every format", async (name, finding) => {
  const stored = read(`fixtures/${name}.json`);
  const graph = await parseGraph(stored);
  expect(faultsOf(JSON.parse(stored))).toEqual([]);
  expect(await render(graph, "json")).toBe(stored);
  expect(await render(graph, "table")).toContain(finding);
  for (const format of FORMATS) {
    const text = await render(graph, format);
    expect(text).toContain(graph.target(graph.edges()[0]));
    expect(text.replace(/<script>.*/s, "")).not.toMatch(/undefined|NaN|Expected to be wrong/);
  }
});

test.each([
  ["edges.0.attributes.confidence", (json) => Object.assign(json.edges[0].attributes, { confidence: 2 })],
  ["edges.1.attributes.decided", (json) => Object.assign(json.edges[1].attributes, { decided: "no" })],
  ["attributes.notices", (json) => Object.assign(json.attributes, { notices: null })],
  ["attributes.formatVersion", (json) => Object.assign(json.attributes, { formatVersion: "1" })],
])("schema and reader both refuse a bad %s", async (path, change) => {
  expect(faultsOf(changed(change))).not.toEqual([]);
  await expect(parseGraph(JSON.stringify(changed(change)))).rejects.toThrow(`damaged:\n  ${path}:`);
});

test("attributes from a later release are valid, and kept", async () => {
  const json = changed(({ attributes, nodes, edges }) => {
    attributes.later = { nested: [1] };
    nodes[0].attributes = { later: true };
    edges[0].attributes.later = "yes";
  });
  expect(faultsOf(json)).toEqual([]);
  expect(JSON.parse(await render(await parseGraph(JSON.stringify(json)), "json"))).toEqual(json);
});

test("a newer format version is refused by name", async () => {
  const json = changed(({ attributes }) => Object.assign(attributes, { formatVersion: 2 }));
  await expect(parseGraph(JSON.stringify(json))).rejects.toThrow(/version 2.*Upgrade/);
  await expect(parseGraph('{"attributes":{"formatVersion":2},"links":[]}')).rejects.toThrow(/version 2.*Upgrade/);
});

test.each([undefined, { color: "red" }, { color: "rgb(1, 2, 3)", decided: true }])(
  "a result with a user's own edge, of attributes %j, is written and read back",
  async (attributes) => {
    const graph = treeOf(["a", "b", "c"]);
    graph.addEdge("c", "b", attributes);
    graph.setEdgeAttribute("a", "b", "color", "#ff0000");
    for (const format of FORMATS) expect(await render(graph, format, { layout: true })).toMatch(/\n$/);
    expect((await parseGraph(await render(graph, "json"))).export()).toEqual(graph.export());
    for (const format of ["dot", "csv"]) {
      const read = await parseGraph(await render(graph, format));
      expect([read.hasEdge("c", "b"), read.getEdgeAttribute("a", "b", "color")]).toEqual([true, "#ff0000"]);
    }
  },
);
