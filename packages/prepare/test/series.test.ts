import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { day, inSourceOrder, noise, noticed, pricesFrom, times } from "../../read/test/helpers.js";
import { prepare, prepareColumns } from "../src/prepare.js";

const date = times(300, day);
const [r, s, t] = times(3, (seed) => noise(300, seed));
const [a, b] = [r, s].map(pricesFrom);
const reordered = (data, rows) =>
  Object.fromEntries(Object.entries(data).map(([name, values]) => [name, rows.map((row) => values[row])]));

describe("dated rows", () => {
  it("turns prices into log returns, and leaves the rest", () => {
    const prepared = prepare({ date, a, spread: b.map((price) => price - b[150]), t });
    expect(prepared.nodes).toEqual(["a", "spread", "t"]);
    expect(inSourceOrder(prepared, "a")).toEqual(r.slice(1).map((change) => expect.closeTo(0.01 * change, 10)));
    expect(inSourceOrder(prepared, "spread")[0]).toBe(b[1] - b[150]);
    expect(inSourceOrder(prepared, "t")).toEqual(t.slice(1));
  });

  it("still order returns and lags when they are excluded", () => {
    const newestFirst = reordered(
      { date, a, b },
      times(300, (row) => 299 - row),
    );
    const { dataset } = prepare(newestFirst, { lags: 1, exclude: ["date"] });
    expect(dataset).toEqual(prepare({ date, a, b }, { lags: 1 }).dataset);
  });

  it("gives one dataset and one time order for any row order and units", () => {
    const { dataset, sourceRows } = prepare({ date, a, b });
    expect([...dataset.design.step]).toEqual([...sourceRows]);
    const rows = createRandom(1).shuffled(times(300, (row) => row));
    const other = prepare(reordered({ date, a: a.map((price) => 128 * price), b }, rows));
    expect(other.dataset).toEqual(dataset);
  });

  it.each([
    [60, 0.95],
    [250, 0.98],
    [2000, 0.98],
  ])("tells walks from noise at %i rows", (rows, least) => {
    const columns = times(60, (seed) => [
      [`walk${seed}`, pricesFrom(noise(rows, seed))],
      [`noise${seed}`, noise(rows, 1000 + seed).map((value) => value + 10)],
    ]);
    const changed = noticed(prepare({ date: times(rows, day), ...Object.fromEntries(columns.flat()) }), "returns");
    expect(changed.filter((name) => name.startsWith("noise"))).toEqual([]);
    expect(changed.length / 60).toBeGreaterThan(least);
  });

  it("sees a walk through a bad tick and a late start, and spans no gap", () => {
    const prepared = prepare({
      date,
      a: a.with(100, 1e5),
      b: b.map((price, row) => (row < 200 || row === 250 ? null : price)),
    });
    expect(noticed(prepared, "returns")).toEqual(["a", "b"]);
    expect(inSourceOrder(prepared, "b").filter(Number.isNaN)).toHaveLength(202);
  });

  it("steps over a holiday on which nothing traded", () => {
    const prepared = prepare({ date, a: a.with(2, null), b: b.with(2, null) });
    expect(inSourceOrder(prepared, "a")[1]).toBeCloseTo(Math.log(a[3] / a[1]), 10);
  });

  it("keeps levels when told to", () => {
    const prepared = prepare({ date, a, b }, { transform: "none" });
    expect(inSourceOrder(prepared, "a")).toEqual(a);
    expect(prepared.nodeAttributes.size).toBe(0);
  });

  it("takes years and a count of days for dates", () => {
    expect(noticed(prepare({ year: times(300, (row) => 1700 + row), a, b }), "returns")).toEqual(["a", "b"]);
    expect(noticed(prepare({ day: times(300, (row) => row), a, b }), "returns")).toEqual(["a", "b"]);
  });

  it("accepts repeated dates for samples, but not for prices", () => {
    const twice = times(300, (row) => day(row >> 1));
    expect(prepare({ date: twice, r, s }).dataset.rows).toBe(300);
    expect(() => prepare({ date: date.with(9, day(8)), a, b })).toThrow(/2020-01-09 more than once/);
    const close = times(300, (row) => (row % 2 ? a[row >> 1] : 5 * b[row >> 1]));
    const ticker = times(300, (row) => "PQ"[row % 2]);
    expect(() => prepare({ date: twice.with(9, day(3)), ticker, close, t })).toThrow(
      /2020-01-0\d more than once.*--pivot/,
    );
  });

  it("joins a column of times to the dates", () => {
    const bars = {
      day: times(300, (row) => day(Math.floor(row / 10))),
      at: times(300, (row) => `${8 + (row % 10)}:30`),
      a,
      b,
    };
    const prepared = prepare(
      reordered(
        bars,
        times(300, (row) => 299 - row),
      ),
    );
    // No return spans a night.
    const expected = r.filter((_, row) => row % 10 > 0).map((change) => expect.closeTo(0.01 * change, 10));
    expect(inSourceOrder(prepared, "a").reverse()).toEqual(expected);
  });

  it("on scattered dates, converts prices but not ages", () => {
    let offset = 0;
    const days = t.map((value) => {
      offset += 1 + Math.round(60 * value ** 2);
      return offset;
    });
    const age = days.map((born) => 90 - Math.floor(born / 365));
    const patients = { born: days.map(day), age, pressure: age.map((years, row) => 100 + years + 3 * r[row]) };
    expect(inSourceOrder(prepare(patients), "pressure")).toEqual(patients.pressure);
    expect(noticed(prepare({ traded: days.map(day), a, b }), "returns")).toEqual(["a", "b"]);
  });

  it("counts a row that was saved twice once", () => {
    const doubled = reordered({ date, a, b }, [...times(300, (row) => row), 17]);
    expect(prepare(doubled).dataset).toEqual(prepare({ date, a, b }).dataset);
  });
});

describe("undated rows", () => {
  it("refuses walks until --transform says what to do", () => {
    expect(() => prepare({ a, b, t })).toThrow(/"a", "b" wander.*--transform/);
    expect(prepare({ a, b, t }, { transform: "auto-returns" }).dataset.variables).toEqual(
      prepare({ date, a, b, t }).dataset.variables,
    );
    expect(prepare({ a, b }, { transform: "none" }).dataset.rows).toBe(300);
  });

  it.each([0, 0.001, 0.01, 0.03, 0.3])("accepts a table sorted by a cause, with noise %d", (size) => {
    const x = r.toSorted((p, q) => p - q);
    const effect = (curve, errors) => x.map((value, row) => curve(value) + size * errors[row]);
    const data = {
      x,
      y: effect((v) => Math.sin(2 * v), s),
      z: effect((v) => v * v, t),
      w: effect((v) => v + Math.cos(3 * v), r),
    };
    expect(prepare(data).nodes).toHaveLength(4);
  });

  it.each([
    [300, 0.8],
    [500, 0.9],
    [1200, 0.96],
  ])("accepts %i stationary rows with a memory of %d", (rows, memory) => {
    for (let seed = 0; seed < 10; seed++) {
      const series = times(6, (at) => {
        let level = 0;
        return [
          `v${at}`,
          noise(rows, 10 * seed + at).map((shock) => {
            level = memory * level + shock;
            return level;
          }),
        ];
      });
      expect(prepare(new Map(series)).dataset.design.fileOrder).toHaveLength(rows);
    }
  });

  it("accepts a table sorted by batch", () => {
    const shifted = (errors) => errors.map((error, row) => 50 * Math.floor(row / 60) + error);
    expect(prepare({ p: shifted(r), q: shifted(s) }).nodes).toHaveLength(2);
  });
});

describe("lags", () => {
  it("names the copies, and leaves making them to the search", () => {
    const prepared = prepare(
      reordered(
        { date, r, s },
        times(300, (row) => 299 - row),
      ),
      { lags: 2 },
    );
    expect(Object.fromEntries(prepared.lags)).toEqual({ r_lag1: 1, r_lag2: 2, s_lag1: 1, s_lag2: 2 });
    expect(inSourceOrder(prepared, "r").reverse()).toEqual(r);
    expect([prepared.nodes.length, prepared.dataset.variables.length]).toEqual([6, 2]);
  });

  it("serves a lagged column by name", () => {
    const { variables, sourceRows } = prepareColumns({ r, s }, ["r_lag1", "s"], { lags: 1 });
    expect([...variables[0].values]).toEqual(Array.from(sourceRows, (row) => r[row - 1]));
  });

  it("refuses a name that is taken, and lags that use up the rows", () => {
    expect(() => prepare({ r, r_lag1: s }, { lags: 1 })).toThrow(/"r_lag1"/);
    expect(() => prepare({ r: r.slice(0, 30), s: s.slice(0, 30) }, { lags: 40 })).toThrow(/Too few rows/);
  });
});

describe("short tables", () => {
  const refusals = (make) =>
    times(40, (seed) => seed).filter((seed) => {
      try {
        return !prepare(make((column) => noise(40, 10 * seed + column)));
      } catch {
        return true;
      }
    }).length;
  const block = times(40, (row) => Math.floor(row / 10));
  const shifted = (draw, column) => draw(column).map((value, row) => value + 5 * draw(column + 5)[block[row]]);

  it.each([
    ["condition", block.map((at) => `group ${at}`)],
    ["batch date", block.map(day)],
  ])("sorted by %s are ordinary", (_, group) => {
    expect(refusals((draw) => ({ group, a: shifted(draw, 0), b: shifted(draw, 1), c: shifted(draw, 2) }))).toBe(0);
  });

  it("of two undated walks are nearly always refused, with or without groups", () => {
    const walks = (draw) => ({ a: pricesFrom(draw(0)), b: pricesFrom(draw(1)) });
    expect(refusals(walks)).toBeGreaterThanOrEqual(36);
    expect(refusals((draw) => ({ ...walks(draw), half: block.map((at) => at < 2) }))).toBeGreaterThanOrEqual(36);
  });

  it("may be dated by ISO weeks", () => {
    const week = times(104, (row) => `${2021 + Math.floor(row / 52)}-W${`${(row % 52) + 1}`.padStart(2, "0")}`);
    expect(noticed(prepare({ week, a: a.slice(0, 104), b: b.slice(0, 104) }), "returns")).toEqual(["a", "b"]);
  });
});
