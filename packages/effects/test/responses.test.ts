import { mean } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { discoveryOn } from "../../pipeline/src/discover.js";
import {
  codesOf,
  days,
  type Equations,
  estimateEffect,
  estimateResponses,
  expectAround,
  fitEffects,
  foundOf,
  graphOf,
  HOST,
  noise,
  STEP,
  sample,
  whatIf,
} from "./effects-worlds.js";

const ASKED = { cause: "x", outcome: "y", ...STEP, periods: 4 };
const dated = (equations: Equations, rows: number) => ({ date: days(rows), ...sample(equations, rows) });
const LED: Equations = {
  x: (_row, random, before) => 0.5 * before.x + random.gaussian(),
  y: (_row, random, before) => 0.6 * before.y + 0.3 * before.x + random.gaussian(),
};
const OWN_PASTS = ["x_lag1 -> x", "y_lag1 -> y"];

describe("a response", () => {
  it("holds a lead that the search missed", async () => {
    const { response = [] } = await estimateEffect(foundOf(OWN_PASTS, [], { lags: 1 }), dated(LED, 600), ASKED);
    for (const { period, ...interval } of response) expectAround(interval, 3 * (0.6 ** period - 0.5 ** period), 0.35);
    expect(response[2].low).toBeGreaterThan(0.1);
  });

  it("follows the curve of a lead, and says when the paths are longer than the periods", async () => {
    const data = dated({ x: noise, y: (_row, random, before) => before.x ** 2 + 0.3 * random.gaussian() }, 500);
    const model = await fitEffects(graphOf(["x_lag1 -> y"]), data);
    expectAround(model.effect({ ...ASKED, to: 1.5 }).response?.[1], 2.25, 0.8);
    expect(codesOf(model.effect({ ...ASKED, periods: 0 }))).toEqual(["other-delay"]);
  });

  it("takes its first period from an instrument, or from a loop's slopes", async () => {
    const { hidden, ...seen } = dated(
      {
        z: noise,
        hidden: noise,
        x: ({ z, hidden }, random, before) => z + hidden + 0.4 * before.x + 0.5 * random.gaussian(),
        y: ({ x, hidden }, random, before) => 0.5 * x + hidden + 0.5 * before.y + 0.5 * random.gaussian(),
      },
      600,
    ) as Record<string, number[]>;
    const instrumented = await estimateEffect(graphOf([...OWN_PASTS, "x -> y"]), seen, {
      ...ASKED,
      instruments: ["z -> x"],
    });
    expectAround(instrumented.response?.[0], 0.5, 0.35);
    expectAround(instrumented.response?.[1], 0.45, 0.35);

    const skewed: Equations[string] = (_, random) => -Math.log(random.unit());
    const { a, b, ...looped } = dated(
      {
        a: skewed,
        b: (row, random, before) => skewed(row, random, before, 0) + 0.4 * before.y,
        x: ({ a, b }) => (a - 0.5 * b) / 1.3,
        y: ({ x, b }) => 0.6 * x + b,
      },
      1000,
    ) as Record<string, number[]>;
    expectAround(await estimateEffect(graphOf(["x -> y", "y -> x", "y_lag1 -> y"]), looped, ASKED), 0.6, 0.35);
  });

  it("to a cause with unordered levels compares two of them", async () => {
    const { x, ...rest } = sample(
      {
        x: (_, random) => random.below(3),
        y: (_, random, before) => 0.5 * before.y + (before.x % 2) + 0.5 * random.gaussian(),
      },
      400,
    );
    const data = { date: days(400), ...rest, x: x.map((code) => ["red", "green", "blue"][code]) };
    const { response = [] } = await estimateEffect(graphOf(["x_lag1 -> y", "y_lag1 -> y"]), data, {
      ...ASKED,
      from: "blue",
      to: "green",
    });
    for (const period of [1, 2]) expectAround(response[period], 0.5 ** (period - 1), 0.4);
  });

  it("of a differenced series is added up, and what-if gives its levels", async () => {
    const walks: Equations = {
      x: (_row, random, before) => before.x + random.gaussian(),
      y: ({ x }, random, before) => before.y + 2 * (x - before.x) + 0.2 * random.gaussian(),
    };
    const data = dated(walks, 300);
    const model = await fitEffects(graphOf(["x -> y"], {}, ["x_lag1"]), data, { transform: "differences" });
    const last = model.effect(ASKED).response?.at(-1);
    expect(last?.estimate).toBeCloseTo(2, 0);
    expect(last?.change?.estimate).toBeCloseTo(0, 1);
    const { x, y } = model.whatIf({ set: { x: (level, row) => level + Number(row >= 100) } }).columns;
    const seen = sample(walks, 300);
    expect([[...y.slice(0, 100)], x[200]]).toEqual([seen.y.slice(0, 100), seen.x[200] + 1]);
    expect(y[299] - seen.y[299]).toBeCloseTo(2, 0);
  });
});

it("what-if gives the prices of a long table as prices", async () => {
  const { A, B } = sample(
    {
      A: (_row, random, before) => before.A + 0.01 * random.gaussian(),
      B: ({ A }, random, before) => before.B + (A - before.A) + 0.002 * random.gaussian(),
    },
    200,
  );
  const price = [...A, ...B].map((value) => 100 * Math.exp(value));
  const data = { date: [...days(200), ...days(200)], ticker: price.map((_, row) => (row < 200 ? "A" : "B")), price };
  const columns = await whatIf(graphOf(["A -> B"]), data, {
    set: { A: (level) => 1.01 * level },
    transform: "returns",
  });
  expect((columns.B.at(-1) ?? 0) / price[399]).toBeCloseTo(1.01, 2.5);
});

it("the shares of forecast variance are those of the true system", async () => {
  const graph = graphOf([...OWN_PASTS, "x_lag1 -> y"]);
  const { responses } = await estimateResponses(graph, dated(LED, 1000), { periods: 8 });
  const energy = (path: (period: number) => number) =>
    mean(Array.from({ length: 9 }, (_, period) => path(period) ** 2));
  const [led, own] = [energy((period) => 3 * (0.6 ** period - 0.5 ** period)), energy((period) => 0.6 ** period)];
  const shareOf = (cause: string, outcome: string) =>
    responses.find((each) => each.cause === cause && each.outcome === outcome)?.share;
  expectAround(shareOf("x", "y"), led / (led + own), 0.2);
  expect([shareOf("y", "x")?.high, shareOf("x", "x")?.low]).toEqual([0, 1]);
});

it("a series with no surprises leaves every share a number", async () => {
  const data = dated({ ...LED, crash: (_row, _random, _before, at) => Number(at === 0) }, 300);
  const { responses } = await estimateResponses(foundOf([...OWN_PASTS, "crash_lag1 -> crash"], [], { lags: 1 }), data);
  const shares = responses.filter(({ outcome }) => outcome === "y").map(({ share }) => share);
  expect(shares.reduce((sum, { estimate }) => sum + estimate, 0)).toBeCloseTo(1, 6);
  expect(responses.every(({ share: { low, high } }) => low >= 0 && high <= 1)).toBe(true);
});

it("a level that stands in its quarters' last months, beside a monthly one, has responses", async () => {
  const walks = sample(
    {
      a: (_row, random, before) => before.a + noise({}, random),
      b: (_row, random, before) => before.b + noise({}, random),
    },
    480,
  );
  const [monthly, b] = [walks.a, walks.b].map((walk) => walk.map((value) => 100 * Math.exp(value / 50)));
  const a = monthly.map((value, row) => (row % 3 === 2 ? value : null));
  const data = { date: a.map((_, row) => new Date(Date.UTC(1980, row, 1))), a, b };
  const graph = await discoveryOn(HOST).discover(data, { lags: 1, transform: "returns" });
  const [{ size, response }] = (await estimateResponses(graph, data)).responses;
  const expected = (mean(a.filter(Boolean)) * Math.sqrt(3)) / 50;
  expect([size / expected, response[0].estimate / size]).toEqual([expect.closeTo(1, 0.4), expect.closeTo(1)]);
});

it("a graph of categories alone is refused a grid of responses", async () => {
  const labels = sample({ a: noise }, 200).a.map((value) => "xyz"[Math.floor(Math.abs(7 * value)) % 3]);
  const data = { date: days(200), a: labels, b: labels.toReversed() };
  await expect(estimateResponses(graphOf(["a_lag1 -> b"]), data)).rejects.toThrow("need series of numbers");
});

it("a led series says how much better its forecast is on later rows", async () => {
  const data = dated({ x: noise, y: (_row, random, before) => before.x + random.gaussian() }, 600);
  const graph = await discoveryOn(HOST).discover(data, { lags: 1 });
  expect(graph.getNodeAttribute("y", "forecast")).toEqual({ gain: expect.closeTo(0.5, 0.5), rows: 180 });
  expect(graph.getNodeAttribute("x", "forecast")).toBeUndefined();
});
