import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import iconv from "iconv-lite";
import Papa from "papaparse";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { prepare } from "../../prepare/src/prepare.js";
import { splitCells } from "../src/files/delimited.js";
import { refuseOversize } from "../src/limits.js";
import { joined, noise, plain, read, readTableLeniently, readText, saved, times } from "./helpers.js";

const columns = Object.fromEntries(
  ["x", "y", "z"].map((name, seed) => [name, noise(30, seed).map((value) => Number(value.toFixed(4)))]),
);
const body = times(30, (row) => Object.values(columns).map((values) => values[row]));
const rows = [["x", "y", "z"], ...body];
const csv = joined(rows);
const named = (quote) => body.map((cells, row) => [`${quote}s${row}${quote}`, ...cells]);

describe("a file as it is really saved gives its clean twin's table", () => {
  it.each(
    Object.entries({
      tabs: joined(rows, "\t"),
      bars: joined(rows, "|"),
      "aligned with spaces": joined(
        rows.map((cells) => cells.map((cell) => `${cell}`.padStart(10))),
        "",
      ),
      "semicolons, decimal commas, BOM and CRLF": `\ufeff${joined(rows, ";").replaceAll(".", ",").replaceAll("\n", "\r\n")}`,
      "quoted decimal commas": joined(rows.map((cells) => cells.map((cell) => `"${`${cell}`.replace(".", ",")}"`))),
      "doubled carriage returns": csv.replaceAll("\n", "\r\r\n"),
      "old Mac line ends": csv.replaceAll("\n", "\r"),
      "spaces before quotes": joined(
        rows.map((cells) => cells.map((cell) => `"${cell}"`)),
        ", ",
      ),
      "UTF-16": Buffer.from(`\ufeff${joined(rows, "\t")}`, "utf16le"),
      gzip: gzipSync(csv),
      zip: zipSync({ "a.csv": Buffer.from(csv), "__MACOSX/._a.csv": Buffer.from("x") }),
      "a title and empty rows": `Study 12 export,,\n,,\n${csv},,\n\n`,
      "a title directly above": `Study 12 export,,\n${csv}`,
      "a title with a quotation": `"Growth" study, 2024\n\n${csv}`,
      "export details": `Exported:,2024-01-01,\nRows:,30,\n${csv}`,
      "prose with commas": `Made by us, with care, in May\n\n${csv}`,
      comments: `# a, b, c\n${joined(rows.slice(0, 9))}# paused\n${joined(rows.slice(9))}`,
      "a sep line": `sep=;\n${joined(rows, ";")}`,
      "a commented header": `# ${joined(rows, " ")}`,
      "a row of units": joined([rows[0], ["kg", "m/s", "°C"], ...body]),
      "a row of groups": joined([["Inputs", "", "Output"], ...rows]),
      "a total and a source": `${csv}Total,1,2\n\nSource: us\n`,
      "a second table": `${csv}\nYearly\nx,y,z\n1,2,3\n4,5,6\n`,
      "a second table of another width": `${csv}\nkey,value\n1,2\n3,4\n`,
      "two files joined": joined([...rows.slice(0, 9), rows[0], ...rows.slice(9)]),
      "a separator after each row": csv.replaceAll("\n", ",\n"),
      "a separator after each row but the header": joined([rows[0], ...body.map((cells) => [...cells, ""])]),
      "a separator after the header only": joined([[...rows[0], ""], ...body]),
      "a table that starts in column B": joined(rows.map((cells) => ["", ...cells])),
      "R's write.table": joined([['"x"', '"y"', '"z"'], ...named('"')], " "),
      "R's write.csv": joined([['""', '"x"', '"y"', '"z"'], ...named('"')]),
      "R's short header": joined([rows[0], ...named("")], "\t"),
      "pandas' index": joined(rows.map((cells, row) => [row ? row - 1 : "", ...cells])),
    }),
  )("%s", async (_, content) => expect(plain(await read(content))).toEqual(columns));

  it("returns whatever was written, in any dialect", async () => {
    const label = fc.stringMatching(/^k[a-z ,;"|\n]{0,8}q$/);
    const row = fc.tuple(
      label,
      fc.integer().map((value) => value / 16),
      fc.option(fc.nat(999)),
    );
    const dialect = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      newline: fc.constantFrom("\n", "\r\n"),
      quotes: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(row, { minLength: 6 }), dialect, async (data, config) => {
      const fields = ["label", "a", "b"];
      const table = await read(Papa.unparse({ fields, data }, config), { decimal: "point" });
      expect(plain(table)).toEqual(
        Object.fromEntries(fields.map((name, at) => [name, data.map((cells) => cells[at])])),
      );
    });
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });

  it("loses nothing where a row, a quotation or a character spans two chunks", async () => {
    const notes = times(12_000, (row) => `é, "${row % 7}"\nñ ${"ü".repeat(row % 23)}x`);
    const text = Papa.unparse([["note", "n"], ...notes.map((note, row) => [note, row + 0.5])]);
    expect(plain(await read(text))).toEqual({ note: notes, n: times(12_000, (row) => row + 0.5) });
    await expect(read(`${text}\r\na,1,2`)).rejects.toThrow(/Line 24002 /);
  });
});

describe("encodings", () => {
  it.each([
    ["utf-8", "é"],
    ["utf-8", "IL-1β"],
    ["utf-8", "温度"],
    ["windows-1252", "Länge"],
    ["windows-1252", "Température"],
    ["windows-1252", "Prix €"],
    ["windows-1252", "Dose µM"],
    ...["año", "Größe", "µg", "€", "é", "Ø", "°C", "Købt", "ÄÖÜ"].map((name) => ["windows-1252", name]),
    ["utf-16", "Größe"],
    ["windows-1251", "Температура воздуха и скорость ветра на станции"],
    ["shift_jis", "一日の平均気温と降水量の合計のデータ"],
  ])("reads %s: %s", async (encoding, name) => {
    const table = await read(iconv.encode(csv.replace("x,y,z", `height,${name},weight`), encoding));
    expect(table.columns[1].name).toBe(name);
  });

  it("sees an accent far down the file", async () => {
    const table = await read(`a,b\n${"1.5,west\n".repeat(40_000)}2.5,Zürich\n`);
    expect(table.columns[1].levels).toEqual(["west", "Zürich"]);
  });

  it("obeys --encoding", async () => {
    expect(await readText(saved(iconv.encode("ą\r\n", "cp852")), "cp852")).toBe("ą\n");
    await expect(read(csv, { encoding: "klingon" })).rejects.toThrow(/"klingon"/);
  });
});

describe("headers", () => {
  const names = async (content, options?) => Object.keys(plain(await read(content, options)));

  it("keeps names exactly, but for a spreadsheet's guard", async () => {
    expect(await names(joined([["'=1+2", "Mkt-RF", '"a ""b"", c"'], ...body]))).toEqual(["=1+2", "Mkt-RF", 'a "b", c']);
    expect(await names(joined([["# of cars", "% fat", "z"], ...body]))).toEqual(["# of cars", "% fat", "z"]);
    expect(await names(joined([["m", "g", "s"], ...body]))).toEqual(["m", "g", "s"]);
    expect(await names(joined([["NA", "null", "z"], ...body]))).toEqual(["NA", "null", "z"]);
    expect(await names(joined([["1y", "2y", "10y"], ...body]))).toEqual(["1y", "2y", "10y"]);
    expect(await names(joined([["1M", "3M", "6M"], ...body]))).toEqual(["1M", "3M", "6M"]);
    expect(await names(joined([["10%", "50%", "90%"], ...body]))).toEqual(["10%", "50%", "90%"]);
  });

  it("tells numbers as names from a file with no header", async () => {
    expect(await names(joined([[20090, 22121, 67671], ...body]))).toEqual(["20090", "22121", "67671"]);
    expect(plain(await read(joined(body)))).toEqual({ V1: columns.x, V2: columns.y, V3: columns.z });
    const counts = joined(times(30, (row) => [row + 7, 2 * row, 90 - row]));
    await expect(read(counts)).rejects.toThrow(/--header 1.*--header 0/);
    expect((await read(counts, { header: 0 })).rows).toBe(30);
    expect((await read(counts, { header: 1 })).rows).toBe(29);
  });

  it("asks which of two full rows of words names the columns", async () => {
    const text = joined([["first", "second", "third"], ...rows]);
    await expect(read(text)).rejects.toThrow(/line 1 .* or line 2 .*--header/);
    expect(plain(await read(text, { header: 2 }))).toEqual(columns);
    const described = joined([rows[0], ["first", "second", "third"], ...body]);
    expect(plain(await read(described, { header: 1 }))).toEqual(columns);
  });

  it("reads a table of text alone", async () => {
    const table = await read("Survey\n\nsmoker,cough\nyes,no\nno,no\nyes,\n");
    expect(plain(table)).toEqual({ smoker: ["yes", "no", "yes"], cough: ["no", "no", null] });
  });

  it("keeps rows whose first cell looks like a comment or a total", async () => {
    const labels = ["#1", "Total", "#N/A", "mean", "b", "#6", "c"];
    const table = await read(joined([["k", "v"], ...labels.map((label, row) => [label, row + 0.5])]));
    expect(plain(table).k).toEqual(labels.with(2, null));
    const kinds = times(30, (row) => (row < 15 ? "partial" : "total"));
    expect((await read(joined([["k", "v"], ...kinds.map((kind, row) => [kind, row + 0.5])]))).rows).toBe(30);
  });
});

describe("bad input", () => {
  const withRow = (line, cells) => joined(rows.with(line - 1, cells));

  it.each([
    ["", /empty/],
    ["\n , \n", /empty/],
    ["x,y,z\n", /no data rows/],
    [`${csv}1,2,3,4\n`, /Line 32 has 4 cells/],
    [`${csv}1.5,2`, /Line 32 has 2 cells/],
    [`${csv}1.5`, /Line 32 has 1 cell,/],
    [withRow(2, [1, 2]), /Line 2 has 2 cells/],
    [withRow(9, ["oops"]), /Line 9 has 1 cell,/],
    [withRow(2, ["abc", 1, 2]), /"x" holds numbers, but line 2 has "abc"/],
    [withRow(3, ["a", "b", 2]), /line 3 has "a"/],
    [withRow(5, ["a", "b", "c"]), /line 5 has "a"/],
    [withRow(31, ["a", "b", 2]), /line 31 has "a"/],
    [withRow(31, ["abc", 1, 2]), /line 31 has "abc"/],
    [withRow(4, ['"1', 1, 2]), /Line 4 has a quotation mark/],
    [withRow(1, ["x", "y", "x"]), /Duplicate names: "x"/],
    [withRow(1, ["w", "x", "y", "z"]), /header on line 1 has 4 names/],
    ["a;b\n1.234;5\n2.345;6\n", /"1.234".*--decimal/],
    ["a\tb\n1,234\t5\n2,345\t6\n", /"1,234".*--decimal/],
    [gzipSync(csv).subarray(0, 80), /cut short/],
    [zipSync({ a: Buffer.from(csv), b: Buffer.from(csv) }), /"a", "b"/],
    ["<!DOCTYPE html>\n<p>Too many requests", /web page/],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /xls/],
    [Buffer.from(times(4000, (at) => (at * at * 7 + at) % 256)), /not text/],
  ])("is refused with its cause %#", async (content, cause) => {
    await expect(read(content)).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(cause) });
  });

  it("reports all the faults at once", async () => {
    const text = joined(rows.with(7, [1, 2]).with(12, [1, "abc", 2]).with(20, [1, 2, "?!"]));
    await expect(read(text)).rejects.toThrow(/Line 8 .*\n.*line 13 .*\n.*line 21 /);
  });

  it("lets a flag settle a stray word", async () => {
    const text = withRow(3, ["n.d.", 1, 2]);
    expect(plain(await read(text, { missing: ["n.d."] })).x).toEqual(columns.x.with(1, null));
    expect((await read(text, { text: ["x"] })).columns[0].type).toBe("text");
    const table = await readTableLeniently(saved(text));
    expect(prepare(table, { exclude: ["x"] }).nodes).toEqual(["y", "z"]);
    expect(() => prepare(table)).toThrow(/line 3 has "n.d."/);
  });

  it("names an unknown option and a limit", async () => {
    await expect(read(csv, { seperator: "," })).rejects.toThrow(/"seperator"/);
    await expect(read(csv, { text: ["w"] })).rejects.toThrow(/no column "w"/);
    expect(() => refuseOversize(20_000, 20_000)).toThrow(/150,000,000 cells/);
  });
});

it("splits an edge list into cells", () => {
  expect(splitCells("source;target\r\n\r\nNew York;'=a\n")).toEqual([
    { cells: ["source", "target"], line: 1 },
    { cells: ["New York", "=a"], line: 3 },
  ]);
});

it("stops reading when its signal is aborted", async () => {
  const controller = new AbortController();
  expect((await read(csv, { signal: controller.signal })).rows).toBeGreaterThan(0);
  const reading = read(csv, { signal: controller.signal });
  controller.abort(new Error("enough"));
  await expect(reading).rejects.toThrow(/^enough$/);
});

it("refuses an oversize file from its first rows", async () => {
  const wide = `${times(2000, (column) => `c${column}`)}\n${`${times(2000, () => 1.5)}\n`.repeat(20)}`;
  await expect(read(wide + "1\n".repeat(80_000))).rejects.toThrow(/150,000,000 cells/);
});

it("reports progress that only rises, and stops in mid-file", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 40));
  onTestFinished(() => clock.mockRestore());
  const shares = [];
  await read(csv, { onProgress: (share) => shares.push(share) });
  expect(new Set(shares).size).toBeGreaterThan(5);
  expect([shares, shares.at(-1)]).toEqual([shares.toSorted((a, b) => a - b), 1]);
  const controller = new AbortController();
  const onProgress = vi.fn((share) => share > 0.3 && controller.abort(new Error("enough")));
  await expect(read(csv, { signal: controller.signal, onProgress })).rejects.toThrow(/^enough$/);
  expect(onProgress.mock.lastCall[0]).toBeLessThan(0.5);
});

it("chooses rows by rules", async () => {
  expect(plain(await read(csv, { where: ["x>0", "y<=0"] })).z).toEqual(
    body.filter(([x, y]) => x > 0 && y <= 0).map(([, , z]) => z),
  );
});
