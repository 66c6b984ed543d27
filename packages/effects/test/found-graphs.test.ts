import { mean } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import {
  type Equations,
  estimateEffect,
  expectAround,
  foundOf,
  graphOf,
  noise,
  STEP,
  sample,
  whatIf,
} from "./effects-worlds.js";

const ASKED = { cause: "x", outcome: "y", ...STEP };

describe("a link that the search missed", () => {
  const FAINT: Equations = { x: noise, z: noise, y: ({ x }, random) => 0.15 * x + random.gaussian() };

  it("is inside the interval, unless knowledge rules it out", async () => {
    const nodes = ["x", "y", "z"];
    let inside = 0;
    for (let seed = 0; seed < 12; seed++) {
      const { low, high } = await estimateEffect(foundOf([], nodes), sample(FAINT, 200, seed), ASKED);
      inside += Number(low < 0.15 && 0.15 < high && high - low < 0.5);
    }
    expect(inside).toBeGreaterThanOrEqual(11);
    for (const graph of [foundOf([], nodes, { tiers: [["y", "z", "gone"], ["x"]] }), graphOf([], {}, nodes)]) {
      expect(await estimateEffect(graph, sample(FAINT, 200), ASKED)).toMatchObject({ estimate: 0, low: 0, high: 0 });
    }
  });

  it("adds to the paths that were found, and is not mistaken for a common cause that was missed too", async () => {
    const data = sample(
      {
        w: noise,
        x: ({ w }, random) => w + random.gaussian(),
        m: ({ x }, random) => x + random.gaussian(),
        y: ({ x, m, w }, random) => 0.4 * x + m + w + 0.5 * random.gaussian(),
      },
      1000,
    );
    expectAround(await estimateEffect(foundOf(["w -> x", "x -> m", "m -> y"]), data, ASKED), 1.4, 0.6);
    expect((await estimateEffect(foundOf(["x -> m", "m -> y", "x -> y"], ["w"]), data, ASKED)).estimate).toBeCloseTo(
      1.4,
      0.5,
    );
  });
});

it("an interval reaches as far as the arrow's probability demands", async () => {
  const data = sample({ x: noise, y: ({ x }, random) => x + random.gaussian() }, 500);
  const ask = (probability: number, question = ASKED) => {
    const graph = foundOf(["x -> y"]);
    graph.edges[0].attributes = { probability, linkProbability: 1, decided: probability >= 0.9 } as never;
    return estimateEffect(graph, data, question);
  };
  const [sure, likely, open] = [await ask(0.99), await ask(0.93), await ask(0.6)];
  expect(sure.low).toBeGreaterThan(0.8);
  expect(likely.low).toBeLessThan(0.05);
  expect([sure, likely, open].map(({ identified }) => identified)).toEqual([true, true, false]);
  const back = { ...ASKED, cause: "y", outcome: "x" };
  expectAround(await ask(0.99, back), 0, 0.2);
  expect((await ask(0.6, back)).high).toBeGreaterThan(0.5);
});

it("an effect can be watched, and cancelled while it runs", async () => {
  const [graph, data] = [foundOf(["x -> y"]), sample({ x: noise, y: ({ x }, random) => x + random.gaussian() }, 100)];
  const shares: number[] = [];
  await estimateEffect(graph, data, { ...ASKED, onProgress: ({ share }) => shares.push(share) });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect([shares.length > 10, shares.at(-1)]).toEqual([true, 1]);
  const control = new AbortController();
  const cancelled = estimateEffect(graph, data, {
    ...ASKED,
    signal: control.signal,
    onProgress: () => control.abort(),
  });
  await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
});

it("what-if keeps counts whole and costs above zero, and their means right", async () => {
  const equations: Equations = {
    x: noise,
    visits: ({ x }, random) =>
      Array.from({ length: 30 }, random.unit).filter((draw) => draw < Math.exp(-3 - 0.7 * x)).length,
    cost: ({ x }, random) => random.below(2) * Math.exp(2 - 0.7 * x + 0.5 * random.gaussian()),
  };
  const { visits, cost } = await whatIf(graphOf(["x -> visits", "x -> cost"]), sample(equations, 1500), {
    set: { x: 1 },
  });
  expect(visits.every((count) => Number.isInteger(count) && count >= 0) && cost.every((own) => own >= 0)).toBe(true);
  const twin = sample(equations, 1500, 1, { x: () => 1 });
  expect(mean(visits) / mean(twin.visits)).toBeCloseTo(1, 0.5);
  expect(mean(cost) / mean(twin.cost)).toBeCloseTo(1, 0.3);
});
