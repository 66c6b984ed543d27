// Links that a table plainly shows outlast the account of time, and it still prevents the false ones.
import { discover } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";

const day = (row) => new Date(Date.UTC(2015, 0, 1 + row)).toISOString().slice(0, 10);
const codesOf = (graph) => graph.getAttribute("notices").map(({ code }) => code);
const linksOf = (graph) => graph.mapEdges((_, __, source, target) => [source, target].sort().join(" ")).sort();
const run = (data, options?) => discover(data, { workers: 1, ...options });

/** `make` gives a row from its number, the row before, and a source of uniform noise. */
function table(rows, make, seed = 1) {
  const random = createRandom(seed);
  const made = [];
  for (let row = 0; row < rows; row++) made.push(make(row, made[row - 1], () => random.between(-1.7, 1.7)));
  return Object.fromEntries(Object.keys(made[0]).map((name) => [name, made.map((cells) => cells[name])]));
}

test("noisy readings are linked to their own walks, and the walks to nothing else", async () => {
  const data = table(700, (row, last, noise) => {
    const [x, w] = [(last?.x ?? 0) + 0.3 * noise(), (last?.w ?? 0) + 0.3 * noise()];
    return { date: day(row), x, w, y: x + 2 * noise(), z: w + 2 * noise() };
  });
  expect(linksOf(await run(data))).toEqual(["w z", "x y"]);
});

test("a price that is drawn back to another is linked to it, with lags or without", async () => {
  const data = table(700, (row, last = { leader: 300, follower: 300, other: 300 }, noise) => ({
    date: day(row),
    leader: last.leader + noise(),
    follower: last.follower + 0.15 * (last.leader - last.follower) + noise(),
    other: last.other + noise(),
  }));
  expect(linksOf(await run(data))).toEqual(["follower leader"]);
  const lagged = await run(data, { lags: 1 });
  expect(linksOf(lagged)).toContain("follower leader_lag1");
  expect(codesOf(lagged)).not.toContain("trend");
});

test("a monthly column moves a daily one, and repeats link no two monthly ones", async () => {
  const data = table(1200, (row, last, noise) => {
    const [tariff, quota, fee] = ["tariff", "quota", "fee"].map((name) =>
      day(row).endsWith("-01") ? 0.8 * (last?.[name] ?? 0) + noise() : last[name],
    );
    const wind = noise();
    return { date: day(row), tariff, quota, fee, wind, load: 0.4 * tariff + 0.3 * wind + noise() };
  });
  const links = linksOf(await run(data));
  expect(links.filter((link) => link.includes("load"))).toEqual(["load tariff", "load wind"]);
  // Of the three monthly pairs, chance may link one.
  expect(links.length).toBeLessThanOrEqual(3);
});

test("uneven steps make no link among series that drift between visits", async () => {
  const hours = [0, 0.5, 1, 2, 4, 6, 12, 13, 18, 24];
  const data = table(600, (row, last, noise) => {
    const kept = row % 10 ? Math.exp((hours[(row % 10) - 1] - hours[row % 10]) / 6) : 0;
    const next = (name) => [name, kept * (last?.[name] ?? 0) + Math.sqrt(1 - kept ** 2) * noise()];
    return { dish: `d${Math.floor(row / 10)}`, elapsed: hours[row % 10], ...Object.fromEntries([..."abcd"].map(next)) };
  });
  const graph = await run(data, { series: "dish" });
  expect([graph.nodes(), linksOf(graph)]).toEqual([[..."abcd"], []]);
  expect(codesOf(graph)).toContain("uneven-steps");
});

test("memory on scattered dates is accounted for", async () => {
  const data = table(500, (_, last = { at: 0, a: 0, b: 0, c: 0 }, noise) => ({
    at: last.at + 1 + Math.round(4 * noise() ** 2),
    ...Object.fromEntries([..."abc"].map((name) => [name, 0.8 * last[name] + noise()])),
  }));
  const graph = await run({ ...data, at: data.at.map(day) });
  expect([linksOf(graph), codesOf(graph).includes("memory")]).toEqual([[], true]);
});

test("a design in run order gives the graph of its shuffled rows", async () => {
  const data = table(400, (row, _, noise) => {
    const [heat, load] = [Math.floor(row / 20), 0.2 * (row % 20)];
    const output = (heat * load) / 10 + Math.sin(load) + 0.3 * noise();
    return { heat, load, output, cost: Math.tanh(output - 2) + 0.2 * noise(), wear: load + 0.4 * noise() };
  });
  const rows = createRandom(2).shuffled([...data.heat.keys()]);
  const shuffled = Object.entries(data).map(([name, values]) => [name, rows.map((row) => values[row])]);
  expect((await run(data)).export()).toEqual((await run(Object.fromEntries(shuffled))).export());
});
