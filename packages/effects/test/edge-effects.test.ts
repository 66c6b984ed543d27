import { describe, expect, it } from "vitest";
import { discoveryOn } from "../../pipeline/src/discover.js";
import { days, type Equations, expectAround, graphOf, HOST, noise, sample } from "./effects-worlds.js";

const { discover, orient } = discoveryOn(HOST);

/** The attributes that each of these arrows gets. */
async function edgesOf(edges: string[], data: Parameters<typeof orient>[1], options?: Parameters<typeof orient>[2]) {
  const graph = await orient(graphOf(edges), data, options);
  return edges.map((edge) => graph.getEdgeAttributes(edge.split(" ")[0], edge.split(" ")[2]));
}

describe("an edge's effect", () => {
  it("is its slope in the columns' units with the other parents held, and says what it acts on", async () => {
    const data = sample(
      {
        a: (_, random) => 500 + 100 * random.gaussian(),
        b: ({ a }, random) => (a - 500) / 100 + random.gaussian(),
        s: noise,
        t: noise,
        y: ({ a, b, s, t }, random) =>
          -0.03 * a + b + t + Math.exp(0.7 * (Math.tanh(s) + Math.tanh(t))) * random.gaussian(),
      },
      1500,
    );
    const edges = await edgesOf(["a -> y", "b -> y", "s -> y", "t -> y", "a -> b"], data);
    for (const [at, truth] of [-0.03, 1, 0, 1].entries()) expectAround(edges[at].effect, truth, at ? 0.3 : 0.004);
    expect(edges.map(({ actsOn }) => actsOn)).toEqual(["mean", "mean", "spread", "both", "mean"]);
  });

  it("counts two levels and scales in the caller's order, and is absent for unordered levels", async () => {
    const { arm, grade, colour, y } = sample(
      {
        arm: (_, random) => random.below(2),
        grade: (_, random) => random.below(3),
        colour: (_, random) => random.below(3),
        y: ({ arm, grade, colour }, random) => -2 * arm + grade + (colour % 2) + random.gaussian(),
      },
      600,
    );
    const data = {
      y,
      arm: arm.map((code) => ["no", "yes"][code]),
      dose: grade.map((code) => ["low", "medium", "high"][code]),
      colour: colour.map((code) => ["red", "green", "blue"][code]),
    };
    const graph = await orient(graphOf(["arm -> y", "dose -> y", "colour -> y"]), data);
    expectAround(graph.getEdgeAttributes("arm", "y").effect, -2, 0.5);
    expectAround(graph.getEdgeAttributes("dose", "y").effect, 1, 0.3);
    expect(graph.getEdgeAttribute("colour", "y", "effect")).toBeUndefined();
    expect(graph.getNodeAttribute("dose", "levels")).toEqual(["low", "medium", "high"]);
    expectAround((await edgesOf(["arm -> y"], { y, arm: arm.map((code) => 7 - 4 * code) }))[0].effect, 0.5, 0.15);
  });

  it("leaves out the rows in which an experiment set the effect", async () => {
    const { arm, ...data } = sample(
      {
        arm: (_row, _random, _before, at) => at % 3,
        x: ({ arm }, random) => random.gaussian() + 2 * arm,
        y: ({ x, arm }, random) => (arm === 2 ? -3 : x + 4 * arm) + 0.5 * random.gaussian(),
      },
      450,
    );
    const guide = arm.map((code) => ["control", "heat", "y"][code]);
    expectAround((await edgesOf(["x -> y"], { ...data, guide }, { condition: "guide" }))[0].effect, 1, 0.25);
  });

  it("is not misled by memory", async () => {
    const series: Equations = {
      x: (_row, random, before) => 0.7 * before.x + random.gaussian(),
      y: ({ x }, random, before) => 0.7 * before.y + 0.5 * x + random.gaussian(),
    };
    expectAround((await edgesOf(["x -> y"], { date: days(500), ...sample(series, 500) }))[0].effect, 0.5, 0.25);
  });

  it("is not worked out for PC's own answer", async () => {
    const data = sample({ a: noise, b: noise, c: ({ a, b }, random) => a + b + random.gaussian() }, 200);
    const graph = await discover(data, { stopAfter: "cpdag" });
    expect(graph.mapEdges((_, { effect }) => effect)).toEqual([undefined, undefined]);
  });
});
