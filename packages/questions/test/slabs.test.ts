import { mean } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { takeSample } from "../src/contrast/sample.js";
import { Inquiry, searchSettings } from "../src/inquiry.js";
import { rowsOf } from "./worlds.js";

test("a table in slabs keeps each row whole, with its condition and its covariate", async () => {
  const names = [..."abcdef"];
  const rows = rowsOf(60, (noise, row) => ({
    group: row % 3 ? "case" : "control",
    age: noise(),
    unwanted: noise(),
    ...Object.fromEntries(names.map((name) => [name, noise()])),
  }));
  const settings = searchSettings({ condition: "group", adjust: ["age"], exclude: ["unwanted"] });
  const sample = await takeSample({}, rows, settings, new Inquiry("contrast", {}), [0, 1], 2 * rows.length);
  expect(sample.measures.map(({ name }) => name).sort()).toEqual(names);
  const byAge = new Map(rows.map((row) => [row.age, row]));
  const sources = Array.from(sample.context[0].values, (age) => byAge.get(age));
  expect(new Set(sources).size).toBe(rows.length);
  const { codes, levels } = sample.design.condition;
  expect(Array.from(codes, (code) => levels[code])).toEqual(sources.map(({ group }) => group));
  for (const { name, values } of sample.measures) {
    const centre = mean(rows.map((row) => row[name]));
    expect([...values]).toEqual(sources.map((row) => expect.closeTo(row[name] - centre, 5)));
  }
});
