// Which direction test runs, and that a graph's edge and a lone pair get the same one.
import { discover, orientPair } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";

const random = createRandom(1);
const draw = (one) => Array.from({ length: 250 }, one);
const [even, normal] = [draw(() => random.between(-2, 2)), draw(random.gaussian)];
const PAIRS = {
  clear: { x: even, y: even.map((value) => 3 * Math.sin(2 * value) + random.between(-1, 1)) },
  faint: { x: even.map((value) => value + 1.2 * random.gaussian()), y: even },
  "linear Gaussian": { x: normal, y: normal.map((value) => value + random.gaussian()) },
};

async function onlyEdge(data, options) {
  const { edges } = (await discover(data, { workers: 1, ...options })).export();
  expect(edges).toHaveLength(1);
  return { direction: edges[0].source === "x" ? "forward" : "backward", ...edges[0].attributes };
}

describe.each(["carefl-h", "carefl-m"])("under %s", (method) => {
  it.each(Object.keys(PAIRS))("two columns get the answer of orientPair: %s", async (name) => {
    const { x, y } = PAIRS[name];
    const { direction, confidence, decided, doubts, flow } = await orientPair(x, y, { method });
    const edge = await onlyEdge({ y, x }, { method });
    expect(edge).toMatchObject({ direction, decided, test: { method, flow } });
    expect(edge.confidence).toBeCloseTo(confidence, 2);
    expect(edge.doubts ?? []).toEqual(doubts);
  });
});

describe("the test on an edge", () => {
  it.each([
    [{}, "carefl-h", "spline"],
    [{ method: "carefl-h" }, "carefl-h", "spline"],
    [{ method: "carefl-m", epochs: 30 }, "carefl-m", "network"],
    [{ method: "anm-mm" }, "anm-mm", "mixture"],
    [{ epochs: 30 }, "carefl-h", "network"],
    [{ prior: "gaussian" }, "carefl-h", "network"],
    [{ trainShare: 0.7 }, "carefl-h", "network"],
    [{ preset: "paper" }, "carefl-h", "network"],
  ])("with %j is %s, by %s", async (options, method, flow) => {
    expect((await onlyEdge(PAIRS.clear, options)).test).toMatchObject({ method, flow });
  });

  it("gives the noise's dependence on the cause, along the arrow and against it", async () => {
    const { forward, backward } = (await onlyEdge(PAIRS.clear)).test.dependence;
    expect(forward).toBeLessThan(backward / 2);
  });

  it("falls to the networks where splines have no clear lead", async () => {
    expect((await onlyEdge(PAIRS["linear Gaussian"])).test).toMatchObject({ method: "carefl-h", flow: "network" });
  });

  it("is not chosen by the backend", async () => {
    expect(await onlyEdge(PAIRS.clear, { backend: "tensorflow" })).toEqual(await onlyEdge(PAIRS.clear));
  });
});
