import { mean } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import {
  codesOf,
  days,
  type Equations,
  estimateEffect,
  expectAround,
  fitEffects,
  graphOf,
  noise,
  STEP,
  sample,
  whatIf,
} from "./effects-worlds.js";

const CURVED: Equations = {
  z: noise,
  x: ({ z }, random) => z + random.between(-1.5, 1.5),
  m: ({ x }, random) => 2 * Math.tanh(x) + 0.4 * Math.exp(0.5 * Math.tanh(x)) * random.gaussian(),
  y: ({ m, z }, random) => (m * m) / 2 + m + z + 0.3 * random.gaussian(),
};
const CURVED_GRAPH = graphOf(["z -> x", "x -> m", "m -> y", "z -> y"]);
const CHAIN: Equations = {
  a: noise,
  b: ({ a }, random) => a + random.gaussian(),
  c: ({ b }, random) => b + random.gaussian(),
};

const distance = (a: ArrayLike<number>, b: number[]) => mean(b.map((value, row) => Math.abs(value - a[row])));

describe("a total effect", () => {
  const data = sample(CURVED, 1000);
  const [low, high] = [-1, 0.5].map((value) => mean(sample(CURVED, 20_000, 2, { x: () => value }).y));
  const question = { cause: "x", outcome: "y", from: -1, to: 0.5 };

  it("is what happens when the cause is set, through curves and past a common cause", async () => {
    const effect = await estimateEffect(CURVED_GRAPH, data, question);
    expectAround(effect, high - low, 0.6);
    expect(effect).toMatchObject({ identified: true, notices: [] });
  });

  it("lies inside its interval in nearly all small samples", async () => {
    let inside = 0;
    for (let seed = 0; seed < 20; seed++) {
      const effect = await estimateEffect(CURVED_GRAPH, sample(CURVED, 120, 10 + seed), question);
      inside += Number(effect.low < high - low && high - low < effect.high);
    }
    expect(inside).toBeGreaterThanOrEqual(17);
  });

  it("does not depend on the order of the rows or the columns", async () => {
    const turned = Object.fromEntries(
      Object.entries(data)
        .map(([name, values]) => [name, values.toReversed()] as const)
        .reverse(),
    );
    expect(await estimateEffect(CURVED_GRAPH, turned, question)).toEqual(
      await estimateEffect(CURVED_GRAPH, data, question),
    );
  });

  it("runs between the quartiles, is nil against the arrows, and says when it leaves the data", async () => {
    const model = await fitEffects(CURVED_GRAPH, data);
    const { from, to } = model.effect({ cause: "x", outcome: "m" });
    expect([from, to].map((end) => data.x.filter((value) => value < Number(end)).length)).toEqual([250, 750]);
    expect(model.effect({ cause: "y", outcome: "x" })).toMatchObject({
      estimate: 0,
      low: 0,
      high: 0,
      identified: true,
    });
    expect(codesOf(model.effect({ cause: "x", outcome: "m", to: 50 }))).toEqual(["out-of-range"]);
  });

  it("has a curve and a mechanism that follow the true ones", async () => {
    const model = await fitEffects(CURVED_GRAPH, data);
    const { points } = model.doseResponse({ cause: "x", outcome: "m" });
    const truth = points.map(({ value }) => 2 * Math.tanh(Number(value)));
    expect(points.filter((point, at) => point.low < truth[at] && truth[at] < point.high).length).toBeGreaterThan(17);
    const { parents, location, scale } = model.mechanism("m");
    expect(parents).toEqual(["x"]);
    expect(location({ x: 1 })).toBeCloseTo(2 * Math.tanh(1), 0.7);
    expect(scale({ x: 1 }) / scale({ x: -1 })).toBeCloseTo(Math.exp(Math.tanh(1)), 0);
  });

  it("is not moved by a slip or by gaps", async () => {
    const spoilt = { ...data, y: data.y.with(3, 1e9), m: data.m.map((value, row) => (row % 7 ? value : Number.NaN)) };
    const effect = await estimateEffect(CURVED_GRAPH, spoilt, question);
    expectAround(effect, high - low, 0.7);
    expect(codesOf(effect)).toEqual(["wild-values"]);
  });

  it("follows data and graphs that change between calls", async () => {
    const [own, graph] = [sample(CHAIN, 200), graphOf(["a -> b", "b -> c"])];
    const ask = async () => (await estimateEffect(graph, own, { cause: "a", outcome: "c", ...STEP })).estimate;
    const first = await ask();
    for (const row of own.c.keys()) own.c[row] *= 2;
    expect(await ask()).toBeCloseTo(2 * first, 3);
    graph.edges.pop();
    expect(await ask()).toBe(0);
  });

  it("runs through exact relations, which a search sets aside", async () => {
    const exact = sample({ a: noise, b: noise, sum: ({ a, b }) => 2 * a + b, copy: ({ sum }) => 3 * sum }, 100);
    const graph = graphOf(["a -> sum", "b -> sum", "sum -> copy"]);
    expect((await estimateEffect(graph, exact, { cause: "a", outcome: "copy", ...STEP })).estimate).toBeCloseTo(6, 3);
  });
});

describe("what the graph leaves open", () => {
  const data = sample(CHAIN, 500);
  const ask = (edges: string[], cause: string, outcome: string) =>
    estimateEffect(graphOf(edges), data, { cause, outcome, ...STEP });

  it.each([[["a -> b", "b ?> c"]], [["c ?> b", "b ?> a"]], [["a -- b", "b -- c"]]])(
    "spans none to all under %j",
    async (edges) => {
      const effect = await ask(edges, "a", "c");
      expect(effect.identified).toBe(false);
      expect(effect.low).toBeLessThanOrEqual(0);
      expect(effect.high).toBeGreaterThan(1);
      expect(codesOf(effect)).toContain("not-identified");
    },
  );

  it("ignores an undecided arrow that changes nothing", async () => {
    expect((await ask(["a ?> b", "b -> c"], "b", "c")).identified).toBe(true);
  });

  it("goes by the front door past a hidden cause, and says so", async () => {
    const { hidden, ...seen } = sample(
      {
        hidden: noise,
        x: ({ hidden }, random) => hidden + 0.5 * random.gaussian(),
        m: ({ x }, random) => x + random.gaussian(),
        y: ({ m, hidden }, random) => 0.5 * m + 2 * hidden + 0.5 * random.gaussian(),
      },
      1000,
    );
    const model = await fitEffects(graphOf(["x -> m", "m -> y"], { confounded: [{ pair: ["x", "y"] }] }), seen);
    expectAround(model.effect({ cause: "m", outcome: "y", ...STEP }), 0.5, 0.4);
    const effect = model.effect({ cause: "x", outcome: "y", ...STEP });
    expect([effect.identified, codesOf(effect)]).toEqual([true, ["front-door"]]);
    expectAround(effect, 0.5, 0.4);
    const beside = await fitEffects(graphOf(["x -> y"], { confounded: [{ pair: ["x", "y"] }] }), seen);
    const entangled = beside.effect({ cause: "x", outcome: "y", ...STEP });
    expect([entangled.identified, entangled.low, entangled.high > 2]).toEqual([false, 0, true]);
  });
});

describe("what else moves the columns", () => {
  const graph = graphOf(["x -> y"]);
  const question = { cause: "x", outcome: "y", ...STEP };

  it("allows for covariates", async () => {
    const data = sample(
      {
        batch: (_row, _random, _before, at) => at % 8,
        age: noise,
        x: ({ batch, age }, random) => Math.sin(batch) + age + random.gaussian(),
        y: ({ x, batch, age }, random) => x + 3 * Math.sin(batch) + age * age + age + 0.5 * random.gaussian(),
      },
      600,
    );
    expectAround(await estimateEffect(graph, data, { ...question, adjust: ["batch", "age"] }), 1, 0.3);
  });

  it("learns from a cause's knock-out, and not from the outcome's", async () => {
    const { arm, ...data } = sample(
      {
        arm: (_row, _random, _before, at) => at % 3,
        x: ({ arm }, random) => (arm === 1 ? -6 + 0.1 * random.gaussian() : random.gaussian()),
        y: ({ x, arm }, random) => (arm === 2 ? -5 * x : Math.max(x, -4)) + 0.3 * random.gaussian(),
      },
      600,
    );
    const guide = arm.map((code) => ["control", "x", "y"][code]);
    const model = await fitEffects(graph, { ...data, guide }, { condition: "guide" });
    expectAround(model.effect(question), 1, 0.3);
    const { y } = model.whatIf({ set: { x: 0 } }).columns;
    expect([...y].filter((_, row) => arm[row] === 2)).toEqual(data.y.filter((_, row) => arm[row] === 2));
    expect(model.effect({ ...question, from: -6, to: 0 }).low).toBeLessThan(4.2);
  });

  it("allows for hidden groups", async () => {
    const shifted =
      (step: number): Equations[string] =>
      ({ group }, random) =>
        3 * ((group + step) % 3) + random.gaussian();
    const others = Object.fromEntries([0, 1, 2, 3, 4, 5].map((step) => [`other${step}`, shifted(step)]));
    const { group, ...data } = sample(
      {
        group: (_row, _random, _before, at) => (at * at + (at >> 1)) % 3,
        ...others,
        x: shifted(0),
        y: ({ x, group }, random) => 0.5 * x + 3 * group + random.gaussian(),
      },
      450,
    );
    const record = { formatVersion: 1, linksGiven: true, groups: [{ name: "group 1", rows: 150, shifts: {} }] };
    expectAround(await estimateEffect(graphOf(["x -> y"], record, Object.keys(others)), data, question), 0.5, 0.5);
  });

  it("allows for hidden factors", async () => {
    const others = Array.from({ length: 8 }, (_, at) => `other${at}`);
    const { factor, ...data } = sample(
      {
        factor: noise,
        ...Object.fromEntries(
          others.map((name): [string, Equations[string]] => [
            name,
            ({ factor }, random) => factor + 0.7 * random.gaussian(),
          ]),
        ),
        x: ({ factor }, random) => factor + 0.7 * random.gaussian(),
        y: ({ x, factor }, random) => 0.5 * x + factor + 0.5 * random.gaussian(),
      },
      500,
    );
    const record = { formatVersion: 1, factors: [{ name: "factor 1", loadings: {}, share: 0.6 }] };
    expectAround(await estimateEffect(graphOf(["x -> y"], record, others), data, question), 0.5, 0.5);
  });
});

describe("series", () => {
  const SERIES: Equations = {
    x: (_row, random, before) => 0.5 * before.x + random.gaussian(),
    y: (_row, random, before) => 0.6 * before.y + before.x + 0.5 * random.gaussian(),
  };
  const graph = graphOf(["x_lag1 -> x", "x_lag1 -> y", "y_lag1 -> y"]);
  const data = { date: days(600), ...sample(SERIES, 600) };

  it("gives the response to a shock, period by period", async () => {
    const model = await fitEffects(graph, data);
    const { response = [], estimate } = model.effect({ cause: "x", outcome: "y", ...STEP, periods: 4 });
    expect(estimate).toBe(0);
    expect(response.map(({ period }) => period)).toEqual([0, 1, 2, 3, 4]);
    for (const { period, ...interval } of response.slice(1))
      expectAround(interval, (0.6 ** period - 0.5 ** period) / 0.1, 0.5);
    expect(model.effect({ cause: "x_lag1", outcome: "y", ...STEP }).estimate).toBeCloseTo(response[1].estimate, 9);
  });

  it("does not take a shared season for an effect", async () => {
    const week = (at: number) => (at % 7 < 2 ? 3 : 0);
    const seasonal: Equations = {
      x: (_row, random, _before, at) => week(at) + random.gaussian(),
      y: ({ x }, random, _before, at) => 0.5 * x + week(at) + random.gaussian(),
    };
    const dated = { date: days(400), ...sample(seasonal, 400) };
    expectAround(await estimateEffect(graphOf(["x -> y"]), dated, { cause: "x", outcome: "y", ...STEP }), 0.5, 0.45);
  });

  it("carries a lasting change through time", async () => {
    const { y } = await whatIf(graph, data, { set: { x: () => 0.5 } });
    expect(distance(y, sample(SERIES, 600, 1, { x: () => 0.5 }).y)).toBeLessThan(0.2);
  });
});

describe("what-if", () => {
  it("gives each row its own twin, in the caller's order, and leaves the rest alone", async () => {
    const data = sample(CURVED, 1000);
    const columns = await whatIf(CURVED_GRAPH, data, { set: { x: (value) => value / 2 } });
    const twin = sample(CURVED, 1000, 1, { x: (value) => value / 2 });
    expect([[...columns.z], [...columns.x]]).toEqual([data.z, twin.x]);
    expect(distance(columns.m, twin.m)).toBeLessThan(0.07);
    expect(distance(columns.y, twin.y)).toBeLessThan(0.15);
    expect([...(await whatIf(CURVED_GRAPH, data, { set: { x: (value) => value } })).y]).toEqual(data.y);
  });

  it("answers in the caller's units under a transform, and for rows that repeat", async () => {
    const power: Equations = {
      x: (_, random) => 100 * Math.exp(random.gaussian()),
      y: ({ x }, random) => x * x * Math.exp(0.2 * random.gaussian()),
    };
    const once = sample(power, 300);
    const data = { x: [...once.x, ...once.x], y: [...once.y, ...once.y] };
    const { y } = await whatIf(graphOf(["x -> y"]), data, { set: { x: (value) => value / 2 }, transform: "log" });
    expect(
      distance(
        y.map((value, row) => value / data.y[row]),
        data.y.map(() => 0.25),
      ),
    ).toBeLessThan(0.02);
  });

  it("keeps a few levels on those levels, and takes them by name", async () => {
    const equations: Equations = {
      drug: (_, random) => random.below(2),
      cured: ({ drug }, random) => Number(random.unit() < 0.2 + 0.5 * drug),
      pain: ({ cured }, random) => 5 - 2 * cured + random.gaussian(),
    };
    const { drug, cured, pain } = sample(equations, 800);
    const data = { drug: drug.map((code) => ["placebo", "aspirin"][code]), cured: cured.map(Boolean), pain };
    const model = await fitEffects(graphOf(["drug -> cured", "cured -> pain"]), data);
    const arms = { cause: "drug", from: "placebo", to: "aspirin" };
    expectAround(model.effect({ ...arms, outcome: "cured" }), 0.5, 0.16);
    expectAround(model.effect({ ...arms, outcome: "pain" }), -1, 0.5);
    const { columns, levels } = model.whatIf({ set: { drug: "aspirin" } });
    expect(levels.cured).toEqual({ 0: "false", 1: "true" });
    expect(cured.every((was, row) => [1, was].includes(columns.cured[row]))).toBe(true);
    expect(mean(columns.cured)).toBeCloseTo(mean(cured.filter((_, row) => drug[row] === 1)), 1);
  });
});

describe("bad questions", () => {
  const data = {
    ...sample(CHAIN, 60),
    colour: Array.from({ length: 60 }, (_, row) => ["red", "green", "blue"][row % 3]),
  };
  const graph = graphOf(["a -> b", "colour -> b"]);
  it.each([
    [graph, { cause: "A", outcome: "b" }, 'Did you mean "a"'],
    [graph, { cause: "c", outcome: "b" }, "not a node"],
    [graph, { cause: "a", outcome: "a" }, "both"],
    [graph, { cause: "a", outcome: "b", to: "lots" }, "holds numbers"],
    [graph, { cause: "a", outcome: "b", to: Number.NaN }, "Option to"],
    [graph, { cause: "a", outcome: "colour" }, "unordered levels"],
    [graph, { cause: "colour", outcome: "b" }, "--from and --to"],
    [graph, { cause: "colour", outcome: "b", from: "red", to: "pink" }, 'no level "pink"'],
    [graphOf(["a -> b", "b -> b"]), { cause: "a", outcome: "b" }, "b -> b"],
    [graphOf(["a -> b", "b -> d"]), { cause: "a", outcome: "b" }, '"d", which the data has no column for'],
  ])("are refused by name: %#", async (own, question, message) => {
    await expect(estimateEffect(own, data, question)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(message),
    });
  });
});
