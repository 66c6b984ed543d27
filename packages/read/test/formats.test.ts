import * as arrow from "apache-arrow";
import { strToU8, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { prepare } from "../../prepare/src/prepare.js";
import { toTable } from "../src/data.js";
import { day, fixture, joined, noise, plain, read, readTableLeniently, saved, times } from "./helpers.js";

function workbook(sheets) {
  const cell = (value, column, row) => {
    const place = `r="${"ABCDEF"[column]}${row + 1}"`;
    return typeof value === "number"
      ? `<c ${place}><v>${value}</v></c>`
      : `<c ${place} t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const rowsOf = (rows) =>
    rows.map((cells, row) => `<row r="${row + 1}">${cells.map((value, at) => cell(value, at, row)).join("")}</row>`);
  const names = Object.keys(sheets);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Type="${relations}/worksheet" Target="worksheets/${at}.xml"/>`).join("")}</Relationships>`,
  };
  names.forEach((name, at) => {
    parts[`xl/worksheets/${at}.xml`] = `<worksheet><sheetData>${rowsOf(sheets[name]).join("")}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

const parquet = (columns) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
      rowGroupSize: 2,
    }),
  );

describe("workbooks", () => {
  const data = [["Trial 4"], [], ["a", "b"], ...times(20, (row) => [row + 0.125, row % 2 ? "u" : "v"])];

  it("finds the table beside a sheet of notes, and under a title", async () => {
    const table = await read(workbook({ Notes: [["Read me"]], Data: data }));
    expect(plain(table)).toEqual({ a: times(20, (row) => row + 0.125), b: times(20, (row) => (row % 2 ? "u" : "v")) });
  });

  it("asks which of two tables is meant", async () => {
    const file = workbook({ One: data, Two: data.slice(0, 15) });
    await expect(read(file)).rejects.toThrow(/"One", "Two" with --sheet/);
    expect((await read(file, { sheet: "Two" })).rows).toBe(12);
    expect((await read(file, { sheet: "1" })).rows).toBe(20);
    await expect(read(file, { sheet: "Three" })).rejects.toThrow(/no sheet "Three"/);
  });

  it("names a stray word by its row in the sheet", async () => {
    await expect(read(workbook({ Data: data.with(9, ["x", "u"]) }))).rejects.toThrow(/line 10 has "x"/);
  });
});

describe("Parquet", () => {
  it("reads each type across row groups", async () => {
    const when = times(3, (row) => new Date(day(row)));
    const file = parquet({ x: [1.5, null, 3], n: [1n, 2n, 9n], s: ["a", "b", null], f: [true, false, true], when });
    expect(plain(await read(file))).toEqual({
      x: [1.5, null, 3],
      n: [1, 2, 9],
      s: ["a", "b", null],
      f: ["true", "false", "true"],
      when: times(3, day),
    });
    await expect(read(file.subarray(0, 60))).rejects.toThrow(/Parquet file cannot be read/);
  });

  it("transposes on pandas' index", async () => {
    const file = parquet({ s1: [1.5, 2.5], s2: [3.5, 4.5], __index_level_0__: ["TP53", "MYC"] });
    expect(plain(await read(file, { transpose: true }))).toEqual({ TP53: [1.5, 3.5], MYC: [2.5, 4.5] });
  });
});

describe("finance downloads", () => {
  it("Kenneth French's library", async () => {
    const table = await read(
      "This file was made from a database, in June.\nMissing data are indicated by -99.99 or -999.\n\n  Monthly\n" +
        ",Mkt-RF,SMB ,RF\n192607,   2.96, -99.99,   0.22\n192608,   2.64,  -1.17,   0.25\n" +
        joined(times(12, (month) => [192701 + month, 1, 2, 3])) +
        "\n" +
        " Annual Factors: January-December \n,Mkt-RF,SMB ,RF\n  1927,  29.47,  -2.04,   3.12\n\nCopyright 2024\n",
    );
    expect(Object.keys(plain(table))).toEqual(["date", "Mkt-RF", "SMB", "RF"]);
    expect(plain(table).date.slice(0, 3)).toEqual(["1926-07-01", "1926-08-01", "1927-01-01"]);
    expect(plain(table).SMB).toEqual([null, -1.17, ...times(12, () => 2)]);
    expect(table.notices.map(({ code }) => code)).toEqual(["skipped-title", "skipped-footer", "declared-missing"]);
  });

  it("yfinance, for one ticker and for several", async () => {
    const rows = "2020-01-01,1.5,,3.5,4\n2020-01-02,1.6,2.6,3.6,5\n";
    const several = await read(`Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n${rows}`);
    expect(Object.keys(plain(several))).toEqual(["Date", "Close_A", "Close_B", "Volume_A", "Volume_B"]);
    const one = await read(`Price,Close,High,Low,Volume\nTicker,A,A,A,A\nDate,,,,\n${rows}`);
    expect(Object.keys(plain(one))).toEqual(["Date", "Close", "High", "Low", "Volume"]);
    expect(plain(one).Date).toEqual([day(0), day(1)]);
    const numbered = await read(`Price,Close,Close,Low,Low\nTicker,7203,9984,7203,9984\nDate,,,,\n${rows}`);
    expect(Object.keys(plain(numbered))).toEqual(["Date", "Close_7203", "Close_9984", "Low_7203", "Low_9984"]);
  });

  it("Investing.com", async () => {
    const table = await read(
      '\ufeff"Date","Price","Vol.","Change %"\n"01/14/2020","1,111.90","1.2M","-0.31%"\n"01/13/2020","999.10","950.5K","0.00%"\n"01/10/2020","1,000.00","","1.50%"',
    );
    expect(plain(table)).toEqual({
      Date: [day(13), day(12), day(9)],
      Price: [1111.9, 999.1, 1000],
      "Vol.": [1.2e6, 950500, null],
      "Change %": [-0.0031, 0, 0.015],
    });
  });

  it("FRED, with holidays first and last", async () => {
    const table = await read("DATE,OIL\n2020-01-01,.\n2020-01-02,61.17\n2020-01-03,63\n2020-01-04,\n");
    expect(plain(table)).toEqual({ DATE: times(4, day), OIL: [null, 61.17, 63, null] });
  });

  it("FRED-MD, whose second row holds transformation codes", async () => {
    const table = await read(
      "sasdate,RPI,CPI\nTransform:,5,6\n1/1/1959,2583.56,29.01\n2/1/1959,2593.6,29\n3/1/1959,2610.4,28.97\n",
    );
    expect(plain(table).RPI).toEqual([2583.56, 2593.6, 2610.4]);
  });

  it("dates across the top, with --transpose", async () => {
    const table = await read(`ticker,${day(0)},${day(1)}\nA,1.5,1.6\nB,2.5,2.4\n`, { transpose: true });
    expect(plain(table)).toEqual({ date: [day(0), day(1)], A: [1.5, 1.6], B: [2.5, 2.4] });
  });
});

describe("gene matrices", () => {
  const genes = { 20090: [1.5, 2.5, 3.5], MYC: [4, null, 6] };
  const geo = (lines) =>
    `!Series_title\t"A, b; c"\n\n!Sample_title\t"a"\t"b"\t"c"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\n${lines}!series_matrix_table_end\n`;

  it.each(
    Object.entries({
      GEO: geo('"20090"\t1.5\t2.5\t3.5\n"MYC"\t4\tnull\t6\n'),
      "GCT 1.2": "#1.2\n2\t3\nName\tDescription\ta\tb\tc\n20090\tna\t1.5\t2.5\t3.5\nMYC\t77\t4\t\t6\n",
      "GCT 1.3":
        "#1.3\n2\t3\t2\t1\nid\tlm\tsym\ta\tb\tc\ndose\tna\tna\t1\t2\t3\n20090\t1\tx\t1.5\t2.5\t3.5\nMYC\t0\ty\t4\tNaN\t6\n",
      featureCounts:
        '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "g.gtf"\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\tb.bam\tc.bam\n' +
        "20090\t1;1\t10;50\t20;90\t+;+\t52\t1.5\t2.5\t3.5\nMYC\t8\t5\t9\t-\t5\t4\tNA\t6\n",
    }),
  )("%s needs no flag", async (_, content) => expect(plain(await read(content))).toEqual(genes));

  it.each(
    Object.entries({
      "a short header": "a\tb\tc\n20090\t1.5\t2.5\t3.5\nMYC\t4\tNA\t6\n",
      annotations: "Hugo_Symbol,Entrez_Gene_Id,a,b,c,biotype\n20090,1,1.5,2.5,3.5,coding\nMYC,2,4,,6,coding\n",
      "unassigned reads": ",a,b,c\n20090,1.5,2.5,3.5\nMYC,4,,6\n__no_feature,90,80,70\n",
      "names last": "a,b,c,gene\n1.5,2.5,3.5,20090\n4,,6,MYC\n",
      "numbered samples": "gene,101,102,103\n20090,1.5,2.5,3.5\nMYC,4,,6\n",
    }),
  )("--transpose with %s", async (_, content) =>
    expect(plain(await read(content, { transpose: true }))).toEqual(genes),
  );

  it("keeps a row of text as a variable", async () => {
    const table = await read("id,a,b,c\nbatch,u,v,u\nA,1.5,2,3\nB,1,2.5,3\nC,1,2,3.5\n", { transpose: true });
    expect(table.rowNames).toEqual(["a", "b", "c"]);
    expect(plain(table).batch).toEqual(["u", "v", "u"]);
  });

  it("says what is wrong with an empty or unfinished download", async () => {
    await expect(read(geo(""))).rejects.toThrow(/no data rows.*RNA-seq/);
    await expect(read(geo("a\t1\t2\t3\n").replace(/!series_matrix_table_end\n/, ""))).rejects.toThrow(/unfinished/);
    await expect(read("#1.2\n5\t2\nName\tDescription\ta\tb\nA\tna\t1.5\t2.5\n")).rejects.toThrow(/5 genes/);
  });

  it("will not take samples for variables unless told to", async () => {
    const text = joined([
      ["gene", ...times(25, (at) => `s${at}`)],
      ...times(40, (row) => [`G${row}`, ...noise(25, row)]),
    ]);
    await expect(read(text)).rejects.toThrow(/--transpose.*--no-transpose/);
    expect(prepare(await read(text, { transpose: false })).nodes).toHaveLength(25);
    expect(prepare(await read(text, { transpose: true })).nodes).toHaveLength(40);
  });
});

describe("sample sheets", () => {
  const join = async (header, sheet) =>
    plain(await read(`gene,${header}\nA,1.5,2.5,3.5\nB,4.5,5,6\n`, { transpose: true, sampleSheet: saved(sheet) }));
  const expected = { A: [1.5, 2.5, 3.5], B: [4.5, 5, 6], batch: ["u", "v", "w"] };

  it("joins by name, whichever column holds the names", async () => {
    expect(await join("a,b,c", "batch;sample\nw;c\nx;d\nu;a\nv;b\n")).toEqual(expected);
    expect(await join("a,b,c", ",batch\nc,w\na,u\nb,v\n")).toEqual(expected);
    expect(await join("X1.a,X2.a,X3.a", "id,batch\n3-a,w\n1-a,u\n2-a,v\n")).toEqual(expected);
    expect(await join("out/a.bam,out/b.bam,out/c.bam", "id,batch\nc,w\na,u\nb,v\n")).toEqual(expected);
    expect(await join("001,002,003", "id,batch\n003,w\n001,u\n002,v\n")).toEqual(expected);
  });

  it("joins on names, not on the row numbers that pandas writes", async () => {
    const sampleSheet = saved(",id,batch\n0,b,v\n1,a,u\n");
    expect(plain(await read(",id,x\n0,a,1.5\n1,b,2.5\n", { sampleSheet }))).toEqual({
      x: [1.5, 2.5],
      batch: ["u", "v"],
    });
  });

  it("leaves a sample that the sheet lacks with missing cells", async () => {
    expect((await join("a,b,c", "id,batch\nc,w\na,u\n")).batch).toEqual(["u", null, "w"]);
  });

  it("refuses other names, a repeated one, and a clash", async () => {
    await expect(join("a,b,c", "id,batch\np,u\nq,v\n")).rejects.toThrow(/"a", "b", "c"/);
    await expect(join("a,b,c", "id,batch\na,u\nb,v\nb,u\nc,u\n")).rejects.toThrow(/more than one row for "b"/);
    await expect(join("a,b,c", "id,A\na,u\nb,v\nc,u\n")).rejects.toThrow(/Duplicate names: "A"/);
  });
});

describe("files from pandas, pyarrow and openpyxl", () => {
  it("honours pandas' index", async () => {
    for (const name of ["named-index.parquet", "unnamed-index.parquet"]) {
      expect(plain(await read(fixture(name), { transpose: true }))).toEqual({
        7157: [1, 4],
        672: [2, 5],
        4609: [3, 6],
      });
    }
    const unnamed = await read(fixture("unnamed-index.parquet"));
    expect([Object.keys(plain(unnamed)), unnamed.rowNames]).toEqual([
      ["s1", "s2"],
      ["7157", "672", "4609"],
    ]);
    expect(plain(await read(fixture("range-index.parquet"))).year).toEqual([1990, 1991, 1992]);
  });

  it("refuses two Parquet columns with one name, as it does in CSV", async () => {
    await expect(read(fixture("duplicate-names.parquet"))).rejects.toThrow(/Duplicate names: "a"/);
    const { columns } = await readTableLeniently(fixture("duplicate-names.parquet"));
    expect(columns.map(({ values }) => values[0])).toEqual([1.5, 2.5, 3.5]);
  });

  it("reads past charts and hidden sheets, with merged cells, times and errors", async () => {
    const file = fixture("kinds.xlsx");
    expect(plain(await readTableLeniently(file))).toMatchObject({
      group: ["a", "a", "b", "b"],
      time: ["09:30:00", "09:31:00", "09:32:00", "09:33:00"],
      lasted: [22, 23, 24, 25].map((hours) => 3600 * hours),
      x: [0.5, 1.5, 2.5, null],
    });
    await expect(read(file)).rejects.toThrow(/"twice" has a formula with no saved result on line 2/);
    await expect(read(file, { sheet: "Chart" })).rejects.toThrow(/is a chart/);
    expect(plain(await read("x,y\n1.5,2.5\n#SPILL!,3.5\n")).x).toEqual([1.5, null]);
  });
});

it("reads a SOFT family file's samples, and not its platform", async () => {
  const table = (kind, rows) => `!${kind}_table_begin\n${joined(rows, "\t")}!${kind}_table_end\n`;
  const start = `^DATABASE = GeoMiame\n^PLATFORM = GPL1\n${table("platform", [
    ["ID", "START", "END"],
    ["p1", 10, 20],
    ["p2", 30, 40],
  ])}`;
  const sample = (name, rows) =>
    `^SAMPLE = ${name}\n#VALUE = signal\n${table("sample", [["ID_REF", "CALL", "VALUE"], ...rows])}`;
  const samples =
    sample("GSM1", [
      ["p1", "P", 1.5],
      ["p2", "A", 2.5],
    ]) +
    sample("GSM2", [
      ["p2", "P", 4.5],
      ["p1", "A", "null"],
    ]);
  const family = await read(start + samples);
  expect([plain(family), family.rowNames]).toEqual([{ p1: [1.5, null], p2: [2.5, 4.5] }, ["GSM1", "GSM2"]]);
  await expect(read(start)).rejects.toThrow(/no data rows/);
});

it("takes an Arrow table", () => {
  const table = new arrow.Table({
    x: arrow.vectorFromArray([1.5, null], new arrow.Float64()),
    n: arrow.vectorFromArray([1n, 2n]),
    s: arrow.vectorFromArray(["a", null]),
    at: arrow.vectorFromArray(
      times(2, (row) => new Date(day(row))),
      new arrow.TimestampNanosecond(),
    ),
    on: arrow.vectorFromArray(
      times(2, (row) => new Date(day(row))),
      new arrow.DateDay(),
    ),
    price: arrow.makeVector(
      arrow.makeData({ type: new arrow.Decimal(2, 9), length: 2, data: Uint32Array.of(150, 0, 0, 0, -25, -1, -1, -1) }),
    ),
  });
  expect(plain(toTable(table))).toEqual({
    x: [1.5, null],
    n: [1, 2],
    s: ["a", null],
    at: times(2, day),
    on: times(2, day),
    price: [1.5, -0.25],
  });
});
