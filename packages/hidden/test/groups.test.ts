import { discover, estimateEffect, simulate } from "@causeflow/causeflow";
import { createRandom, Panel, withPanels } from "@causeflow/numerics";
import { inverse, Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { bytesOf } from "../../pipeline/test/tables.js";
import { draw, mixtureGiven } from "../src/groups/mixture.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const named = (columns) => Object.fromEntries(columns.map((values, at) => [`c${at}`, values]));
const find = (data, options) => discover(data, { workers: 1, stopAfter: "cpdag", ...options });
const sizesOf = (graph) => (graph.getAttribute("groups") ?? []).map(({ rows }) => rows);
const clearLinks = (graph) =>
  graph.filterEdges((_, { pValue }) => pValue < 1e-5).map((edge) => graph.extremities(edge).sort().join("-"));

/** Groups of these sizes shift ten columns, and c0 acts on c1. */
function grouped(sizes) {
  const { gaussian } = createRandom(1);
  const codes = sizes.flatMap((size, group) => times(size, () => group));
  const columns = times(10, () => {
    const means = sizes.map(() => 2 * gaussian());
    return codes.map((code) => means[code] + gaussian());
  });
  return {
    codes,
    columns: named(
      columns.with(
        1,
        columns[1].map((own, row) => own + columns[0][row]),
      ),
    ),
  };
}

describe("hidden groups", () => {
  const SIZES = [200, 130, 90, 60, 40, 25];
  const { codes, columns } = grouped(SIZES);

  it("are found with their sizes, and leave the true link", async () => {
    const graph = await find(columns);
    expect(sizesOf(graph).map((rows, at) => Math.abs(rows - SIZES[at]) < 5)).toEqual(SIZES.map(() => true));
    expect(clearLinks(graph)).toEqual(["c0-c1"]);
    expect(graph.getAttribute("notices").map(({ code }) => code)).toContain("hidden-groups");
  });

  it.each([3, 5, 7])("are found however plain they are: markers that stand out by %d deviations", async (shift) => {
    const { gaussian } = createRandom(4);
    const markers = times(32, (gene) => times(400, (cell) => shift * Number(cell % 4 === gene % 4) + gaussian()));
    expect(sizesOf(await find(named(markers))).map((rows) => Math.abs(rows - 100) < 3)).toEqual(times(4, () => true));
  });

  it("do not confound an effect", async () => {
    const graph = await discover(columns, { workers: 1, require: ["c0 -> c1"] });
    const { estimate } = await estimateEffect(graph, columns, { cause: "c0", outcome: "c1", from: 0, to: 1 });
    expect(Math.abs(estimate - 1)).toBeLessThan(0.2);
  });

  it("owe nothing to the order of rows and columns", async () => {
    const turned = Object.entries(columns).map(([name, values]) => [name, values.toReversed()]);
    expect(bytesOf(await find(Object.fromEntries(turned.reverse())))).toBe(bytesOf(await find(columns)));
  });

  it("are found with missing cells", async () => {
    const { unit } = createRandom(2);
    const gapped = Object.values(columns).map((values) => values.map((value) => (unit() < 0.04 ? null : value)));
    expect(sizesOf(await find(named(gapped))).length).toBeGreaterThanOrEqual(SIZES.length);
  });

  it("are not looked for under --factors 0, and are not hidden if a column names them", async () => {
    expect(sizesOf(await find(columns, { factors: 0 }))).toEqual([]);
    expect(sizesOf(await find({ ...columns, type: codes.map((code) => `type ${code}`) }))).toEqual([]);
  });

  it("are not made of bends, or of a cause that comes in clusters", async () => {
    expect(sizesOf(await find(simulate({ variables: 8, edges: 12, rows: 600, alpha: 0.5 }).columns))).toEqual([]);
    const { gaussian, below } = createRandom(3);
    const cause = times(600, () => 3 * below(4) + 0.4 * gaussian());
    const effects = times(6, (at) => cause.map((level) => level + Math.sin(level + at) + gaussian()));
    expect(sizesOf(await find(named([cause, ...effects])))).toEqual([]);
  });
});

it("draws groups by the posterior of linear discriminant analysis", () => {
  const random = createRandom(4);
  const codes = Int32Array.from({ length: 300 }, (_, row) => Number(row >= 200));
  const x = Array.from(codes, (code) => code + random.gaussian());
  const rows = x.map((own, row) => [own, own - 2 * codes[row] + random.gaussian()]);
  const means = [0, 1].map((group) => new Matrix(rows.filter((_, row) => codes[row] === group)).mean("column"));
  const left = new Matrix(rows.map((own, row) => own.map((value, at) => value - means[codes[row]][at])));
  const precision = inverse(left.transpose().mmul(left).div(300));
  const chanceOf = (row, group) => {
    const apart = Matrix.rowVector(rows[row]).subRowVector(means[group]);
    return [200, 100][group] * Math.exp(-apart.mmul(precision).dot(apart) / 2);
  };
  const drawn = withPanels(() => {
    const points = Panel.of([0, 1].map((at) => rows.map((own) => own[at])));
    return draw(points, mixtureGiven(points, codes), random);
  });
  const surprises = Array.from(drawn.codes, (code, row) =>
    Math.log((chanceOf(row, 0) + chanceOf(row, 1)) / chanceOf(row, code)),
  );
  expect(Math.abs(drawn.surprise - surprises.reduce((a, b) => a + b))).toBeLessThan(0.1);
});
