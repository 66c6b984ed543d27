import { discover } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { arrowsOf } from "./tables.js";

const random = createRandom(7);
const around = (values, size) => values.map((value) => value + size * random.between(-1.7, 1.7));
const height = around(new Array(600).fill(1.7), 0.09).map((value) => Number(value.toFixed(2)));
const weight = around(
  height.map((own) => 60 * own - 30),
  10,
).map((value) => Number(value.toFixed(1)));
const bmi = weight.map((own, row) => Number((own / height[row] ** 2).toFixed(1)));
const body = {
  height,
  weight,
  bmi,
  pressure: around(bmi, 3),
  reach: around(
    height.map((own, row) => 20 * own + 0.2 * weight[row]),
    2,
  ),
};
const linksOf = (graph) => graph.mapEdges((_, __, source, target) => [source, target].sort().join(" ")).sort();

test("a ratio has arrows from its parts, keeps its own effect, and takes none of theirs", async () => {
  const graph = await discover(body, { workers: 1 });
  expect(arrowsOf(graph)).toEqual(expect.arrayContaining(["bmi -> pressure", "height -> bmi", "weight -> bmi"]));
  expect(linksOf(graph)).toEqual([
    "bmi height",
    "bmi pressure",
    "bmi weight",
    "height reach",
    "height weight",
    "reach weight",
  ]);
});

test("the caller's knowledge comes before an identity", async () => {
  const graph = await discover(body, { workers: 1, forbid: ["weight -> bmi"] });
  expect(graph.hasDirectedEdge("weight", "bmi")).toBe(false);
});

test("it makes no difference where a skewed column's zero lies", async () => {
  const x = Array.from({ length: 400 }, () => Math.exp(random.gaussian()));
  const y = x.map((value) => value ** 0.8 * Math.exp(0.4 * random.gaussian()));
  const z = around(y.map(Math.log), 0.5);
  const edgesWith = async (shift) => {
    const graph = await discover({ x: x.map((own) => own + shift), y: y.map((own) => own - shift), z }, { workers: 1 });
    return graph.mapEdges((_, { confidence }, source, target) => [source, target, confidence.toFixed(2)]);
  };
  expect(await edgesWith(50)).toEqual(await edgesWith(0));
});
