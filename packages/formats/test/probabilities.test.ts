import { render } from "@causeflow/report";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cutAround, edgesOf, FORMATS, loopsAmong, parseGraph, withFeedback, withLikelyArrows } from "../src/index.js";
import { largeResult, linksOf, ratedResult, richResult } from "./graphs.js";

const arrowsOf = (graph) => linksOf(withFeedback(graph));

test("the table leads with the probability, and shows the loops", async () => {
  expect(await render(ratedResult(), "table")).toMatchInlineSnapshot(`
    "from       to  probability  either way  effect  basis           strength  p-value  rows  note
    a     ->   b          0.98        1.00   +0.75  direction-test      0.20     2e-7   300
    d     ->   e          0.95        0.99          instrument          0.50     2e-7   300
    b     ->   a          0.92        1.00          direction-test      0.50     2e-7   300  closes a loop
    b     ~>   c          0.80        0.85   -0.50  direction-test      0.50     2e-7   300  likely: weak-link
    c     -?>  d          0.55        0.99          direction-test      0.90     2e-7   300  sure link; guess: direction
    d     -?>  b          0.40        0.60          direction-test      0.50     2e-7   300  closes a loop; guess: weak-link
    d     <->  e          0.85                                          0.45     1e-5   300  hidden cause

    Loop: a -> b -> a
    Loop: b -> c -> d -> b

    5 variables, 6 edges (1 likely, 2 guesses), 2 loops, 1 confounded pair, from 300 rows.
    Expected to be wrong: about 1.4 of the 6 arrows shown, and about 0.2 of the 3 decided.
    1 link is sure, though its direction is not.
    probability: that the arrow is real and points this way. either way: that the two are directly linked.
    ~> likely: a probability from 0.7 up to the 0.9 of a decided arrow.
    -?> a guess: a probability under 0.7.
      weak-link: the link is too weak to rule out chance.
      direction: the other direction fits nearly as well.
    <-> a hidden cause acts on both. Neither acts on the other, unless an arrow above says so.
    effect: mean change for one unit of the cause.
    "
  `);
});

test("a picture draws a likely arrow between a decided one and a guess, and a loop as a loop", async () => {
  const dot = await render(ratedResult(), "dot");
  const lineOf = (from, to) => dot.match(new RegExp(`"${from}" -> "${to}" .*`))[0];
  expect(lineOf("a", "b")).not.toContain("style");
  expect(lineOf("b", "c")).toMatch(/dashed.*label=" 0.80 "/);
  expect(lineOf("c", "d")).toMatch(/dotted.*label=" 0.55 \(link 0.99\) "/);
  expect(lineOf("b", "a")).toMatch(/feedback=true.*label=" 0.92, loop "/);
  const svg = await render(ratedResult(), "svg");
  expect(svg.match(/class="edge/g)).toHaveLength(7);
  expect(svg).toMatch(/about 1.4 of the 6 arrows.*Dashed: likely.*closes a feedback loop/s);
});

test.each(["dot", "csv", "tsv"])("%s reads back with its probabilities, loops and hidden causes", async (format) => {
  const summary = (graph) => [
    edgesOf(withFeedback(graph))
      .map((edge) => [edge.source, edge.target, edge.probability, edge.linkProbability, edge.feedback])
      .sort(),
    graph.getAttribute("confounded").map(({ pair, probability }) => [pair, probability]),
  ];
  expect(summary(await parseGraph(await render(ratedResult(), format)))).toEqual(summary(ratedResult()));
});

test("SIF names an arrow's standing, and reads back with its loops", async () => {
  const sif = await render(ratedResult(), "sif");
  expect(sif).toMatch(/a\tactivates\tb\nb\tlikely-represses\tc\nc\tmay-cause\td\n.*b\tfeedback-causes\ta/s);
  expect((await parseGraph(sif)).getAttribute("feedback")).toMatchObject([
    { source: "b" },
    { source: "d", decided: false },
  ]);
});

test("CSV keeps the noise's dependence, and still reads without its probabilities", async () => {
  const csv = await render(ratedResult(), "csv");
  const test = (graph) => graph.getEdgeAttribute("a", "b", "test");
  expect(test(await parseGraph(csv))).toEqual(test(ratedResult()));
  const without = csv.replace(/^([^,]*,[^,]*),[^,]*,[^,]*/gm, "$1").replaceAll("\na,", "\n'=a,");
  expect((await parseGraph(without)).hasEdge("=a", "b")).toBe(true);
});

test.each([
  ["graphml", /<edge source="d" target="b">.*>0.4</],
  ["gexf", /source="d" target="b"/],
  ["dagitty", /"d" -> "b" \[probability=0.40,decided=false,feedback=true\]/],
])("%s carries the feedback arrows", async (format, pattern) => {
  expect(await render(ratedResult(), format, { layout: true })).toMatch(pattern);
});

test.each(FORMATS)("minProbability leaves the graph alone, and %s as if it had no such arrows", async (format) => {
  const graph = ratedResult();
  const kept = withLikelyArrows(graph, 0.7);
  expect(await render(graph, format, { minProbability: 0.7 })).toBe(await render(kept, format));
  expect(graph.export()).toEqual(ratedResult().export());
  expect(arrowsOf(kept)).toEqual(["a -> b", "b -> a", "b -> c", "d -> e"]);
});

test("a result records the arrows that it left out, and one without probabilities is refused", async () => {
  const kept = await parseGraph(await render(ratedResult(), "json", { minProbability: 0.8 }));
  expect(kept.getAttribute("separations")).toMatchObject([
    { pair: ["c", "d"], stage: "threshold", probability: 0.55 },
    { pair: ["b", "d"], stage: "threshold", probability: 0.4 },
  ]);
  expect(await render(kept, "table")).toContain("under 0.8 are left out");
  await expect(render(richResult(), "table", { minProbability: 0.5 })).rejects.toThrow(/no probabilities/);
});

test("a neighbourhood keeps its own feedback arrows, and their other ends", () => {
  const graph = ratedResult();
  cutAround(graph, ["d"]);
  expect(arrowsOf(graph)).toEqual(["c -> d", "d -> b", "d -> e"]);
  expect(graph.getAttribute("feedback")).toHaveLength(1);
});

test("a feedback arrow's loop is a shortest cycle through it", () => {
  const node = fc.integer({ min: 0, max: 5 }).map(String);
  const property = fc.property(fc.array(fc.tuple(node, node), { minLength: 1, maxLength: 12 }), (pairs) => {
    const edges = pairs.map(([source, target], at) => ({ source, target, directed: true, feedback: at === 0 }));
    const [source, target] = pairs[0];
    const reaches = (from, steps) =>
      steps === 0 ? from === source : pairs.some(([a, b]) => a === from && reaches(b, steps - 1));
    const shortest = [0, 1, 2, 3, 4, 5].find((steps) => reaches(target, steps));
    const [loop] = loopsAmong(edges);
    expect(loop && loop.length - 2).toBe(shortest);
    for (const [at, name] of loop?.slice(1).entries() ?? []) expect(pairs).toContainEqual([loop[at], name]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a large graph's SVG counts its unlinked variables, and draws the rest", async () => {
  const graph = largeResult(5);
  for (let at = 0; at < 80; at++) graph.addNode(`alone${at}`);
  const svg = await render(graph, "svg");
  expect(svg.match(/class="node/g)).toHaveLength(5);
  expect(svg).toContain("80 variables linked to no other");
});
