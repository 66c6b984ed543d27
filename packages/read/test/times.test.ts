import * as arrow from "apache-arrow";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { prepare } from "../../prepare/src/prepare.js";
import { formatDuration, parseDuration } from "../src/cells/durations.js";
import { toTable } from "../src/data.js";
import { day, fixture, joined, namesIn, noise, plain, pricesFrom, read, times } from "./helpers.js";

it("reads Parquet's time zones, periods, durations and times as it does pandas' CSV of them", async () => {
  const table = plain(await read(fixture("times.parquet")));
  expect(table).toEqual(plain(await read(fixture("times.csv"))));
  expect(table["Europe/Berlin"]).toEqual(["2021-03-27", "2021-03-28", "2021-03-29"]);
  expect([table.noon[0], table.lasted]).toEqual(["2021-03-27T03:00:00.000Z", [90_600, null, -1.5]]);
});

it("reads an Arrow table's dictionaries, zones and durations", () => {
  const midnights = times(2, (row) => new Date(`${day(row)}T00:00:00+09:00`));
  const zoned = new arrow.TimestampMillisecond("Asia/Tokyo");
  const table = new arrow.Table({
    zoned: arrow.vectorFromArray(midnights, zoned),
    coded: arrow.vectorFromArray(midnights, new arrow.Dictionary(zoned, new arrow.Int32())),
    lasted: arrow.vectorFromArray([1500n, null], new arrow.DurationMillisecond()),
  });
  expect(plain(toTable(table))).toEqual({ zoned: times(2, day), coded: times(2, day), lasted: [1.5, null] });
});

describe("durations", () => {
  it.each([
    [
      ["25:10:00", "-0:05:00", "NA"],
      [90_600, -300, null],
    ],
    [
      ["1 day, 1:10:00", "1.01:10:00", "2 days"],
      [90_600, 90_600, 172_800],
    ],
    [
      ["PT25H10M", "P1DT1H10M", "PT0.5S"],
      [90_600, 90_600, 0.5],
    ],
    [
      ["59:30", "1:02:10", "1:02:11"],
      [3570, 3730, 3731],
    ],
    [
      ["7:30", "8:15", "6:05"],
      [27_000, 29_700, 21_900],
    ],
    [
      ["1:23.5", "1:24.25", "1:29.0"],
      [83.5, 84.25, 89],
    ],
  ])("are seconds: %j", (lasted, seconds) => {
    expect(plain(toTable({ lasted })).lasted).toEqual(seconds);
  });

  it("read back as they are written", () => {
    const survives = (length) => Math.round(1000 * parseDuration(formatDuration(length))) === length;
    fc.assert(fc.property(fc.integer(), survives), { seed: 1 });
  });

  it("may be long or negative in a workbook", async () => {
    expect(plain(await read(fixture("durations.xlsx"))).lasted).toEqual([1800, 2400 * 3600, -3 * 3600]);
  });

  it("are not made of dilutions or of a schedule, and a slip among them is named", async () => {
    const labels = { dilution: times(40, (row) => `1:${10 << (row % 3)}`), at: times(40, (row) => `09:${10 + row}`) };
    expect(plain(toTable(labels))).toEqual(labels);
    const lasted = times(40, (row) => [row === 7 ? "DNF" : formatDuration(1e5 * row * row), row]);
    await expect(read(`lasted,x\n${joined(lasted)}`)).rejects.toThrow(/line 9 has "DNF"/);
  });

  it("leave times of day to order the rows of a date, and to choose rows", async () => {
    const [x, y] = [noise(120, 1), noise(120, 2)];
    const rows = times(120, (row) => [day(row % 3), formatDuration(6e4 * (540 + Math.floor(row / 3))), x[row], y[row]]);
    const text = `date,time,x,y\n${joined(rows)}`;
    expect(namesIn(prepare(await read(text), { lags: 1 })).sort()).toEqual(["x", "y"]);
    expect((await read(text, { where: ["time>=09:30"] })).rows).toBe(30);
  });
});

describe("a long table", () => {
  const rows = ["a", "b"].flatMap((ticker, seed) =>
    pricesFrom(noise(60, seed)).map((close, row) => [day(row), ticker, close]),
  );

  it.each([",,USD", "NA,NA,NA", "-,name,-", ",symbol,", `${day(7)},,101.5`])(
    "is pivoted in spite of the row %j",
    async (row) => {
      expect(namesIn(prepare(await read(`date,ticker,close\n${row}\n${joined(rows)}`))).sort()).toEqual(["a", "b"]);
    },
  );

  it("of tickers that come and go is refused with its size, unless some are chosen", () => {
    const [count, life] = [1000, 24];
    const table = toTable({
      date: times(count * life, (row) => day(row < 2 * life ? row % life : row)),
      ticker: times(count * life, (row) => `T${Math.floor(row / life)}`),
      change: noise(count * life, 1),
    });
    expect(() => prepare(table)).toThrow(/1,000 on 23,976 dates, and take 192 MB/);
    expect(namesIn(prepare(table, { columns: ["T0", "T1"] })).sort()).toEqual(["T0", "T1"]);
  });
});

it("skips a row of dashes that stand for no unit, above dated rows", async () => {
  const rows = joined(times(6, (row) => [day(row), row + 0.5, row - 0.5]));
  expect(plain(await read(`date,x,y\n,-,-\n${rows}`))).toEqual(plain(await read(`date,x,y\n${rows}`)));
});
