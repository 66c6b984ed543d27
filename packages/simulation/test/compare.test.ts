import { parseGraph } from "@causeflow/formats";
import { expect, test } from "vitest";
import { ratedResult, richResult } from "../../formats/test/graphs.js";
import { compareGraphs, compareRanking } from "../src/index.js";

const graphOf = (...arrows) => ({ edges: arrows.map(([source, target]) => ({ source, target })) });

test("feedback arrows count, against a truth with cycles in any form", async () => {
  const truths = [
    ratedResult(),
    graphOf("ab", "ba", "bc", "cd", "db", "de"),
    await parseGraph("a -> b -> a\nb -> c -> d -> b\nd -> e"),
    await parseGraph("source,target\na,b\nb,a\nb,c\nc,d\nd,b\nd,e"),
  ];
  for (const truth of truths) {
    expect(compareGraphs(ratedResult(), truth)).toMatchObject({
      shd: 0,
      arrows: { guessed: 6, actual: 6, correct: 6 },
      decided: { guessed: 3, correct: 3 },
      links: { guessed: 5, actual: 5, correct: 5 },
    });
  }
});

test("half of a two-way link is a right arrow, and one difference", async () => {
  expect(compareGraphs(graphOf("ab"), graphOf("ab", "ba"))).toMatchObject({
    differences: { missing: 1, extra: 0, reversed: 0, undirected: 0 },
    arrows: { precision: 1, recall: 0.5 },
  });
  expect(compareGraphs(ratedResult(), graphOf("ba", "bc", "cd", "db", "de")).differences).toMatchObject({
    extra: 1,
    reversed: 0,
  });
  expect(compareGraphs(graphOf("ab", "ba"), graphOf("ab", "ba")).shd).toBe(0);
  expect(compareGraphs(graphOf("ab"), await parseGraph("a -- b")).differences.undirected).toBe(1);
});

test("lags are collapsed only where the truth has none", () => {
  const truth = graphOf("ab", "bc", "cd", "da");
  expect(compareGraphs(richResult(), truth)).toMatchObject({
    shd: 0,
    lagsCollapsed: true,
    arrows: { guessed: 4, correct: 4 },
  });
  const lagged = compareGraphs(richResult(), graphOf("ab", "bc", "cd", ["d_lag1", "a"]));
  expect([lagged.lagsCollapsed, lagged.differences.extra]).toEqual([undefined, 1]);
  const ranking = ["d_lag1", "d_lag2"].map((source, score) => ({ source, target: "a", score }));
  expect(compareRanking(ranking, truth)).toMatchObject({ ranked: 1, unmatched: { guess: [] } });
});
