import fc from "fast-check";
import { expect, it } from "vitest";
import { mean, variance } from "../src/moments.js";
import { createRandom, deriveSeed, drawByLogs } from "../src/random.js";
import { normalScores, ranks } from "../src/ranks.js";
import { highest, sortedCopy, sortOrder } from "../src/sort.js";
import { chiSquareTail } from "../src/tails.js";

it("ranks and order agree with counting and with a stable sort", () => {
  const property = fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 1 }), (values) => {
    const count = (holds) => values.filter(holds).length;
    expect([...ranks(values)]).toEqual(values.map((v) => count((w) => w < v) + (count((w) => w === v) - 1) / 2));
    expect([...sortOrder(values)]).toEqual([...values.keys()].sort((a, b) => values[a] - values[b]));
  });
  fc.assert(property, { seed: 1 });
});

it("sorting agrees with the built-in sort, on any numbers and on those that differ only far down", () => {
  const close = fc.integer({ min: 0, max: 50 }).map((step) => 1.7e12 + step);
  const crowded = fc.array(close, { minLength: 60 }).map((values) => [...values, 0, Number.NaN, 1e18]);
  const lists = fc.oneof(fc.array(fc.double(), { size: "large" }), fc.array(close, { size: "large" }), crowded);
  const property = fc.property(lists, (list) => {
    const values = Float64Array.from(list, (value) => value + 0);
    expect(sortedCopy(values)).toEqual(values.toSorted());
    const order = [...sortOrder(values)];
    expect(order.every((row, at) => values[row] !== values[order[at - 1]] || row > order[at - 1])).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

it("normal scores are the quantiles of the ranks", () => {
  expect([...normalScores([7, -2, 100, 8])].map((score) => score.toFixed(4))).toEqual([
    "-0.3186",
    "-1.1503",
    "1.1503",
    "0.3186",
  ]);
});

it("the chi-square tail matches the closed form for even degrees, far into the tail", () => {
  for (const degrees of [2, 6, 40]) {
    for (const statistic of [0.5, 5, 45, 400]) {
      let [term, sum] = [1, 0];
      for (let k = 0; k < degrees / 2; k++) [sum, term] = [sum + term, (term * statistic) / 2 / (k + 1)];
      expect(chiSquareTail(statistic, degrees) / (sum * Math.exp(-statistic / 2))).toBeCloseTo(1, 7);
    }
  }
});

it("random streams repeat by seed, differ by content, and have the right moments", () => {
  const draw = (seed) => Array.from({ length: 20_000 }, createRandom(seed).gaussian);
  const [first, second] = [draw(deriveSeed(1, "a")), draw(deriveSeed(1, "b"))];
  expect(draw(deriveSeed(1, "a"))).toEqual(first);
  expect(mean(first)).toBeCloseTo(0, 1);
  expect(variance(first)).toBeCloseTo(1, 1);
  expect(Math.abs(mean(first.map((value, row) => value * second[row])))).toBeLessThan(0.03);
});

it("the highest few are the head of a stable sort", () => {
  const property = fc.property(fc.array(fc.integer({ min: -5, max: 5 })), fc.nat(6), (values, count) => {
    expect(highest(values, count)).toEqual([...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, count));
  });
  fc.assert(property, { seed: 1 });
});

it("draws places as often as their logarithms say, however large those are", () => {
  const [random, chances] = [createRandom(1), [0.1, 0.6, 0.3]];
  const draws = Array.from({ length: 4000 }, () =>
    drawByLogs(
      chances.map((chance) => 900 + Math.log(chance)),
      random,
    ),
  );
  for (const [at, chance] of chances.entries()) {
    const own = draws.filter(({ place }) => place === at);
    expect(own.length / draws.length).toBeCloseTo(chance, 1);
    expect(own[0].chance).toBeCloseTo(chance, 9);
  }
});
