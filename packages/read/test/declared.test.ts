import { expect, it } from "vitest";
import { day, joined, plain, read, times } from "./helpers.js";

const table = (code) =>
  `date,near,far\n${joined(times(9, (row) => [day(row), row === 1 ? code : -95.5 - row, row === 2 ? code : 0.5]))}`;

it.each([
  [`Missing data are indicated by -99.99 or -999.\n\n${table("-99.990")}`, {}],
  [`Missing data are indicated by -99.99 or -999.\n\n${table("-99.99")}`, { header: 3 }],
  [`# missing_value=9999\n${table(9999)}`, {}],
  [`${table(-200)}\nMissing values are tagged with -200.\n`, {}],
])("a code that the file declares is missing in every column %#", async (text, options) => {
  const { near, far } = plain(await read(text, options));
  expect([near.indexOf(null), far.indexOf(null)]).toEqual([1, 2]);
});

it.each([
  "Missing for 1990-1999",
  "999 rows with missing cells were removed",
  "Missing cells are empty. The floor is -999",
])("%j declares nothing", async (note) => {
  expect(plain(await read(`${note}\n\n${table(-999)}${day(9)},999,-1999\n`)).far).not.toContain(null);
  expect(plain(await read(`${note}\n\n${table(999)}`)).far).not.toContain(null);
});

it.each([
  ["Transform:,1,2,3,4,5,6,7\n", {}],
  ["Transform:,1,2,3,4,5,6,7\n", { header: 1 }],
  ["factors,0,1,1,0,1,0,1\ntransform,1,2,3,4,5,6,7\n", {}],
])("reads FRED's transform codes %#", async (codes, options) => {
  const rows = times(6, (row) => [`${row + 1}/1/1959`, ...times(7, (series) => row + series + 0.5)]);
  const { columns } = await read(`sasdate,a,b,c,d,e,f,g\n${codes}${joined(rows)}`, options);
  expect(columns[1].values).toHaveLength(6);
  expect(columns.map(({ transform }) => transform)).toEqual([
    undefined,
    "none",
    "differences",
    "second-differences",
    "log",
    "returns",
    "return-differences",
    "growth-differences",
  ]);
});
