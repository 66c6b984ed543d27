import { describe, expect, it } from "vitest";
import { prepare, prepareColumns } from "../../prepare/src/prepare.js";
import { toTable } from "../src/data.js";
import { Table } from "../src/table.js";
import { day, inSourceOrder, noise, noticed, pricesFrom, times } from "./helpers.js";

const date = times(420, day);
const [r, s, t] = times(3, (seed) => noise(420, seed));
const [a, b, c] = [r, s, t].map(pricesFrom);
const only = (data, keeps) =>
  Object.fromEntries(Object.entries(data).map(([name, values]) => [name, values.filter((_, row) => keeps(row))]));
const month = (offset) => new Date(Date.UTC(1980, offset)).toISOString().slice(0, 10);
const isWeekday = (row) => ![3, 4].includes(row % 7);
const transforms = ({ nodeAttributes }) =>
  Object.fromEntries([...nodeAttributes].map(([name, { transform }]) => [name, transform]));
const jumps = ({ dataset }) => {
  const steps = dataset.design.step.toSorted();
  return [...steps.subarray(1)].map((step, row) => step - steps[row]).filter((jump) => jump !== 1);
};
const near = (values) => values.map((value) => expect.closeTo(value, 9));

describe("steps", () => {
  it("run on over weekends and holidays, skip absent months, and break at long gaps", () => {
    expect(jumps(prepare(only({ date, r, s }, (row) => isWeekday(row) && row !== 5)))).toEqual([]);
    expect(jumps(prepare(only({ date: times(420, month), r, s }, (row) => row !== 50)))).toEqual([2]);
    const spells = prepare(only({ date, a, b }, (row) => row % 60 < 14));
    expect(jumps(spells).map((jump) => jump > 1000)).toEqual(times(6, () => true));
    expect(inSourceOrder(spells, "a")).toEqual(
      near(r.filter((_, row) => row % 60 > 0 && row % 60 < 14).map((change) => change / 100)),
    );
  });

  it("are absent where dates are birthdays or batches", () => {
    const born = t.map((value) => day(Math.round(2e4 * Math.abs(value))));
    for (const dates of [born, times(420, (row) => day(row % 6))]) {
      expect(Object.keys(prepare({ dates, r, s }).dataset.design)).toEqual(["time"]);
    }
  });

  it("come from a counter, or from the file's order where lags are asked for, with no time", () => {
    expect(Object.keys(prepare({ t: times(420, (row) => row), r, s }).dataset.design)).toEqual(["step"]);
    expect(Object.keys(prepare({ r, s }, { lags: "auto" }).dataset.design)).toEqual(["step"]);
    expect(prepare({ r, s }, { transform: "none" }).dataset.design).toEqual({});
  });
});

describe("dates", () => {
  const year = times(420, (row) => 1980 + Math.floor(row / 12));

  it("are made of years and months, in numbers or in words", () => {
    const { dataset } = prepare({ date: times(420, month), a, b });
    const words = "Jan Feb Mar Apr May June July Aug Sept Oct Nov Dec".split(" ");
    expect(prepare({ year, month: times(420, (row) => 1 + (row % 12)), a, b }).dataset).toEqual(dataset);
    expect(prepare({ Year: year, Month: times(420, (row) => words[row % 12]), a, b }).dataset).toEqual(dataset);
    expect(prepare({ year, r, s }).nodes).toContain("year");
  });

  it("are cut to a period, with both ends in it", () => {
    const rowsIn = (options) => prepare({ date, r, s }, options).dataset.rows;
    expect([
      rowsIn({ to: "2020" }),
      rowsIn({ from: "2020-02", to: "2020Q1" }),
      rowsIn({ from: "2020-01-02", to: "2020-01-31" }),
    ]).toEqual([366, 60, 30]);
    expect(() => rowsIn({ from: "2030" })).toThrow(/runs from 2020-01-01 to 2021-02-23/);
    expect(() => rowsIn({ from: "1/2/2020" })).toThrow(/Cannot read --from/);
    expect(() => prepare({ r, s }, { to: "2020" })).toThrow(/need a column of dates/);
  });
});

describe("long tables", () => {
  const stacked = {
    date: [...date, ...date, ...date.slice(20)],
    ticker: [..."PQ"].flatMap((name) => times(420, () => name)).concat(times(400, () => "R")),
  };
  const close = [...a, ...b, ...c.slice(20)];

  it("give what their wide twins give", () => {
    const wide = prepare({ date, P: a, Q: b, R: c.map((price, row) => (row < 20 ? null : price)) });
    const company = stacked.ticker.map((name) => `${name} Inc.`);
    expect(prepare({ ...stacked, close, company }).dataset).toEqual(wide.dataset);
    expect(prepareColumns({ ...stacked, close }, ["P", "Q"]).variables[0].values).toHaveLength(419);
  });

  it("name several values by value and ticker, and let either kind of name choose", () => {
    const data = { ...stacked, close, volume: noise(1240, 9) };
    expect(prepare(data, { columns: ["close"] }).nodes).toEqual(["close_P", "close_Q", "close_R"]);
    expect(prepare(data, { columns: ["*_P"] }).nodes).toEqual(["close_P", "volume_P"]);
    expect(prepare(data, { series: "ticker" }).nodes).toEqual(["close", "volume"]);
  });
});

describe("panels", () => {
  const who = times(420, (row) => `s${Math.floor(row / 42)}`);
  const year = times(420, (row) => 1970 + (row % 42));

  it("are found, and no return or lag crosses subjects", () => {
    const data = { who, year, a: a.map((price, row) => price * (1 + Math.floor(row / 42))), s };
    const prepared = prepare(data);
    expect(prepared.nodes).toEqual(["a", "s"]);
    expect(inSourceOrder(prepared, "a")).toEqual(
      near(r.filter((_, row) => row % 42 > 0).map((change) => change / 100)),
    );
    expect(jumps(prepared).filter((jump) => jump > 1000)).toHaveLength(9);
    expect(new Set(prepared.dataset.design.series).size).toBe(10);
    const { variables, sourceRows } = prepareColumns({ who, year, r, s }, ["r_lag2", "s"], { lags: 2 });
    expect([...sourceRows].filter((row) => row % 42 < 2)).toEqual([]);
    expect([...variables[0].values]).toEqual(Array.from(sourceRows, (row) => r[row - 2]));
  });

  it("do not take the subjects' different levels for a walk", () => {
    expect(transforms(prepare({ who, year, r: r.map((value, row) => value + 50 * Math.floor(row / 42)), s }))).toEqual(
      {},
    );
  });

  it("need no dates once the subject is named, and can be pivoted instead", () => {
    expect(jumps(prepare({ who: times(420, (row) => row % 3), r, s }, { series: "who" }))).toEqual([1001, 1001]);
    expect(prepare({ who, year, r, s }, { pivot: "who" }).nodes).toHaveLength(20);
  });
});

describe("filled cells", () => {
  const carried = (prices, isOpen) => {
    let last = prices[0];
    return prices.map((price, row) => {
      if (isOpen(row)) last = price;
      return last;
    });
  };

  it("on weekends and holidays give what the trading days alone give", () => {
    const isOpen = (row) => isWeekday(row) && row !== 100 && row !== 300;
    const { dataset } = prepare(only({ date, a, b, c }, isOpen));
    expect(prepare({ date, a: carried(a, isOpen), b: carried(b, isOpen), c: carried(c, isOpen) }).dataset).toEqual(
      dataset,
    );
  });

  it("bring a market that never closes to the others' days", () => {
    const { dataset } = prepare(only({ date, a, b }, isWeekday));
    expect(prepare({ date, a: carried(a, isWeekday), b }).dataset).toEqual(dataset);
    expect(prepare({ date, a: a.map((price, row) => (isWeekday(row) ? price : null)), b }).dataset).toEqual(dataset);
  });

  it("before a listing and after it ends are missing", () => {
    const listed = (before, after) => a.map((price, row) => (row < 150 ? before : row > 400 ? after : price));
    const { dataset } = prepare({ date, a: listed(null, null), b });
    expect(prepare({ date, a: listed(a[150], a[400]), b }).dataset).toEqual(dataset);
    expect(prepare({ date, a: listed(0, 0), b }).dataset).toEqual(dataset);
  });

  it("are not the honest pauses of a coarse price or a policy rate", () => {
    const policy = carried(c, (row) => Math.abs(t[row]) > 1.5);
    const prepared = prepare({ date, a: a.map(Math.round), b: b.map(Math.round), policy });
    expect([prepared.dataset.rows, noticed(prepared, "missing")]).toEqual([419, []]);
  });
});

it("keeps the finer rows of mixed frequencies, however the coarse column is written", () => {
  const months = times(420, month);
  const spellings = [
    (row) => (row % 3 === 0 ? b[row] : null),
    (row) => (row % 3 === 2 ? b[row - 2] : null),
    (row) => b[row - (row % 3)],
  ];
  for (const spelling of spellings) {
    const prepared = prepare({ date: months, a, gdp: times(420, spelling), t });
    expect(inSourceOrder(prepared, "a").at(-1)).toBeCloseTo(Math.log(a[419] / a[418]), 9);
    expect(inSourceOrder(prepared, "gdp").at(-1)).toBeCloseTo(Math.log(b[417] / b[414]), 9);
    expect(inSourceOrder(prepared, "t").at(-1)).toBe(t[419]);
  }
  const holed = b.map((price, row) => (r[row] > 0 ? price : null));
  expect(prepare({ date, a, holed, month: date.map((text) => Number(text.slice(5, 7))) }).dataset.rows).toBe(419);
});

describe("a column's transform", () => {
  it("is returns for what moves as a price does, whatever its name, and none for a rate", () => {
    const lowest = Math.min(...a);
    const data = {
      date,
      DGS10: b.map((price) => price / 20),
      q: a.map((price) => 0.1 + (price - lowest) / 5),
      exchange_rate: c,
    };
    expect(transforms(prepare(data))).toEqual({ DGS10: "returns", exchange_rate: "returns" });
  });

  it("is the user's, or else the file's", () => {
    const declared = { a: "return-differences", b: "none", c: "growth-differences", r: "second-differences" };
    const table = new Table(
      toTable({ date, a, b, c, r }).columns.map((column) => ({ ...column, transform: declared[column.name] })),
    );
    const prepared = prepare(table);
    expect(inSourceOrder(prepared, "a")[0]).toBeCloseTo((r[2] - r[1]) / 100, 9);
    expect(inSourceOrder(prepared, "b")).toEqual(b.slice(2));
    expect(inSourceOrder(prepared, "c")[0]).toBeCloseTo(c[2] / c[1] - c[1] / c[0], 9);
    expect(inSourceOrder(prepared, "r")[0]).toBeCloseTo(r[2] - 2 * r[1] + r[0], 9);
    expect(transforms(prepare(table, { transform: ["none", "a=log", "b=differences"] }))).toEqual({
      a: "log",
      b: "differences",
    });
    expect(transforms(prepare({ date, a, b, r }, { transform: { a: "none" } }))).toEqual({ b: "returns" });
    expect(() => prepare(table, { transform: "a=logs" })).toThrow(/NAME=KIND/);
    expect(() => prepare(table, { transform: "A=log" })).toThrow(/Did you mean "a"/);
    expect(() => prepare(table, { transform: ["log", "none"] })).toThrow(/one kind/);
  });

  it("does not depend on the other columns", () => {
    for (const memory of [0.85, 0.88, 0.9, 0.92, 0.94]) {
      const vix = t.map((shock) => 30 + shock);
      for (let row = 1; row < vix.length; row++) vix[row] += memory * (vix[row - 1] - 30);
      expect(transforms(prepare({ date, a, b, c, vix })).vix).toBe(transforms(prepare({ date, r, vix })).vix);
    }
  });
});
