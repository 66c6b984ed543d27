import fc from "fast-check";
import { DirectedGraph } from "graphology";
import { expect, test } from "vitest";
import { adjustmentSets, collapseLags, dSeparated } from "../src/index.js";

/** From "a>b b-c a~c": arrows, open edges and confounded pairs. */
function drawn(text, names = []) {
  const links = text
    .split(" ")
    .filter(Boolean)
    .map((link) => link.split(/([>~-])/));
  return {
    attributes: { confounded: links.filter(([, mark]) => mark === "~").map(([a, , b]) => ({ pair: [a, b] })) },
    nodes: [...new Set([...names, ...links.flatMap(([a, , b]) => [a, b])])].map((key) => ({ key })),
    edges: links
      .filter(([, mark]) => mark !== "~")
      .map(([source, mark, target]) => ({ source, target, undirected: mark === "-" })),
  };
}

const NAMES = [..."abcdef"];
const PAIRS = NAMES.flatMap((a) => NAMES.filter((b) => b !== a).map((b) => [a, b]));
const subsets = (items) => items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);
const graphs = (loops) =>
  fc.record({
    arrows: fc.subarray(
      PAIRS.filter(([a, b]) => loops || a < b),
      { minLength: 4, maxLength: 9 },
    ),
    shared: fc.subarray(PAIRS, { maxLength: 2 }),
    pair: fc.constantFrom(...PAIRS),
  });
const graphOf = ({ arrows, shared }) =>
  drawn([...arrows.map((ends) => ends.join(">")), ...shared.map((ends) => ends.join("~"))].join(" "), NAMES);

function below(arrows, start) {
  const found = new Set([start]);
  for (const node of found) for (const [a, b] of arrows) if (a === node) found.add(b);
  return found;
}

/** Every path, as steps with a head or a tail at each end. */
function paths({ arrows, shared }, from, to, seen = [from]) {
  if (from === to) return [[]];
  const steps = [
    ...arrows.flatMap(([a, b]) => [
      [a, false, true, b],
      [b, true, false, a],
    ]),
    ...shared.flatMap(([a, b]) => [
      [a, true, true, b],
      [b, true, true, a],
    ]),
  ].filter(([a, , , b]) => a === from && !seen.includes(b));
  return steps.flatMap((step) =>
    paths({ arrows, shared }, step[3], to, [...seen, step[3]]).map((rest) => [step, ...rest]),
  );
}

/** The definition of sigma-separation, which is that of d-separation where there is no loop. */
function isOpen({ arrows }, path, given) {
  return path.slice(1).every(([node, headOut, , next], at) => {
    const [previous, , headIn] = path[at];
    if (headIn && headOut) return given.some((held) => below(arrows, node).has(held));
    const children = [!headIn && previous, !headOut && next].filter(Boolean);
    return !given.includes(node) || children.every((child) => below(arrows, child).has(node));
  });
}

test("separation agrees with a look at every path, with hidden causes and loops", () => {
  const property = fc.property(graphs(true), (world) => {
    const all = paths(world, ...world.pair);
    for (const given of subsets(NAMES.filter((name) => !world.pair.includes(name))))
      expect(dSeparated(graphOf(world), ...world.pair, given)).toBe(!all.some((path) => isOpen(world, path, given)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("the adjustment sets are the minimal ones that meet the criterion", () => {
  const property = fc.property(graphs(false), (world) => {
    const all = paths(world, ...world.pair);
    const isCausal = (path) => path.every(([, head]) => !head);
    const forbidden = all
      .filter(isCausal)
      .flat()
      .flatMap((step) => [...below(world.arrows, step[3])]);
    const valid = subsets(NAMES.filter((name) => ![...world.pair, ...forbidden].includes(name))).filter((set) =>
      all.every((path) => isCausal(path) || !isOpen(world, path, set)),
    );
    const minimal = valid.filter(
      (set) => !valid.some((other) => other !== set && other.every((name) => set.includes(name))),
    );
    expect(adjustmentSets(graphOf(world), ...world.pair).sort()).toEqual(minimal.sort());
  });
  fc.assert(property, { seed: 2, numRuns: 400 });
});

test("what is hidden, open or in a loop limits adjustment", () => {
  const graph = drawn("x>y u>x u>w w>y");
  expect(adjustmentSets(graph, "x", "y")).toEqual([["u"], ["w"]]);
  expect(adjustmentSets(graph, "x", "y", { hidden: ["u"] })).toEqual([["w"]]);
  expect(adjustmentSets(graph, "x", "y", { limit: 1 })).toHaveLength(1);
  expect(adjustmentSets(drawn("x-y"), "x", "y")).toEqual([]);
  const loop = { ...drawn("x>m m>y"), attributes: { feedback: [{ source: "m", target: "x" }] } };
  expect(adjustmentSets(loop, "x", "y")).toEqual([]);
});

test("open edges are those of a CPDAG, where they can be", () => {
  expect(dSeparated(drawn("a-c b-c"), "a", "b", "c")).toBe(true);
  expect(dSeparated(drawn("a-c b-c"), "a", "b")).toBe(false);
  expect(dSeparated(drawn("a>c b-c"), "a", "b", "c")).toBe(false);
});

test("a lagged arrow holds at every step, however it is written", () => {
  const graph = drawn("x_lag1>x x_lag1>y z_lag2>y", ["z"]);
  for (const form of [graph, collapseLags(graph)]) {
    expect(dSeparated(form, "x_lag1", "y_lag1")).toBe(false);
    expect(dSeparated(form, "x_lag1", "y_lag1", "x_lag2")).toBe(true);
    expect(dSeparated(form, "x", "y", "x_lag1")).toBe(true);
    expect(dSeparated(form, "x", "z_lag3")).toBe(true);
    expect(dSeparated(form, "x", "z_lag3", "y_lag1")).toBe(false);
  }
});

test("collapsing keeps each pair's lags, and the evidence of the likeliest", () => {
  const graph = new DirectedGraph();
  graph.addNode("before", { column: "x", lag: 1 });
  graph.mergeEdge("x", "y", { probability: 0.6 });
  graph.mergeEdge("before", "y", { probability: 0.9 });
  const collapsed = collapseLags(graph);
  expect(collapsed.nodes()).toEqual(["x", "y"]);
  expect(collapsed.getEdgeAttributes("x", "y")).toEqual({ probability: 0.9, lags: [0, 1] });
  expect(graph.order).toBe(3);
});

test("bad questions are named", () => {
  expect(() => dSeparated(drawn("a>b"), "a", "c")).toThrow('no node "c"');
  expect(() => dSeparated(drawn("a>b"), "a", "b", ["a"])).toThrow("more than one");
  expect(() => dSeparated(drawn("a>a_lag1"), "a", "a_lag1")).toThrow("back in time");
});
