import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { z } from "zod";
import { parseGraph, render } from "../src/index.js";
import { resultSchema } from "../src/schema.js";
import { mixedResult } from "./graphs.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const published = JSON.parse(read("../result.schema.json"));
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

test.each([
  ["edges.0.attributes.confidence", (json) => Object.assign(json.edges[0].attributes, { confidence: 2 })],
  ["edges.1.attributes.decided", (json) => delete json.edges[1].attributes.decided],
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
