// What is done to a table must be shown by the table to be needed.
import { createRandom, ranks } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { day, inSourceOrder, noise, pricesFrom, times } from "../../read/test/helpers.js";
import { prepare } from "../src/prepare.js";

const ROWS = 600;
const date = times(ROWS, day);
const [r, s, t, u] = times(4, (seed) => noise(ROWS, 40 + seed));
const variableOf = ({ dataset }, wanted) => dataset.variables.find(({ name }) => name === wanted);
const changed = ({ nodeAttributes }) => [...nodeAttributes.keys()].sort();

function recur(shocks, next) {
  let last = 0;
  return shocks.map((shock, row) => {
    last = next(last, shock, row);
    return last;
  });
}
const walk = (shocks) => recur(shocks, (last, shock) => last + shock);

describe("levels stay", () => {
  const price = pricesFrom(u);
  const lowest = Math.min(...walk(r));

  it.each([
    ["a rate whose moves keep their size", walk(r).map((level) => 0.5 + 0.1 * (level - lowest))],
    ["a noisy reading", walk(r).map((level, row) => 200 + level + 2 * s[row])],
    ["a slow process", walk(recur(r, (last, shock) => 0.7 * last + shock)).map((level) => 900 + level)],
    ["a trend", r.map((value, row) => 100 + row / 5 + value)],
  ])("in %s, while a price of any name becomes returns", (_, level) => {
    expect(changed(prepare({ date, level, yield: price }))).toEqual(["yield"]);
  });

  it("in two prices that are drawn together", () => {
    const leader = pricesFrom(r);
    const follower = recur(s, (last, shock, row) => last + 0.15 * ((leader[row - 1] ?? 100) - 100 - last) + shock);
    expect(changed(prepare({ date, leader, follower: follower.map((gap) => 100 + gap), price }))).toEqual(["price"]);
  });

  it("in short histories", () => {
    const panel = { run: times(ROWS, (row) => `r${Math.floor(row / 20)}`), price, other: pricesFrom(r) };
    expect(changed(prepare(panel, { series: "run" }))).toEqual([]);
  });
});

describe("mixed frequencies", () => {
  const long = times(900, day);
  const month = long.map((text) => 12 * (Number(text.slice(0, 4)) - 2020) + Number(text.slice(5, 7)));
  const [a, b] = [1, 2].map((seed) => noise(900, seed));
  const carried = month.map((at) => 10 + r[at]);

  it("leave the daily columns their rows, whether the monthly one is carried or stands alone", () => {
    const lone = carried.map((value, row) => (long[row].endsWith("-01") ? value : null));
    for (const monthly of [carried, lone]) {
      const prepared = prepare({ date: long, a, b, monthly });
      expect(inSourceOrder(prepared, "a")).toEqual(a);
      expect(inSourceOrder(prepared, "monthly")).toEqual(carried);
      expect(variableOf(prepared, "monthly").held).toBe(true);
    }
  });

  it("take a monthly column's changes from month to month", () => {
    const prepared = prepare({ date: long, a, b, carried }, { transform: "carried=differences" });
    expect(inSourceOrder(prepared, "carried").at(-1)).toBeCloseTo(r[month.at(-1)] - r[month.at(-1) - 1], 9);
  });

  it("bring a lone daily column to months", () => {
    expect(prepare({ date: long, a, carried }).dataset.rows).toBe(new Set(month).size);
  });
});

describe("a total", () => {
  const total = r.map((value, row) => value + s[row]);

  it("is analysed if a column follows it, and not if one follows its parts or causes them", () => {
    const partsWith = (data) => variableOf(prepare(data), "total")?.derived?.parts;
    expect(partsWith({ r, s, total, y: total.map((value, row) => value + t[row]) })).toEqual(["r", "s"]);
    expect(partsWith({ r, s, total, y: r.map((value, row) => 2 * value + s[row] + t[row]) })).toBeUndefined();
    const [a, b] = [r, s].map((own) => own.map((value, row) => value + t[row]));
    expect(partsWith({ a, b, total: a.map((value, row) => value + b[row]), t })).toBeUndefined();
  });

  it("is found before the transforms, and spreads over one base are each its own", () => {
    const [base, near, far] = [r, s, t].map((shocks) => walk(shocks).map((level) => 70 + level));
    const [x, y] = [near, far].map((rate) => rate.map((value, row) => value - base[row]));
    const { notices } = prepare({ date, base, near, far, x, y }, { transform: ["none", "base=returns", "far=log"] });
    const found = notices.filter(({ code }) => code === "exact-total").map(({ columns }) => columns.join());
    expect(found.sort()).toEqual(["x,base,near", "y,base,far"]);
  });
});

describe("numbers that count the rows", () => {
  const cycle = times(ROWS, (row) => row + 1);
  const [wear, heat] = [r, s].map((errors) => errors.map((error, row) => row / 200 + error));

  it("are a variable if others follow them, or are adjusted for if they are record numbers", () => {
    expect(prepare({ cycle, wear, heat }).nodes).toContain("cycle");
    const { nodes, dataset } = prepare({ serial: cycle.map((count) => 40_000 + count), wear, heat });
    expect(nodes).toEqual(["heat", "wear"]);
    expect(Math.max(...dataset.context[0].values)).toBeLessThanOrEqual(ROWS);
  });

  it("are variables if they are ranks, but not if they number the rows again and again", () => {
    const [a, b, c] = [r, s, t].map((values) => Array.from(ranks(values), (rank) => rank + 1));
    expect(prepare({ a, b }).nodes).toEqual(["a", "b"]);
    expect(prepare({ id: cycle, a, b, c, u }).nodes).toEqual(["a", "b", "c", "u"]);
    const again = { X: cycle, X1: cycle, X2: cycle.map((count) => count - 1), run: a };
    expect(prepare({ ...again, s, t }).nodes).toEqual(["s", "t"]);
  });

  it("are dropped if nothing follows them, or if they were given out after a sort", () => {
    const sorted = t.toSorted((p, q) => p - q);
    for (const data of [
      { r, s },
      { sorted, y: sorted.map((value, row) => value + r[row]) },
    ]) {
      const { nodes, dataset } = prepare({ cycle, ...data });
      expect([nodes, dataset.context]).toEqual([Object.keys(data), undefined]);
    }
  });
});

it("numbered values are in order, unless what they shift turns", () => {
  const { between } = createRandom(5);
  const g = times(ROWS, () => Math.floor(between(0, 3)));
  const readWith = (means) => {
    const prepared = prepare({ g, y: g.map((at, row) => means[at] + r[row]) });
    return [variableOf(prepared, "g").kind, prepared.notices.find(({ columns }) => columns.includes("g")).code];
  };
  expect([readWith([0, 1, 2]), readWith([0, 1, 1]), readWith([0, 2, 1])]).toEqual([
    ["categorical", "ordered"],
    ["categorical", "ordered"],
    ["categorical", "few-values"],
  ]);
});

it.each([63, 90])("years of two digits from %i date a panel", (first) => {
  const panel = {
    state: times(ROWS, (row) => Math.floor(row / 20)),
    year: times(ROWS, (row) => (first + (row % 20)) % 100),
  };
  const { nodes, dataset } = prepare({ ...panel, r, s }, { from: `${1905 + first}` });
  expect([nodes, dataset.rows]).toEqual([["r", "s"], 450]);
});

it("the most variable columns are joined by those that are named", () => {
  const data = { wide: r.map((value) => 9 * value), wider: s.map((value) => 20 * value), tf: t, other: u };
  expect(prepare(data, { topVariance: 2 }, ["tf", "absent"]).nodes).toEqual(["tf", "wide", "wider"]);
});

it("a replicated design is not refused as walks", () => {
  const [a, b] = [times(500, (row) => Math.floor(row / 100)), times(500, (row) => Math.floor(row / 20) % 5)];
  const [y, z] = [r, s].map((errors, at) =>
    a.map((own, row) => 4 * own + Math.sin(own * b[row] + at) + b[row] + 0.2 * errors[row]),
  );
  expect(prepare({ a, b, y, z }).dataset.rows).toBe(500);
});
