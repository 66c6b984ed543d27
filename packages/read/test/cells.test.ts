import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { prepare } from "../../prepare/src/prepare.js";
import { parseDate } from "../src/cells/dates.js";
import { parseNumber } from "../src/cells/numbers.js";
import { toTable } from "../src/data.js";
import { day, noise, plain, times } from "./helpers.js";

const typed = (values, name = "a") => toTable({ [name]: values }).columns[0];
const cells = (values, name = "a") => plain(toTable({ [name]: values }))[name];

describe("numbers", () => {
  it.each([
    ["1,111.90", 1111.9],
    ["12,34,567.5", 1234567.5],
    ["1'234.5", 1234.5],
    ["-0.31%", -0.0031],
    ["(4.20)", -4.2],
    ["($1,200)", -1200],
    ["(0.5)%", -0.005],
    ["-$5", -5],
    ["4.2-", -4.2],
    ["−3", -3],
    ["+.5", 0.5],
    ["32.94M", 32940000],
    ["１２.５", 12.5],
    ["1E-3", 0.001],
  ])("reads %s", (text, value) => expect(parseNumber(text, "point")).toBe(value));

  it.each(["", "-", ".", "0x1F", "1,5", "0,123", "1.2.3", "12abc", "1e999", "1-2", "--1", "2²", "1e3%"])(
    "finds no number in %j",
    (text) => expect(parseNumber(text, "point")).toBeNaN(),
  );

  it("agrees with Number to the last bit, under either decimal mark", () => {
    const double = fc.double({ noNaN: true, min: -1e12, max: 1e12 });
    const property = fc.property(double, fc.integer({ min: 1, max: 17 }), (value, digits) => {
      for (const text of [value.toPrecision(digits), value.toFixed(digits - 1), (value % 1000).toFixed(digits - 1)]) {
        expect(parseNumber(text, "point")).toBe(Number(text));
        expect(parseNumber(text.replace(".", ","), "comma")).toBe(Number(text));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("reads what Intl writes", () => {
    const marks = { "en-US": "point", "en-IN": "point", "de-CH": "point", "de-DE": "comma", "fr-FR": "comma" };
    for (const [locale, mark] of Object.entries(marks)) {
      const format = new Intl.NumberFormat(locale);
      const property = fc.property(
        fc.integer(),
        (cents) => parseNumber(format.format(cents / 100), mark) === cents / 100,
      );
      fc.assert(property, { seed: 2 });
    }
  });
});

describe("dates", () => {
  it.each([
    "2004-02-01",
    "2004/2/1",
    "2/1/2004",
    "02/01/04",
    "20040201",
    "200402",
    "2004-02",
    "2004M02",
    "1 Feb 2004",
    "01-Feb-04",
    "01FEB2004",
    "Sunday, February 1st, 2004",
    "Feb 2004",
    "2004年2月1日",
    "2004-01-31 19:00:00-05:00",
    "2/1/2004 12:00 AM",
  ])("reads %s", (text) => expect(parseDate(text, "mdy")).toBe(Date.UTC(2004, 1, 1)));

  it.each(["Sample 1", "2004-02-30", "2004-13-01", "1.5"])("finds no date in %s", (text) =>
    expect(parseDate(text, "mdy")).toBeNaN(),
  );

  it("takes the order of day and month from the whole column", () => {
    expect(cells(["01/02/2020", "13/02/2020"])).toEqual(["2020-02-01", "2020-02-13"]);
    expect(cells(["01/02/2020", "02/13/2020"])).toEqual(["2020-01-02", "2020-02-13"]);
    expect(cells(["11/01/2020", "12/01/2020", "01/02/2020"])).toEqual(["2020-01-11", "2020-01-12", "2020-02-01"]);
  });

  it("reads two-digit years last unless the days would then span decades", () => {
    expect(cells(["30/01/21", "31/01/21", "01/02/21"])).toEqual(["2021-01-30", "2021-01-31", "2021-02-01"]);
    expect(cells(["21/01/30", "21/01/31", "21/02/01"])).toEqual(["2021-01-30", "2021-01-31", "2021-02-01"]);
  });

  it("names --date-order where the rows' order is in doubt, and a cell that is no date", () => {
    expect(typed(["03/01/2020", "01/02/2020", "05/04/2020", "02/03/2020"]).fault).toMatch(/--date-order/);
    expect(typed([day(0), day(1), "2020-13-45", day(3)]).fault).toMatch(/row 3 has "2020-13-45"/);
  });

  it("takes numbers for dates only where the name or all the digits say so", () => {
    expect(cells([43831, 43832], "Date")).toEqual([day(0), day(1)]);
    expect(cells([1577836800, 1577923200], "timestamp")).toEqual([day(0), day(1)]);
    expect(typed([43831, 43832], "time").type).toBe("number");
    expect(typed([43831, 43832], "candidate").type).toBe("number");
    expect(typed([192607, 201101], "price").type).toBe("number");
  });
});

describe("columns", () => {
  const measured = noise(100, 1);

  it("knows the spellings of a missing cell", () => {
    const spellings = ["", "NA", "NaN", "null", "#N/A", ".", "-", "*", "None", "-Inf", null, undefined, Number.NaN];
    expect(cells([1.5, ...spellings])).toEqual([1.5, ...spellings.map(() => null)]);
  });

  it("keeps None and - where they are levels", () => {
    expect(cells(["None", "drug", "NA"])).toEqual(["None", "drug", null]);
    expect(cells(["+", "-", ""])).toEqual(["+", "-", null]);
    expect(cells([true, "TRUE", "False"])).toEqual(["true", "true", "false"]);
  });

  it("names a slip among numbers, however common", () => {
    expect(typed(measured.with(6, "1.2.3")).fault).toMatch(/row 7 has "1.2.3"/);
    expect(typed(times(100, (row) => (row === 9 ? "l" : row % 3))).fault).toMatch(/row 10/);
    expect(typed(measured.map((value) => (value < 0.3 ? "<LOD" : value))).fault).toMatch(/"<LOD".*--missing/);
    expect(typed(measured.map((value) => `${value}`.replace(".", ","))).fault).toMatch(/decimal/);
    expect(typed(["5%", "7", "8%"]).fault).toMatch(/percent/);
  });

  it("takes whole numbers among words for labels", () => {
    expect(typed(times(96, (row) => (row % 24 < 22 ? row % 24 : "XY"[row % 2])))).toMatchObject({ type: "text" });
    expect(typed(["1A", "2C", "1D"]).type).toBe("text");
  });

  it("reads one unit, and refuses two", () => {
    expect(cells(["1.5 kg", "2 kg", ""])).toEqual([1.5, 2, null]);
    expect(typed(measured.map((value, row) => `${value} ${row === 50 ? "g" : "kg"}`)).fault).toMatch(/row 51/);
  });
});

describe("data in memory", () => {
  it("gives one table from columns, a Map and rows", () => {
    const expected = { a: [1, null], when: [day(0), day(1)] };
    const when = [new Date(day(0)), new Date(day(1))];
    expect(plain(toTable({ a: Float32Array.of(1, Number.NaN), when }))).toEqual(expected);
    expect(plain(toTable(new Map(Object.entries({ a: [1n, null], when }))))).toEqual(expected);
    expect(plain(toTable([{ a: 1, when: when[0] }, { when: when[1] }]))).toEqual(expected);
  });

  it("keeps awkward names, and leaves the caller's arrays alone", () => {
    const names = ["20090", "__proto__", "a:b", "constructor"];
    const data = Object.fromEntries(names.map((name, seed) => [name, Object.freeze(noise(30, seed))]));
    expect(prepare(data).nodes).toEqual(names);
  });

  it.each([
    ["data.csv", /readTable/],
    [[[1, 2]], /Row 1 is not an object/],
    [{}, /empty/],
    [{ a: [1, 2], b: [1] }, /"b" has 1 row,/],
    [{ a: 5 }, /not an array/],
    [{ a: times(30, () => ({})), b: noise(30, 1) }, /"a", row 1/],
  ])("refuses wrong data %#", (data, cause) => expect(() => prepare(data)).toThrow(cause));
});
