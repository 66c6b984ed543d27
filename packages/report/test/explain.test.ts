import { discover, discoverCpdag, orient } from "@causeflow/causeflow";
import { DOUBTS } from "@causeflow/core";
import { cutAround, withLikelyArrows } from "@causeflow/formats";
import { expect, test } from "vitest";
import { dataFor, ratedResult, resultOf } from "../../formats/test/graphs.js";
import { bytesOf, chain } from "../../pipeline/test/tables.js";
import { explain } from "../src/explanation/explain.js";
import { richResult } from "./results.js";

const data = chain();
const inline = { workers: 1 };
const half = (values, first) => values.map((value, row) => (row < 200 === first ? value : null));
const table = {
  ...data,
  x_cm: data.x.map((value) => 100 * value),
  early: half(data.w.toReversed(), true),
  late: half(data.z.toReversed(), false),
};
const graph = await discover(table, { ...inline, forbid: ["w -- z"], require: ["w -> y"] });

test.each([
  [
    "y",
    "x",
    { verdict: "linked", source: "x", target: "y" },
    /^x -> y has a probability of \d+%.* y and x are linked: .*400 rows\)\. The arrow is x -> y because /,
  ],
  ["w", "y", { verdict: "linked", evidence: { basis: "knowledge" } }, /given, not tested.*background knowledge/],
  [
    "z",
    "x",
    { verdict: "separated", given: ["y"], pValue: expect.any(Number) },
    /not linked: given y, .*\(p = (1|0\.\d+)\)/,
  ],
  ["w", "x", { verdict: "independent", given: [] }, /no dependence \(p above 0\.01\)/],
  ["z", "w", { verdict: "forbidden" }, /forbids both directions/],
  ["x_cm", "y", { verdict: "set-aside", columns: ["x_cm"] }, /x_cm had been set aside\. .*"x"/],
  ["early", "late", { verdict: "untested" }, /share fewer than 20 rows/],
])("%s and %s, from the graph and from its JSON", (a, b, expected, sentence) => {
  expect(explain(graph, a, b)).toMatchObject({ ...expected, pair: [a, b], sentence: expect.stringMatching(sentence) });
  expect(explain(JSON.parse(bytesOf(graph)), a, b)).toEqual(explain(graph, a, b));
});

test("an arrow from a lagged copy is put down to time", async () => {
  const lagged = await discover({ lead: data.x.slice(1), follow: data.y.slice(0, -1) }, { ...inline, lags: 1 });
  expect(explain(lagged, "follow", "lead_lag1").sentence).toMatch(/because lead_lag1 comes earlier in time/);
});

test("an open edge of a CPDAG", async () => {
  expect(explain(await discoverCpdag(data, inline), "x", "y").sentence).toMatch(/direction open/);
});

test("a stopped run claims no independence that it has not tested", async () => {
  expect(explain(await discover(data, { stop: AbortSignal.abort() }), "x", "y").verdict).toBe("untested");
});

test("nor does a graph that was only directed", async () => {
  const dag = await orient({ nodes: [{ key: "x" }, { key: "y" }], edges: [] }, data, inline);
  expect(explain(dag, "x", "y").verdict).toBe("not-given");
});

test("a link dropped as unstable", () => {
  const json = JSON.parse(bytesOf(graph));
  json.attributes.unstable = [{ pair: ["x", "w"], link: 0.29 }];
  expect(explain(json, "w", "x").sentence).toMatch(/only 29% of the subsamples/);
});

test("unknown names, one name twice and another tool's graph are refused", () => {
  expect(() => explain(graph, "x", "q")).toThrow(/no variable "q"/);
  expect(() => explain(graph, "x", "x")).toThrow(/two different/);
  expect(() => explain({ nodes: [], edges: [] }, "x", "y")).toThrow(/Only a causeflow result/);
});

test.each([
  [
    "ash",
    "birch",
    "linked",
    /independent of the cause.*ash \(in log returns\) lowers birch by 0\.52 .*0\.44 to 0\.6\)\. It acts on the mean/,
  ],
  [
    "cedar",
    "birch",
    "linked",
    /because the condition "felled" acts on birch.*only part of the period, from 2020-03-02\.$/,
  ],
  [
    "elm",
    "cedar",
    "linked",
    /not decided: the other direction.*; and the way a column.*If the arrow is right.*sign is unclear/,
  ],
  ["pine", "oak", "confounded", /^pine and oak go together \(largest p = 1\.0e-5.*hidden common cause/],
  ["pine", "yew", "shared-factor", /only through hidden factor 1 and hidden factor 2/],
  ["oak", "fir", "linked", /fir_lag1 -> oak .*spread of oak, not on its mean.*fir_lag2 -> oak/],
  ["oak", "fir_lag2", "linked", /^oak and fir_lag2 are linked[^1]*$/],
  ["fir", "fir", "linked", /fir_lag1 -> fir because/],
  ["fir", "ash", "shared-factor", /No link was found at any other lag\.$/],
  ["fir_lag1", "oak_lag1", "both-past", /Ask about fir and oak/],
])("%s and %s in a result with every kind of finding", (a, b, verdict, sentence) => {
  expect(explain(richResult(), a, b)).toMatchObject({ verdict, sentence: expect.stringMatching(sentence) });
});

test("the links at other lags, and the grave notices on either variable, come with the verdict", () => {
  expect(explain(richResult(), "fir", "oak")).toMatchObject({ source: "fir_lag1", further: [{ source: "fir_lag2" }] });
  expect(explain(richResult(), "elm", "ash").warnings).toMatchObject([{ code: "ceiling" }]);
  expect(explain(richResult(), "birch", "ash")).not.toHaveProperty("warnings");
});

test("every doubt has its words, and one from a later release keeps its code", () => {
  for (const [code, words] of [...Object.entries(DOUBTS), ["constructor", "constructor"]]) {
    const doubted = resultOf([["a", "b", { decided: false, doubts: [code] }]]);
    expect(explain(doubted, "a", "b").sentence).toContain(`It is not decided: ${words}.`);
  }
});

test("independence is not called plain where the tests allowed for something", () => {
  const factors = [{ name: "f", share: 0.2, loadings: { a: 0.5 } }];
  const adjusted = resultOf([], { nodes: ["a", "constructor"], factors, options: { alpha: 0.01, adjust: ["batch"] } });
  expect(explain(adjusted, "a", "constructor").sentence).toMatch(/allowing for batch and the hidden factors, they/);
});

test("an edge with none of the later attributes, and one that a user added, are explained", () => {
  const plain = resultOf([["a", "b", { decided: false, confidence: 0.6 }]], { nodes: ["c"] });
  plain.addEdge("b", "c");
  expect(explain(plain, "a", "b").sentence).toMatch(
    /this way round, but the data do not decide it \(confidence 60%\)\.$/,
  );
  expect(explain(plain, "b", "c").sentence).toMatch(/added after the search/);
});

test("an arrow's account opens with its probability, and tells a sure link from a sure direction", () => {
  const sentence = (a, b) => explain(ratedResult(), a, b).sentence;
  expect(sentence("a", "b")).toMatch(
    /^a -> b has a probability of 98%: it is decided\..* by 0.002 with a as the cause, and by 0.031 with b/,
  );
  expect(sentence("b", "c")).toMatch(
    /^b -> c has a probability of 80%: it is likely\. A direct link, either way, has 85%/,
  );
  expect(sentence("c", "d")).toMatch(/it is a guess\. The link is sure \(99%\), though its direction is not/);
  expect(sentence("d", "e")).toMatch(/because an instrument, [^.]* both\. /);
});

test("loops and hidden causes are told beside a pair's arrow", () => {
  const graph = ratedResult();
  expect(explain(graph, "b", "a")).toMatchObject({
    source: "a",
    further: [{ source: "b", feedback: true, loop: ["a", "b", "a"] }],
  });
  expect(explain(graph, "b", "d").sentence).toContain("It closes the feedback loop b -> c -> d -> b.");
  expect(explain(graph, "b", "c").sentence).toContain("It is part of the feedback loop b -> c -> d -> b.");
  const both = explain(graph, "d", "e");
  expect(both).toMatchObject({ verdict: "linked", further: [{ verdict: "confounded" }] });
  expect(both.sentence).not.toContain("should not move");
});

test("a link that was left out is not put down to a test", () => {
  expect(explain(withLikelyArrows(ratedResult(), 0.7), "c", "d")).toMatchObject({
    verdict: "below-threshold",
    probability: 0.55,
  });
  const separations = [{ pair: ["a", "b"], given: [], pValue: 0.004, stage: "verdict", probability: 0.1 }];
  const { verdict, sentence } = explain(resultOf([], { nodes: ["a", "b"], separations }), "a", "b");
  expect([verdict, sentence]).toEqual(["unlikely", expect.stringMatching(/no test parted them.*10%/)]);
});

test("each edge that a user drops is known for that, and so is one that a cut drops", async () => {
  const graph = await discover(
    dataFor(
      resultOf(
        [
          ["a", "b"],
          ["b", "c"],
        ],
        { nodes: ["d"] },
      ),
    ),
    { workers: 1 },
  );
  expect(graph.size).toBe(2);
  for (const { source, target } of graph.edgeEntries()) {
    const edited = graph.copy();
    edited.dropEdge(source, target);
    expect([explain(edited, target, source).verdict, explain(edited, "a", "d").verdict]).toEqual([
      "removed",
      "independent",
    ]);
  }
  const triangle = resultOf(
    [
      ["a", "b"],
      ["a", "c"],
      ["b", "c"],
    ],
    {
      linked: [
        ["a", "b"],
        ["a", "c"],
        ["b", "c"],
      ],
    },
  );
  cutAround(triangle, ["a"]);
  expect(explain(triangle, "b", "c").verdict).toBe("removed");
});
