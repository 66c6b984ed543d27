import { discover, orient } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { arrowsOf, bytesOf } from "../../pipeline/test/tables.js";

const inline = { workers: 1 };
const day = (row) => new Date(Date.UTC(2015, 0, 1 + row)).toISOString().slice(0, 10);
const codesOf = (graph) => graph.getAttribute("notices").map(({ code }) => code);

/** Each rule gives a row's value from the columns so far. `at(name, lag)` reads one, and `noise` is uniform. */
function series(rules, rows = 600, seed = 1) {
  const random = createRandom(seed);
  const columns = Object.fromEntries(Object.keys(rules).map((name) => [name, []]));
  for (let row = 0; row < rows; row++) {
    const at = (name, lag = 0) => columns[name][row - lag] ?? 0;
    for (const name in rules) columns[name].push(rules[name]({ at, row, noise: random.between(-1.7, 1.7) }));
  }
  return { date: Array.from({ length: rows }, (_, row) => day(row)), ...columns };
}

const four = (rule) => Object.fromEntries(["a", "b", "c", "d"].map((name) => [name, (now) => rule(now, name)]));

test.each([
  ["memory", ({ at, noise }, name) => 0.85 * at(name, 1) + noise],
  ["trend", ({ row, noise }) => row / 200 + noise],
  ["weekly-pattern", ({ row, noise }) => (row % 7 < 2 ? 2 : 0) + noise],
  ["yearly-pattern", ({ row, noise }) => 1.5 * Math.sin((2 * Math.PI * row) / 365.25) + noise],
  ["volatility", ({ row, noise }) => Math.exp(Math.sin(row / 23)) * noise],
])("%s makes no link, and is reported", async (code, rule) => {
  const graph = await discover(series(four(rule)), inline);
  expect(arrowsOf(graph)).toEqual([]);
  expect(codesOf(graph)).toContain(code);
});

test("categories that keep their state, or follow the week, are not linked by it", async () => {
  const sticky = ({ at, noise }, name) =>
    Math.abs(noise) > 0.1 && at(name, 1) ? at(name, 1) : noise > 0 ? "up" : "down";
  const weekly = ({ row, noise }) => (noise > (row % 7 < 3 ? 1 : -1) ? "busy" : "calm");
  for (const rule of [sticky, weekly]) {
    // Of six pairs, chance may link one.
    expect((await discover(series(four(rule)), inline)).size).toBeLessThanOrEqual(1);
  }
});

test("a weekend flag keeps its effect", async () => {
  const rules = { weekend: ({ row }) => Number(row % 7 < 2), sales: ({ at, noise }) => 2 * at("weekend") + noise };
  expect((await discover(series(rules), inline)).size).toBe(1);
});

test("subjects' own levels make no link", async () => {
  const data = series(four(({ row, noise }) => 2 * Math.sin(Math.floor(row / 30) ** 2) + noise));
  const subject = data.date.map((_, row) => `s${Math.floor(row / 30)}`);
  const panel = { ...data, subject, date: data.date.map((_, row) => day(row % 30)) };
  expect(arrowsOf(await discover(panel, { ...inline, series: "subject", lags: 1 }))).toEqual([]);
});

/** Subjects with levels of their own, in which a leads b, and c keeps half of its last value. */
function visits(length, subjects) {
  const rules = {
    a: ({ noise }) => noise,
    b: ({ at, noise }) => 0.6 * at("a", 1) + noise,
    c: ({ at, noise }) => 0.5 * at("c", 1) + noise,
    d: ({ noise }) => noise,
  };
  const { date, ...columns } = series(rules, length * subjects);
  const subjectOf = (row) => Math.floor(row / length);
  const shifted = Object.entries(columns).map(([name, values], at) => [
    name,
    values.map((value, row) => value + 2 * Math.sin((subjectOf(row) + 7 * at) ** 2)),
  ]);
  return {
    subject: date.map((_, row) => `s${subjectOf(row)}`),
    date: date.map((_, row) => day(row % length)),
    ...Object.fromEntries(shifted),
  };
}

test.each([4, 6, 12])(
  "histories of %i rows show their true leads, and decide none that their means make",
  async (length) => {
    const graph = await discover(visits(length, 250), { ...inline, lags: 1 });
    const [decided, likely] = [0.9, 0.7].map((least) =>
      graph.filterEdges((_, { probability }) => probability >= least).map((edge) => graph.extremities(edge).join(">")),
    );
    expect(likely).toEqual(expect.arrayContaining(["a_lag1>b", "c_lag1>c"]));
    expect(decided.filter((arrow) => !["a_lag1>b", "c_lag1>c"].includes(arrow))).toEqual([]);
  },
);

test.each([6, 12])("in histories of %i rows, a series' slope on its past is not biased", async (length) => {
  const graph = await discover(visits(length, 400), { ...inline, lags: 1 });
  const { slope, low, high } = graph.getEdgeAttribute("c_lag1", "c", "effect");
  expect([Math.abs(slope - 0.5) < 0.1, low < 0.5, high > 0.5]).toEqual([true, true, true]);
});

test.each([2, 3, 5])(
  "samples that stand together by %i are no series, if their subject is adjusted for",
  async (length) => {
    const { subject, a, d } = visits(length, 200);
    const graph = await discover({ subject, a, d, e: a.toReversed() }, { ...inline, adjust: ["subject"] });
    expect(codesOf(graph)).toEqual(["adjusted"]);
  },
);

test("the order of a panel's rows changes no byte", async () => {
  const panel = visits(5, 60);
  const order = createRandom(2).shuffled(panel.date.keys());
  const shuffled = Object.entries(panel).map(([name, values]) => [name, order.map((row) => values[row])]);
  const [first, second] = await Promise.all(
    [panel, Object.fromEntries(shuffled)].map((data) => discover(data, { ...inline, lags: 1 })),
  );
  expect(bytesOf(second)).toBe(bytesOf(first));
});

const leading = series({
  x: ({ at, noise }) => 0.6 * at("x", 1) + noise,
  y: ({ at, noise }) => 0.8 * at("x") + noise,
  w: ({ noise }) => noise,
  bent: ({ at, noise }) => 0.7 * at("w", 3) ** 2 + noise,
  wide: ({ at, noise }) => (0.2 + Math.abs(at("w", 1))) * noise,
});

test("auto finds curved leads and leads in the spread, and none that passes through the same day", async () => {
  const graph = await discover(leading, { ...inline, lags: "auto" });
  expect(arrowsOf(graph)).toEqual(["w_lag1 -> wide", "w_lag3 -> bent", "x -> y", "x_lag1 -> x"]);
  expect(graph.getEdgeAttributes("w_lag1", "wide")).toMatchObject({ actsOn: "spread", decided: true });
  expect(graph.getEdgeAttributes("w_lag3", "bent")).toMatchObject({ actsOn: "mean", decided: true });
  const reversed = Object.fromEntries(Object.entries(leading).map(([name, values]) => [name, values.toReversed()]));
  expect(bytesOf(await discover(reversed, { ...inline, lags: "auto" }))).toBe(bytesOf(graph));
});

test("knowledge binds the leads, and adds no edge among the copies", async () => {
  const knowledge = { require: ["x -> y", "y_lag1 -> w"], forbid: ["w_lag1 -> wide"] };
  const graph = await discover(leading, { ...inline, lags: 1, ...knowledge });
  expect(arrowsOf(graph)).toEqual(["x -> y", "x_lag1 -> x", "y_lag1 -> w"]);
  expect(codesOf(graph)).toContain("deeper-leads");
});

test("orient directs a given lead by time, and adds none", async () => {
  const given = {
    nodes: ["w", "w_lag1", "wide", "x"].map((key) => ({ key })),
    edges: [{ source: "wide", target: "w_lag1", undirected: true }],
  };
  const graph = await orient(given, leading, { ...inline, lags: 1 });
  expect(arrowsOf(graph)).toEqual(["w_lag1 -> wide"]);
  expect(graph.getEdgeAttributes("w_lag1", "wide").basis).toBe("knowledge");
});

test("a caller's own test decides the leads, given the rest of the past", async () => {
  const isLinked = ({ x, y, given }) => (x === "y_lag1" && y === "x") || (x !== "x_lag1" && !given.includes("x_lag1"));
  const own = (questions) => questions.map((question) => ({ pValue: isLinked(question) ? 0 : 1 }));
  const graph = await discover(leading, { ...inline, columns: ["x", "y"], lags: 1, test: own });
  expect(arrowsOf(graph)).toEqual(["y_lag1 -> x"]);
});

test("resampling tells a link that holds throughout from one that begins halfway", async () => {
  const data = series({
    x: ({ noise }) => noise,
    steady: ({ at, noise }) => at("x") + noise,
    late: ({ at, row, noise }) => (row >= 300 ? at("x", 1) : 0) + noise,
  });
  const graph = await discover(data, { ...inline, lags: 1, resamples: 1 });
  expect(graph.getEdgeAttribute("x", "steady", "period")).toEqual({ holds: "throughout" });
  const { holds, from, to } = graph.getEdgeAttribute("x_lag1", "late", "period");
  expect([holds, from >= day(265) && from <= day(335), to >= day(560)]).toEqual(["in-part", true, true]);
});

test("an edge between series that share their volatility acts on the mean alone", async () => {
  const wild = ({ row, noise }) => Math.exp(Math.sin(row / 23)) * noise;
  const graph = await discover(series({ ...four(wild), e: (now) => now.at("a") + wild(now) }, 1500), inline);
  expect(graph.mapEdges((_, { actsOn }, ...ends) => [ends.slice(0, 2).sort(), actsOn])).toEqual([[["a", "e"], "mean"]]);
});

test("a lead between slow series is not shown again as a link within the row", async () => {
  const slow = ({ at, noise }, name) => 0.85 * at(name, 1) + (name === "b" ? 0.4 * at("a", 1) : 0) + noise;
  const graph = await discover(series(four(slow)), { ...inline, lags: 2 });
  expect(graph.hasEdge("a_lag1", "b")).toBe(true);
  expect(graph.areNeighbors("a", "b")).toBe(false);
});
