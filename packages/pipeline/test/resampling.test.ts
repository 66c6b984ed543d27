import fc from "fast-check";
import { expect, test } from "vitest";
import { drawRows, subsampleSize } from "../src/resampling/rows.js";
import { filterByStability, Tally } from "../src/resampling/stability.js";

test("a subsample holds distinct rows, and depends only on its seed", () => {
  fc.assert(
    fc.property(fc.integer({ min: 32, max: 500 }), fc.nat(), fc.boolean(), (rows, seed, dated) => {
      const timeOrder = dated ? Array.from({ length: rows }, (_, at) => rows - 1 - at) : undefined;
      const drawn = drawRows(rows, seed, timeOrder);
      expect(new Set(drawn.filter((row) => row >= 0 && row < rows)).size).toBe(subsampleSize(rows));
      expect(drawRows(rows, seed, timeOrder)).toEqual(drawn);
      expect(drawRows(rows, seed + 1, timeOrder)).not.toEqual(drawn);
    }),
    { seed: 1 },
  );
});

test("dated rows come in stretches of time, and every date has the same chance", () => {
  const timeOrder = Array.from({ length: 400 }, (_, at) => (7 * at) % 400);
  const draws = Array.from({ length: 400 }, (_, seed) => new Set(drawRows(400, seed, timeOrder)));
  for (const drawn of draws) {
    const starts = timeOrder.filter((row, at) => drawn.has(row) && !drawn.has(timeOrder[at - 1]));
    expect(starts.length).toBeLessThanOrEqual(14);
  }
  const shares = timeOrder.map((row) => draws.filter((drawn) => drawn.has(row)).length / draws.length);
  expect(Math.min(...shares)).toBeGreaterThan(0.53);
  expect(Math.max(...shares)).toBeLessThan(0.73);
});

const edge = (source, target, undirected = false) => ({ source, target, undirected, attributes: { decided: true } });

function tallied() {
  const tally = new Tally();
  tally.add([
    ["a", "b", false],
    ["c", "b", true],
  ]);
  tally.add([
    ["b", "a", false],
    ["b", "c", true],
  ]);
  tally.add([
    ["b", "a", false],
    ["b", "c", false],
    ["c", "d", false],
  ]);
  tally.add([["b", "a", false]]);
  return [edge("a", "b"), edge("b", "c", true), edge("c", "d"), edge("a", "d")].map((found) => tally.annotate(found));
}

test("a direction's frequency is among the subsamples that have the link", () => {
  expect(tallied().map(({ attributes }) => attributes.stability)).toEqual([
    { link: 1, direction: 1 / 4 },
    { link: 3 / 4, direction: 2 / 3 },
    { link: 1 / 4, direction: 1 },
    { link: 0, direction: 0 },
  ]);
});

test("the threshold drops rare links, and leaves rare directions undecided", () => {
  const { kept, dropped } = filterByStability(tallied(), 2 / 3);
  expect(kept.map(({ source, attributes }) => [source, attributes.decided])).toEqual([
    ["a", false],
    ["b", true],
  ]);
  expect(dropped.map(({ source, target }) => source + target)).toEqual(["cd", "ad"]);
});
