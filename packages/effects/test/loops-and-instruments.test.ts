import { CONFOUNDED, DIRECTED, GIVEN, NO_KNOWLEDGE, UNTESTED } from "@causeflow/graph";
import { createRandom, mean } from "@causeflow/numerics";
import { engineOn } from "@causeflow/pipeline";
import { prepare } from "@causeflow/prepare";
import { discoverOptions, initialState } from "@causeflow/stage";
import { describe, expect, it } from "vitest";
import { estimateEdgeEffects } from "../src/index.js";
import {
  codesOf,
  estimateEffect,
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

const ASKED = { cause: "x", outcome: "y", ...STEP };
const HIDDEN = { confounded: [{ pair: ["x", "y"] }] };

/** x acts on y with a slope of 0.5, beside a hidden cause. The last instrument `leaks` into y. */
function instrumented(strength: number, { seed = 1, leaks = 0, rows = 1000 } = {}) {
  const { hidden, ...data } = sample(
    {
      z: noise,
      v: noise,
      w: noise,
      hidden: noise,
      x: ({ z, v, w, hidden }, random) => strength * (z + v + w) + hidden + 0.5 * random.gaussian(),
      y: ({ x, w, hidden }, random) => 0.5 * x + leaks * w + hidden + 0.5 * random.gaussian(),
    },
    rows,
    seed,
  );
  return data;
}

/** y = forward × x + noise and x = back × y + u + noise, at rest; c follows y. */
function looped(forward: number, back: number, shape: "skewed" | "gaussian") {
  const random = createRandom(2);
  const draw = () => (shape === "skewed" ? -Math.log(random.unit()) : random.gaussian());
  const rows = Array.from({ length: 1500 }, () => {
    const [u, v] = [random.gaussian(), random.gaussian()];
    const [own, other] = [u + draw(), v + draw()];
    const x = (own + back * other) / (1 - forward * back);
    return { u, v, x, y: forward * x + other, c: forward * x + other + draw() };
  });
  return Object.fromEntries((["u", "v", "x", "y", "c"] as const).map((name) => [name, rows.map((row) => row[name])]));
}

/** The state after the stage that sizes the edges. */
async function sized(data: Record<string, number[]>, edges: string[], options: object, feedback?: object[]) {
  const { dataset, nodes: names } = prepare(data);
  const nodes = names.map((name) => ({ name, column: name, lag: 0 }));
  const start = initialState({ dataset, nodes, knowledge: NO_KNOWLEDGE }, discoverOptions.parse(options), []);
  start.edges = edges
    .map((edge) => edge.split(" "))
    .map(([source, mark, target]) => ({
      source,
      target,
      marks: mark === "->" ? DIRECTED : CONFOUNDED,
      evidence: { ...GIVEN, ...UNTESTED },
    }));
  start.attributes = { feedback } as never;
  return engineOn(HOST).run([estimateEdgeEffects], start, { emit() {}, halt: new AbortController().signal });
}

describe("an instrument", () => {
  it("gives the slope past a hidden cause, named or drawn", async () => {
    const data = instrumented(0.7);
    const named = await estimateEffect(foundOf(["z -> y"], ["x"]), data, { ...ASKED, instruments: ["z -> x"] });
    for (const effect of [named, await estimateEffect(graphOf(["z -> x", "x -> y"], HIDDEN), data, ASKED)]) {
      expectAround(effect, 0.5, 0.3);
      expect([effect.identified, codesOf(effect)]).toEqual([true, ["instrumented"]]);
    }
    const { y } = await whatIf(graphOf(["x -> y"]), data, {
      set: { x: (value) => value + 1 },
      instruments: ["z -> x", "v -> x"],
    });
    expect(mean(y) - mean(data.y)).toBeCloseTo(0.5, 0.7);
    await expect(estimateEffect(graphOf(["x -> y"]), data, { ...ASKED, instruments: ["Z -> x"] })).rejects.toThrow(
      'Did you mean "z"',
    );
  });

  it("that is weak is said to be, and is never sure of a wrong figure", async () => {
    let inside = 0;
    for (let seed = 0; seed < 20; seed++) {
      const effect = await estimateEffect(graphOf(["x -> y"]), instrumented(0.05, { seed, rows: 200 }), {
        ...ASKED,
        instruments: ["z -> x"],
      });
      expect(codesOf(effect)).toEqual(["weak-instrument"]);
      inside += Number(effect.low < 0.5 && 0.5 < effect.high);
    }
    expect(inside).toBeGreaterThanOrEqual(18);
  });

  it("that the others contradict is named", async () => {
    const instruments = ["z -> x", "v -> x", "w -> x"];
    const effect = await estimateEffect(graphOf(["x -> y"]), instrumented(0.7, { leaks: 0.6 }), {
      ...ASKED,
      instruments,
    });
    expect(effect.notices.find(({ code }) => code === "contradicted-instrument")?.columns).toEqual(["w", "x"]);
    expect([effect.identified, effect.low < 0.55]).toEqual([false, true]);
  });

  it("sizes the edge, which has no slope beside a hidden cause without one", async () => {
    const data = instrumented(0.7);
    const { edges } = await sized(data, ["z -> x", "x -> y", "x <-> y"], { instruments: ["z -> x"] });
    expectAround(edges[1].evidence.effect, 0.5, 0.3);
    expect(edges[2].evidence.effect).toBeUndefined();
    const weak = await sized(instrumented(0), ["z -> x", "x -> y"], { instruments: ["z -> x"] });
    expect([weak.edges[1].evidence.effect, weak.notices]).toMatchObject([
      undefined,
      [{ code: "weak-instrument", columns: ["z"] }],
    ]);
    expect((await sized(data, ["x -> y", "x <-> y"], {})).edges[0].evidence.effect).toBeUndefined();
  });
});

describe("a loop", () => {
  const LOOP = ["u -> x", "x -> y", "y -> x", "y -> c"];

  it("is followed to its resting point, and is cut where a member is set", async () => {
    const data = looped(0.7, 0.5, "skewed");
    const model = await fitEffects(
      graphOf(["u -> x", "x -> y", "y -> c"], { feedback: [{ source: "y", target: "x" }] }),
      data,
    );
    const around = model.effect({ ...ASKED, cause: "u", outcome: "c" });
    expectAround(around, 0.7 / 0.65, 0.4);
    expect([around.identified, codesOf(around)]).toEqual([true, ["loop"]]);
    expectAround(model.effect(ASKED), 0.7, 0.25);
    expectAround(model.effect({ ...ASKED, cause: "y", outcome: "x" }), 0.5, 0.2);
    expect(mean(model.whatIf({ set: { u: (value) => value + 1 } }).columns.x) - mean(data.x)).toBeCloseTo(
      1 / 0.65,
      0.5,
    );
  });

  it("with Gaussian noise needs a cause of its own for each member", async () => {
    const data = looped(0.7, -0.5, "gaussian");
    expectAround(await estimateEffect(graphOf([...LOOP, "v -> y"]), data, ASKED), 0.7, 0.25);
    const open = await estimateEffect(graphOf(["x -> y", "y -> x"]), data, ASKED);
    expect([open.identified, open.high, codesOf(open)]).toEqual([false, Infinity, ["loop", "open-loop"]]);
  });

  it("that has no resting point is refused", async () => {
    const question = { ...ASKED, cause: "u", instruments: ["u -> x", "v -> y"] };
    await expect(estimateEffect(graphOf(LOOP), looped(2, 1, "gaussian"), question)).rejects.toThrow("no resting point");
  });

  it("has a slope on each arrow", async () => {
    const { edges, attributes } = await sized(looped(0.7, 0.5, "skewed"), ["u -> x", "v -> y", "x -> y"], {}, [
      { source: "y", target: "x" },
    ]);
    expectAround(edges[2].evidence.effect, 0.7, 0.12);
    expectAround(attributes.feedback?.[0].effect, 0.5, 0.12);
  });
});
