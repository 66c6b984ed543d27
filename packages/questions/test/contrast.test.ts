import { createRandom, mean, variance } from "@causeflow/numerics";
import { describe, expect, test } from "vitest";
import { discover, renderContrast } from "../../causeflow/src/index.js";
import { deviateOf, qValuesOf, widthOf } from "../src/significance.js";
import { contrast, day, found, rowsOf } from "./worlds.js";

const condition = "group";
const groupOf = (row) => (row % 2 ? "case" : "control");
const namesIn = (findings) =>
  found(findings)
    .map(({ variable }) => variable)
    .sort();
const chain = ({ push = 0, slope = 0.8, scale = 1, curve = (x) => x }) =>
  rowsOf(600, (noise, row) => {
    const a = noise() + (row % 2) * push;
    const b = (row % 2 ? slope : 0.8) * curve(a) + noise();
    return { group: groupOf(row), a, b, c: 0.8 * b + (row % 2 ? scale : 1) * noise() };
  });

test("the tails agree with R's qt, pt and p.adjust", () => {
  expect([widthOf(10), widthOf(30)]).toEqual([expect.closeTo(2.228, 1), expect.closeTo(2.042, 2)]);
  expect(deviateOf(3.85, 20)).toBeCloseTo(3.29, 1);
  expect([...qValuesOf(Float64Array.of(0.04, Number.NaN, 0.01, 0.03))]).toEqual([0.04, Number.NaN, 0.03, 0.04]);
});

describe("groups that are alike", () => {
  const alike = (rows, draw) =>
    rowsOf(rows, (noise, row) => ({
      group: groupOf(row),
      pair: `p${row >> 1}`,
      ...Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`v${at}`, draw(noise)])),
    }));
  const clearIn = ({ sources }) => sources.filter(({ score }) => score > 2.24).length;

  // Chance gives 10 of 200 such scores.
  test("have no source in the spread of sparse, skewed noise", async () => {
    const rows = alike(120, (noise) => Math.max(0, noise() - 1.2));
    expect(clearIn(await contrast(rows, { condition, exclude: ["pair"] }))).toBeLessThan(18);
  });

  test("have none in that of paired samples", async () => {
    const rows = alike(80, (noise) => noise());
    expect(clearIn(await contrast(rows, { condition, adjust: ["pair"] }))).toBeLessThan(18);
  });
});

describe("between conditions", () => {
  test("a push shifts all that follows, and has one source", async () => {
    const rows = chain({ push: 1 });
    const { shifts, sources, links, baseline } = await contrast(rows, { condition });
    expect([baseline, namesIn(shifts), namesIn(sources), found(links)]).toEqual([
      ["control"],
      ["a", "b", "c"],
      ["a"],
      [],
    ]);
    const [control, pushed] = [0, 1].map((side) => rows.filter((_, row) => row % 2 === side).map(({ b }) => b));
    const { change, high } = shifts.find(({ variable }) => variable === "b");
    expect(change).toBeCloseTo(mean(pushed) - mean(control), 3);
    expect(high - change).toBeCloseTo(1.964 * Math.sqrt((variance(pushed) + variance(control)) / 299), 3);
  });

  test("a link that changes sign is found, whatever the order of rows", async () => {
    const rows = chain({ slope: -0.8 });
    const result = await contrast(rows, { condition });
    expect(found(result.links)).toMatchObject([
      { source: "a", target: "b", before: expect.closeTo(0.8, 0), after: expect.closeTo(-0.8, 0) },
    ]);
    expect(await contrast(rows.toReversed(), { condition })).toEqual(result);
  });

  test("a wider noise is a source, and changes no link", async () => {
    const { shifts, sources, links } = await contrast(chain({ scale: 2 }), { condition });
    expect([namesIn(shifts), namesIn(sources), found(links)]).toEqual([[], ["c"], []]);
  });

  test("a push along a curve changes no link", async () => {
    const { sources, links } = await contrast(chain({ push: 1, curve: (x) => x * x }), { condition });
    expect([namesIn(sources), found(links)]).toEqual([["a"], []]);
  });

  test("a covariate that differs between groups makes no shift, with missing cells too", async () => {
    const rows = rowsOf(90, (noise, row) => {
      const age = 50 + 5 * noise() + 8 * (row % 2);
      return { group: groupOf(row), age, x: row % 7 ? 0.2 * age + noise() : null, y: noise() + 2 * (row % 2) };
    });
    expect(namesIn((await contrast(rows, { condition })).shifts)).toEqual(["age", "x", "y"]);
    expect(namesIn((await contrast(rows, { condition, adjust: ["age"] })).shifts)).toEqual(["y"]);
  });

  test("a variable that the baseline lacks is named, and costs its partners nothing", async () => {
    const rows = chain({ push: 1 }).map((row) => ({ ...row, c: row.group === "case" ? row.c : null }));
    const { sources, notices } = await contrast(rows, { condition });
    expect(sources.map(({ variable }) => variable)).toEqual(["a", "b"]);
    expect(notices).toContainEqual(expect.objectContaining({ code: "not-compared", columns: ["c"] }));
  });

  test("donors, and not their cells, count where a condition is a donor's; pairs are compared within", async () => {
    const donors = rowsOf(40, (noise) => Array.from({ length: 70 }, noise), 2);
    const cells = (count, groupAt) =>
      rowsOf(400, (noise, row) => ({
        group: groupAt(row),
        donor: `d${row % count}`,
        ...Object.fromEntries(
          donors[row % count].map((level, at) => [
            `g${at}`,
            2 * level + noise() + (at === 0 && groupAt(row) === "case"),
          ]),
        ),
      }));
    const nested = cells(8, groupOf);
    expect(namesIn((await contrast(nested, { condition, exclude: ["donor"] })).shifts).length).toBeGreaterThan(20);
    expect(namesIn((await contrast(nested, { condition, adjust: ["donor"] })).shifts)).toEqual([]);
    const paired = await contrast(
      cells(40, (row) => groupOf(Math.floor(row / 40))),
      { condition, adjust: ["donor"] },
    );
    expect(paired.shifts[0]).toMatchObject({ variable: "g0", change: expect.closeTo(1, 0) });
    expect(found(paired.shifts).length).toBeLessThan(3);
  });

  test("a wide screen with no control: each target is its guide's source, and what follows is not", async () => {
    const rows = rowsOf(800, (noise, row) => {
      const genes = [];
      for (let at = 0; at < 70; at++) genes.push(noise() + (at % 2 ? genes[at - 1] : 0) - 3 * (at === 2 * (row % 10)));
      return { group: `g${2 * (row % 10)}`, ...Object.fromEntries(genes.map((value, at) => [`g${at}`, value])) };
    });
    const { baseline, shifts, sources } = await contrast(rows, { condition });
    expect([baseline, shifts.length]).toEqual([[], 700]);
    expect(sources.slice(0, 10).filter((source) => source.condition === source.variable)).toHaveLength(10);
    expect(found(sources).filter(({ variable }) => variable.slice(1) % 2).length).toBeLessThan(3);
  });

  test("a gene that falls raises no others in a small panel", async () => {
    const { unit } = createRandom(3);
    const poisson = (rate) => {
      let count = 0;
      for (let left = unit(); left > Math.exp(-rate); left *= unit()) count++;
      return count;
    };
    const rows = rowsOf(1200, (noise, row) => {
      const depth = Math.exp(0.4 * noise());
      const counts = Array.from({ length: 62 }, (_, at) => poisson(depth * (at < 8 ? 6 * (row % 2 ? 0.2 : 1) : 1)));
      return { group: groupOf(row), ...Object.fromEntries(counts.map((count, at) => [`g${at}`, count])) };
    });
    const { shifts } = await contrast(rows, { condition });
    expect(found(shifts).filter(({ change }) => change < -1)).toHaveLength(8);
    expect(found(shifts).length).toBeLessThan(12);
  });
});

describe("in time", () => {
  const series = (signAt, seed = 1) =>
    rowsOf(
      800,
      (noise, row) => ((x) => ({ date: day(row), x, y: 0.4 * signAt(row) * x + noise(), z: noise() }))(noise()),
      seed,
    );
  const flipped = series((row) => (row < 400 ? -1 : 1));

  test("a break is dated, or given", async () => {
    const { split, links } = await contrast(flipped, { split: "auto" });
    expect([split > day(360) && split < day(440), found(links).length]).toEqual([true, 1]);
    expect((await contrast(flipped, { split: new Date(day(400)) })).split).toBe(day(400));
  });

  test("series with memory have no break, and wide intervals", async () => {
    const drifting = (seed) =>
      rowsOf(
        400,
        (noise, row, { x = 0, y = 0 }) => ({ date: day(row), x: 0.9 * x + noise(), y: 0.9 * y + noise() }),
        seed,
      );
    const results = await Promise.all(
      [1, 2, 3, 4, 5, 6].map((seed) => contrast(drifting(seed), { split: "auto", transform: "none" })),
    );
    expect(results.filter(({ split }) => split).length).toBeLessThan(2);
    // A mean of 200 such rows has the variance 1 / (200 × 0.1²), so a difference has the standard error 1.
    const { shifts } = await contrast(drifting(1), { split: day(200), transform: "none" });
    expect(mean(shifts.map(({ low, high }) => (high - low) / 4))).toBeCloseTo(1, 0);
  });

  test.each([
    ["the period", flipped, ["x,y mean"]],
    ["the season", series((row) => (new Date(day(row)).getUTCMonth() % 11 < 5 ? 1 : -1)), ["x,y mean"]],
    ["nothing, and is absent,", series(() => 0), []],
  ])("discover and a link whose sign changes with %s", async (_, rows, links) => {
    const graph = await discover(rows, { workers: 1 });
    expect(graph.mapEdges((edge, { actsOn }) => `${graph.extremities(edge).sort()} ${actsOn}`)).toEqual(links);
  });
});

test.each([
  [{}, "Say what to compare"],
  [{ condition, baseline: "sham" }, 'no baseline "sham". The conditions in "group" are "case", "control"'],
  [{ condition, baseline: "c*" }, "Every condition is in the baseline"],
  [{ condition: "site" }, "only one condition"],
  [{ condition: "x" }, "Too few rows"],
  [{ condition, adjust: ["batch"] }, "cannot be told apart"],
  [{ split: "2000-01-05" }, "leaves 4 rows before"],
  [{ split: "soon" }, 'Cannot read --split "soon"'],
])("%j is refused", async (options, message) => {
  const rows = rowsOf(60, (noise, row) => ({
    date: day(row),
    group: groupOf(row),
    batch: `b${row % 2}`,
    site: "one",
    x: noise(),
    y: noise(),
    z: noise(),
  }));
  await expect(contrast(rows, options)).rejects.toThrow(message);
});

test("progress only rises, and a signal stops the work", async () => {
  const shares = [];
  await contrast(chain({}), { condition, onProgress: ({ share }) => shares.push(share) });
  expect([shares, shares.at(-1)]).toEqual([shares.toSorted((a, b) => a - b), 1]);
  const stop = new AbortController();
  const stopped = contrast(chain({}), { condition, signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
});

test("names stay text in the picture", async () => {
  const rows = chain({ push: 1 }).map(({ group, a, b }) => ({ group: `<i>${group}`, '<b x="&">': a, b }));
  const svg = await renderContrast(await contrast(rows, { condition }), "svg");
  expect(svg).not.toMatch(/<[ib][ >]|&"/);
  expect(svg.match(/&lt;b x=/g)).toHaveLength(2);
});
