import { describe, expect, it } from "vitest";
import { day, joined, plain, readTable, saved, times } from "./helpers.js";

const join = async (files) => plain(await readTable(Object.entries(files).map(([name, text]) => saved(text, name))));

describe("several files are joined on the date", () => {
  it("one a ticker, in any order and time zone", async () => {
    expect(
      await join({
        "px/7203_daily.csv": `Date,Symbol,Close\n${day(1)} 00:00:00+09:00,T,2.5\n${day(0)} 00:00:00+09:00,T,1.5\n`,
        "px/BRK.B_daily.csv": `day,Symbol,Close\n${day(1)} 16:00,B,7.5\n${day(2)} 16:00,B,8.5\n`,
      }),
    ).toEqual({ Date: times(3, day), Close_7203: [1.5, 2.5, null], "Close_BRK.B": [null, 7.5, 8.5] });
  });

  it("months dated by their start and by their end, with a series that both hold", async () => {
    expect(
      await join({
        factors: "date,SMB,RF\n202001,1.5,0.1\n202002,2.5,0.2\n202003,3.5,0.3\n",
        industries: "date,Food,RF\n2020-01-31,4.5,0.1\n2020-02-28,5.5,0.2\n2020-03-31,6.5,0.3\n",
        prices: "year,month,cpi\n2020,2,7.5\n2020,3,8.5\n",
      }),
    ).toEqual({
      date: ["2020-01-31", "2020-02-28", "2020-03-31"],
      SMB: [1.5, 2.5, 3.5],
      RF: [0.1, 0.2, 0.3],
      Food: [4.5, 5.5, 6.5],
      cpi: [null, 7.5, 8.5],
    });
  });

  it("one a period", async () => {
    const period = (start, level) =>
      `date,x,kind\n${joined(times(2, (row) => [day(start + row), start + row + 0.5, level]))}`;
    expect(await join({ b: period(2, "v"), a: period(0, "u") })).toEqual({
      date: times(4, day),
      x: [0.5, 1.5, 2.5, 3.5],
      kind: ["u", "u", "v", "v"],
    });
  });

  it.each([
    ["x,y\n1.5,2.5\n", /"b.csv" has no column of dates/],
    [`date,y\n${day(0)},1.5\n${day(0)},2.5\n`, /"b.csv" has several rows for 2020-01-01/],
    [`date,y\n${joined(times(9, (row) => [day(row), row === 5 ? "oops" : 1.5]))}`, /In b.csv: .*line 7/],
  ])("or refused, naming the file %#", async (text, cause) => {
    await expect(join({ "a.csv": `date,x\n${day(0)},1.5\n${day(1)},2.5\n`, "b.csv": text })).rejects.toThrow(cause);
  });
});
