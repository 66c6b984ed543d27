import { CONFOUNDED, DIRECTED, UNDIRECTED } from "@causeflow/graph";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drawRows, subsampleSize } from "../src/resampling/rows.js";
import { filterByStability, Tally } from "../src/resampling/stability.js";

test("a subsample holds distinct rows, and depends only on its seed", () => {
  fc.assert(
    fc.property(fc.integer({ min: 32, max: 500 }), fc.nat(), fc.boolean(), (rows, seed, dated) => {
      const table = { rows, design: dated ? { step: Float64Array.from({ length: rows }, (_, at) => -at) } : undefined };
      const drawn = drawRows(table, seed);
      expect(new Set(drawn.filter((row) => row >= 0 && row < rows)).size).toBe(subsampleSize(rows));
      expect(drawRows(table, seed)).toEqual(drawn);
      expect(drawRows(table, seed + 1)).not.toEqual(drawn);
    }),
    { seed: 1 },
  );
});

test("dated rows come in stretches of time, and every date has the same chance", () => {
  const timeOrder = Array.from({ length: 400 }, (_, at) => (7 * at) % 400);
  const step = Float64Array.from(timeOrder, (_, row) => timeOrder.indexOf(row));
  const draws = Array.from({ length: 400 }, (_, seed) => new Set(drawRows({ rows: 400, design: { step } }, seed)));
  for (const drawn of draws) {
    const starts = timeOrder.filter((row, at) => drawn.has(row) && !drawn.has(timeOrder[at - 1]));
    expect(starts.length).toBeLessThanOrEqual(14);
  }
  const shares = timeOrder.map((row) => draws.filter((drawn) => drawn.has(row)).length / draws.length);
  expect(Math.min(...shares)).toBeGreaterThan(0.53);
  expect(Math.max(...shares)).toBeLessThan(0.73);
});

const edge = (source, target, undirected = false) => ({
  source,
  target,
  marks: undirected ? UNDIRECTED : DIRECTED,
  evidence: { decided: true, probability: 0.95 },
});

function tallied() {
  const tally = new Tally();
  tally.add([edge("a", "b", false), edge("c", "b", true)]);
  tally.add([edge("b", "a", false), edge("b", "c", true)]);
  tally.add([edge("b", "a", false), edge("b", "c", false), edge("c", "d", false)]);
  tally.add([edge("b", "a", false)]);
  return [edge("a", "b"), edge("b", "c", true), edge("c", "d"), edge("a", "d")].map((found) => tally.annotate(found));
}

test("a direction's frequency is among the subsamples that have the link", () => {
  expect(tallied().map(({ evidence }) => evidence.stability)).toEqual([
    { link: 1, direction: 1 / 4 },
    { link: 3 / 4, direction: 2 / 3 },
    { link: 1 / 4, direction: 1 },
    { link: 0, direction: 0 },
  ]);
});

test("the threshold drops rare links, and leaves rare directions undecided", () => {
  const { kept, dropped } = filterByStability(tallied(), 2 / 3);
  expect(kept.map(({ source, evidence }) => [source, evidence.decided])).toEqual([
    ["a", false],
    ["b", true],
  ]);
  expect(dropped.map(({ source, target }) => source + target)).toEqual(["cd", "ad"]);
});

test("a pair with an arrow and a hidden cause counts once in its subsample", () => {
  const [arrow, hidden] = [DIRECTED, CONFOUNDED].map((marks) => ({ source: "a", target: "b", marks, evidence: {} }));
  const tally = new Tally();
  for (const edges of [[arrow, hidden], [arrow], [arrow, hidden], []]) tally.add(edges);
  expect(tally.annotate(arrow).evidence.stability).toEqual({ link: 3 / 4, direction: 1 });
  expect(tally.annotate(hidden).evidence.stability).toEqual({ link: 3 / 4, direction: 2 / 3 });
});
