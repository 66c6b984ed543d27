import { discover } from "@causeflow/causeflow";
import { NOTICES, noticeAbout } from "@causeflow/core";
import { laggedName } from "@causeflow/graph";
import { createRandom } from "@causeflow/numerics";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { AWKWARD_NAMES, dataFor, mixedResult, ratedResult, resultOf, treeOf } from "../../formats/test/graphs.js";
import { render } from "../src/render.js";
import { richData, richResult } from "./results.js";

async function reportOf(graph, options) {
  const html = await render(graph, "html", options);
  const { document } = parseHTML(html);
  const payload = JSON.parse(document.querySelector("#payload").textContent);
  const column = (name) => {
    const { values, offset, levels } = payload.columns.find((packed) => packed.name === name);
    const floats = new Float32Array(new Uint8Array(Buffer.from(values, "base64")).buffer);
    return Array.from(floats, (value) => (levels ? levels[value] : value + offset));
  };
  return { html, document, payload, column };
}

const random = createRandom(3);
const draw = (make) => Array.from({ length: 300 }, (_, row) => make(row));

test("names, notices and settings stay text", async () => {
  const graph = treeOf(AWKWARD_NAMES);
  graph.mergeAttributes({
    notices: AWKWARD_NAMES.map((message, at) => ({ code: "x", message, columns: AWKWARD_NAMES, grave: at % 2 === 0 })),
    factors: AWKWARD_NAMES.slice(5, 9).map((name) => ({ name, share: 0.1, loadings: { [name]: 0.5 } })),
    conditions: AWKWARD_NAMES.slice(6).map((level) => ({
      level,
      rows: 9,
      targets: [level],
      found: [level],
      unmoved: [],
    })),
    options: { require: AWKWARD_NAMES, "<img": 1 },
  });
  const { html, document, payload } = await reportOf(graph, { data: dataFor(graph), title: "</title><b>" });
  expect(payload.nodes.map(({ name }) => name)).toEqual(AWKWARD_NAMES);
  expect(html).not.toContain("<img");
  expect(document.querySelectorAll("script")).toHaveLength(2);
  expect(document.querySelector("h1").textContent).toBe("</title><b>");
  expect(document.querySelector("#notices").textContent).toContain("&amp;");
});

test("rows are sampled together, unlinked columns and identifiers left out", async () => {
  const x = draw(() => random.gaussian());
  const data = {
    id: draw((row) => `patient-${row}`),
    x,
    y: x.map((value) => value ** 2),
    spare: draw(() => random.unit()),
  };
  const { html, payload, column } = await reportOf(resultOf([["x", "y"]], { nodes: ["spare"] }), {
    data,
    plotRows: 50,
  });
  expect(html).toContain("holds sampled data points (50 of 300 rows");
  expect(html).not.toContain("patient-");
  expect(payload.columns.map(({ name }) => name)).toEqual(["x", "y"]);
  expect(column("y")).toEqual(column("x").map((value) => expect.closeTo(value ** 2, 4)));
});

test("the plots show what was analysed: returns and their lags, not prices", async () => {
  const returns = draw(() => 0.01 * random.gaussian());

  const price = returns.map(
    (_, day) => 100 * Math.exp(returns.slice(0, day + 1).reduce((sum, change) => sum + change)),
  );
  const data = {
    date: draw((row) => new Date(Date.UTC(2020, 0, row + 1))),
    price,
    other: draw(() => random.gaussian()),
  };
  const graph = resultOf([[laggedName("price", 1), "price"]], { options: { lags: 1, alpha: 0.01 }, rows: 299 });
  graph.mergeNodeAttributes(laggedName("price", 1), { column: "price", lag: 1 });
  const { column, document } = await reportOf(graph, { data });
  const yesterday = column(laggedName("price", 1));
  for (const [row, today] of column("price").entries()) {
    const day = returns.findIndex((change) => Math.abs(change - today) < 1e-8);
    expect(yesterday[row]).toEqual(day > 1 ? expect.closeTo(returns[day - 1], 7) : Number.NaN);
  }
  expect(document.querySelector(".warning")).toBeNull();
});

test("categories keep their names, unless they are many enough to be subjects; gaps and digits survive", async () => {
  const group = draw((row) => ["wild type", "knockout", null][row % 3]);
  const data = {
    group,
    subject: draw((row) => `mouse-${row % 20}`),
    y: group.map((name) => 1e9 + (name === "knockout" ? 5 : 0) + random.unit()),
  };
  const { html, column } = await reportOf(
    resultOf([
      ["group", "y"],
      ["subject", "y"],
    ]),
    { data },
  );
  const y = column("y");
  expect(column("group").map((name) => name === "knockout")).toEqual(y.map((value) => value > 1e9 + 4));
  expect(column("group").filter((name) => name === undefined)).toHaveLength(100);
  expect(html).not.toContain("mouse-");
});

test("a page without data says so", async () => {
  const graph = mixedResult();
  for (const options of [{}, { data: dataFor(graph), plotRows: 0 }]) {
    const { html, payload } = await reportOf(graph, options);
    expect(html).toContain("This page holds no data points.");
    expect(payload.columns).toEqual([]);
  }
});

test("other data is refused, or flagged if it has the variables", async () => {
  const graph = resultOf([["a", "b"]], { rows: 500 });
  await expect(render(graph, "html", { data: dataFor(resultOf([["a", "c"]])) })).rejects.toThrow(/no variable "b"/);
  expect((await reportOf(graph, { data: dataFor(graph) })).document.querySelector(".warning").textContent).toContain(
    "300 rows",
  );
});

test("a search stopped with every pair still linked gives a page of bounded size", async () => {
  const names = Array.from({ length: 70 }, (_, index) => `v${index}`);
  const edges = names.flatMap((name, index) =>
    names.slice(0, index).map((other) => [other, name, { provisional: true }]),
  );
  const { payload, document } = await reportOf(resultOf(edges, { complete: false }));
  expect(payload.edges).toHaveLength(1000);
  expect(document.querySelector("header").textContent).toMatch(
    /Incomplete.*1,415 provisional edges not shown.*2,415 are only provisional/s,
  );
});

test("the page opens with its grave notices in full, and then with what was found", async () => {
  const graph = richResult();
  const { document } = await reportOf(graph, { data: richData() });
  const [warning, links, hidden, conditions] = [...document.querySelectorAll("header > :not(h1)")].map(
    (part) => part.textContent,
  );
  expect(warning).toMatch(/^Grave notice Many values sit at a ceiling.*It touches elm\.$/);
  expect(links).toMatch(
    /6 links and 1 confounded pair among 8 variables \(1 taken as log returns\), from 300 rows\. 5 are decided.*strongest are ash → birch, birch → cedar and fir → oak \(lag 1\)\. 1 is undecided, because the other direction/,
  );
  expect(hidden).toMatch(
    /2 hidden factors.*\(41% of the variance\) moves all 8 variables together.*moves pine and yew against elm.*oak ↔ pine/,
  );
  expect(conditions).toMatch(/2 conditions, which gave the direction of 1 link.*felled acts on birch/);
  expect(document.querySelector("#conditions").textContent).toContain("did not move its named target fir");
  expect(document.querySelector("#loadings tbody tr:nth-child(3)").textContent).toBe("elm0.65-0.30");
  expect(document.querySelector("#notices").textContent).not.toContain("ceiling");
});

test("a grave notice names every variable that its message cuts short", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `gene${index}`);
  const graph = treeOf(names);
  graph.setAttribute(
    "notices",
    noticeAbout("x", "Doubtful", names).map((notice) => ({ ...notice, grave: true })),
  );
  const { document } = await reportOf(graph);
  expect([...document.querySelectorAll(".warning .help a")].map((link) => link.textContent)).toEqual(names);
});

test("the settings are told in words, and each has its meaning", async () => {
  const { document } = await reportOf(richResult());
  expect(document.querySelector("#settings").textContent).toMatch(
    /kernel test.*less than 1% of the time.*CAREFL-H.*up to 2 steps back/s,
  );
  const rows = [...document.querySelectorAll("#settings > table tr")].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  );
  expect(rows).toContainEqual(["--seed", "7", "Seed of all randomness"]);
  expect(rows.map(([flag]) => flag)).not.toContain("--refine");
});

test("an identifier stays out of the page, even where the graph has it as a node", async () => {
  const data = {
    age: draw(() => random.gaussian()),
    y: draw(() => random.gaussian()),
    record: draw((row) => `MRN-${7000 + row}`),
  };
  const { html, payload } = await reportOf(
    resultOf([
      ["record", "age"],
      ["age", "y"],
    ]),
    { data },
  );
  expect(payload.columns.map(({ name }) => name)).toEqual(["age", "y"]);
  expect(html).not.toContain("MRN-");
});

test("another tool's graph has a report, whatever it keeps under our attributes' names", async () => {
  const graph = treeOf(["a", "b", "c"]);
  graph.replaceAttributes({ notices: 3, factors: "none", options: null, conditions: [1] });
  graph.mergeNodeAttributes("a", { lag: "some", transform: 4 });
  expect((await reportOf(graph, { data: dataFor(graph) })).document.querySelector("header p").textContent).toMatch(
    /^The graph has 2 links among 3 variables\. 2 are directed/,
  );
});

function correlation(x, y) {
  const rows = [...x.keys()].filter((row) => Number.isFinite(x[row] + y[row]));
  const mean = (value) => rows.reduce((sum, row) => sum + value(row), 0) / rows.length;
  const covariance = (a, b) => mean((row) => a[row] * b[row]) - mean((row) => a[row]) * mean((row) => b[row]);
  return covariance(x, y) / Math.sqrt(covariance(x, x) * covariance(y, y));
}

test.each(["covariate", "factor", "past"])("the plots allow for a %s that hides a link's sign", async (kind) => {
  const common = draw(() => random.gaussian());
  if (kind === "past") for (let row = 1; row < 300; row++) common[row] = 0.9 * common[row - 1] + 0.02 * common[row];
  const news = draw(() => random.gaussian());
  const data = {
    x: draw((row) => 3 * common[row] + news[row]),
    y: draw((row) => 3 * common[row] - 0.7 * news[row] + random.gaussian()),
  };
  const attributes = { options: { transform: "none" } };
  if (kind === "covariate") [data.age, attributes.options.adjust] = [common, ["age"]];
  if (kind === "factor") {
    for (const name of "abcdefgh") data[name] = draw((row) => common[row] + 0.3 * random.gaussian());
    attributes.factors = [{ name: "factor 1", share: 0.8, loadings: {} }];
  }
  if (kind === "past") {
    for (const name of "xy") data[name] = data[name].map((value, row) => value + 5 * Math.sin(row / 20));
    data.day = draw((row) => new Date(Date.UTC(2020, 0, row + 1)));
    attributes.notices = [{ code: "memory", message: "", columns: [] }];
  }
  const { column, payload } = await reportOf(resultOf([["x", "y"]], attributes), { data });
  expect(correlation(data.x, data.y)).toBeGreaterThan(0.6);
  expect(correlation(column("x"), column("y"))).toBeLessThan(-0.3);
  expect(payload.columns[0].allowsFor).toMatch(/^(age|the hidden factors|the past)$/);
});

test("a lead's plot allows for the effect's own past", async () => {
  const x = draw(() => random.gaussian());
  const y = [0];
  for (let row = 1; row < 300; row++) y.push(0.9 * y[row - 1] + x[row - 1] + 0.1 * random.gaussian());
  const graph = resultOf(
    [
      ["x_lag1", "y"],
      ["y_lag1", "y"],
    ],
    { nodes: ["x"], options: { lags: 1, transform: "none" } },
  );
  for (const column of "xy") graph.mergeNodeAttributes(`${column}_lag1`, { column, lag: 1 });
  const { column } = await reportOf(graph, { data: { x, y } });
  expect(correlation(x, y.slice(1))).toBeLessThan(0.6);
  expect(correlation(column("x_lag1"), column("y"))).toBeGreaterThan(0.98);
});

test("the opening gives the probabilities, the arrows that should be wrong, and the loops", async () => {
  const { document, payload } = await reportOf(ratedResult());
  expect(document.querySelector("header").textContent).toMatch(
    /6 links and 1 confounded pair.*3 are decided.*a → b \(98%\).*1 is likely.*2 are guesses.*about 1.4 of the 6.*1 link is sure.*2 feedback loops: a → b → a and b → c → d → b/s,
  );
  const opening = payload.edges.map(({ why }) => why[0].slice(0, 6));
  expect(opening).toEqual(["a → b ", "b → c ", "c → d ", "d → e ", "b → a ", "d → b ", "Beside"]);
});

test("a run with no settings lists none but defaults, and its notices say what they mean", async () => {
  const graph = await discover(
    { ...Object.fromEntries(dataFor(treeOf(["a", "b"]))), same: draw(() => 1) },
    { workers: 1 },
  );
  const { document } = await reportOf(graph);
  expect(document.querySelector("#settings > table")?.textContent).toBeUndefined();
  expect(document.querySelector("#settings details").textContent).toMatch(/--alpha.*--max-depth/);
  expect(document.querySelector("#notices b").textContent).toBe(NOTICES.constant);
});

test("hidden groups of rows and the conditions' predictions are shown, and the plots are within the groups", async () => {
  const data = Object.fromEntries(
    [..."abcdefgh"].map((name, at) => [name, draw((row) => (row % 3 === at % 3 ? 3 : 0) + random.gaussian())]),
  );
  const graph = resultOf([["a", "d"]], {
    options: { factors: "auto" },
    groups: [0, 1].map((at) => ({ name: `group ${at + 1}`, rows: 150, shifts: { a: 1 - 2 * at } })),
    conditions: [{ level: "drug", rows: 9, targets: ["a"], found: [], unmoved: [], explained: 0.8 }],
  });
  const { document, column } = await reportOf(graph, { data });
  expect(document.querySelector("#groups").textContent).toMatch(/group 1: 150 rows; high in a.*low in a/);
  expect(document.querySelector("#conditions").textContent).toContain("predicts 80%");
  expect(await render(graph, "table")).toMatch(/group 2, hidden \(150 rows\): a -1.0\n.*predicts 80%/);
  expect(correlation(data.a, data.d)).toBeGreaterThan(0.55);
  expect(Math.abs(correlation(column("a"), column("d")))).toBeLessThan(0.2);
});

test("a series' forecast gain stands beside its leads", async () => {
  const graph = richResult().mergeNodeAttributes("oak", { forecast: { gain: 0.12, rows: 100 } });
  graph.setNodeAttribute("ash", "forecast", "rain");
  const { payload } = await reportOf(graph);
  const words = "The leads into oak cut its squared forecast error by 12%, on 100 later rows.";
  expect(payload.nodes.flatMap(({ forecast }) => forecast ?? [])).toEqual([words]);
  expect(payload.edges.filter(({ why }) => why.join().includes(words)).map(({ lag }) => lag)).toEqual([1, 2]);
  expect(await render(graph, "table")).toContain(words);
});
