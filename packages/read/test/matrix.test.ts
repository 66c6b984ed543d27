import { gzipSync } from "node:zlib";
import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { prepare } from "../../prepare/src/prepare.js";
import { affinities, survey } from "../src/files/matrix/passes.js";
import { matrixWithLists } from "../src/files/matrix/ten-x-names.js";
import { Watch } from "../src/files/watch.js";
import { overdispersionOf } from "../src/overdispersion.js";
import { fixture, joined, noticed, plain, read, readTable, saved, times } from "./helpers.js";

const twin = plain(await read(fixture("counts.csv")));
const totals = (genes) => genes[0].map((_, cell) => genes.reduce((sum, counts) => sum + counts[cell], 0));
const depth = totals(Object.values(twin));

function poisson(random, rate) {
  let count = 0;
  for (let product = random.unit(); product > Math.exp(-rate); product *= random.unit()) count++;
  return count;
}

/** Genes of all abundances in cells of unequal depth. G0, G1 and G2 follow one programme; the rest are only counted. */
function simulate(cells, genes, seed) {
  const random = createRandom(seed);
  const [sizes, programme] = times(2, () => times(cells, () => Math.exp(0.7 * random.gaussian())));
  const rate = (gene, cell) => sizes[cell] * (gene < 3 ? 2 * programme[cell] : 0.05 * 2 ** (gene % 9));
  return Object.fromEntries(
    times(genes, (gene) => [`G${gene}`, times(cells, (cell) => poisson(random, rate(gene, cell)))]),
  );
}

function tenX(columns, { cellsInRows = false, symbols = Object.keys(columns) } = {}) {
  const genes = Object.values(columns);
  const turned = (pair) => (cellsInRows ? pair.reverse() : pair);
  const entries = genes.flatMap((counts, gene) =>
    counts.flatMap((count, cell) => (count ? [[...turned([gene + 1, cell + 1]), count]] : [])),
  );
  const sizes = [...turned([genes.length, genes[0].length]), entries.length];
  return [
    saved(joined(genes[0].map((_, cell) => [`c${cell}`])), "barcodes.tsv"),
    saved(
      gzipSync(
        joined(
          symbols.map((symbol, gene) => [`E${gene}`, symbol]),
          "\t",
        ),
      ),
      "features.tsv.gz",
    ),
    saved(`%%MatrixMarket matrix coordinate real general\n%\n${joined([sizes, ...entries], " ")}`, "matrix.mtx"),
  ];
}

it("a matrix file has its table's depth, in which no abundant gene outweighs the rest", async () => {
  const genes = simulate(200, 40, 1);
  const loud = { ...genes, G0: genes.G0.map((count) => 500 * count) };
  const depthOf = (data) => prepare(data).dataset.context[0].values.toSorted();
  expect(depthOf(await readTable(tenX(loud).at(-1)))).toEqual(depthOf(loud));
  const quiet = depthOf(genes);
  expect(Math.max(...depthOf(loud).map((value, row) => Math.abs(value - quiet[row])))).toBeLessThan(0.1);
});

describe("h5ad, as anndata writes it", () => {
  const file = fixture("cells.h5ad");

  it("reads the counts unless told otherwise, be they CSC, dense or CSR", async () => {
    const table = await read(file);
    expect([plain(table), [...table.depth.totals]]).toEqual([twin, depth]);
    expect(table.notices[0].message).toMatch(/"counts"/);
    expect(plain(await read(gzipSync(file), { layer: "raw" }))).toEqual(twin);
    const logs = await read(file, { layer: "X" });
    expect(plain(logs).G5.map((value) => Math.round(Math.expm1(value)))).toEqual(twin.G5);
    expect(logs.depth).toBeUndefined();
    await expect(read(file, { layer: "spliced" })).rejects.toThrow(/"X", "counts", "raw"/);
    await expect(read(file.subarray(0, 9000))).rejects.toThrow(/damaged/);
  });

  it("gives only the columns of obs that are asked for", async () => {
    const table = await read(file, {
      columns: ["G1*"],
      exclude: ["G10"],
      obs: ["age", "doublet"],
      adjust: ["cluster"],
      condition: "type",
    });
    expect(plain(table)).toEqual({
      G1: twin.G1,
      G11: twin.G11,
      age: times(40, (cell) => (cell ? 30 : null)),
      doublet: times(40, (cell) => `${cell === 1}`),
      cluster: times(40, (cell) => (cell % 2 ? "10" : "0")),
      type: times(40, (cell) => ["B", "T, naive", "NK", null][cell % 4]),
    });
    expect([...table.depth.totals]).toEqual(depth.map((total, cell) => total - twin.G10[cell]));
    expect(table.columns.filter(({ fromSampleSheet }) => fromSampleSheet)).toHaveLength(4);
    await expect(read(file, { columns: ["g3"] })).rejects.toThrow(/Did you mean "G3"/);
  });

  it("chooses cells", async () => {
    const names = async (...where) => (await read(file, { where })).rowNames;
    expect(await names("type=T, naive", "mito<5")).toEqual(["c1", "c5", "c9"]);
    expect(await names("type!=B,NK", "mito >= 18")).toEqual(["c37"]);
    expect(plain(await read(file, { where: ["doublet=True"], columns: ["G0"] }))).toEqual({ G0: [twin.G0[1]] });
    await expect(names("type=b cell")).rejects.toThrow(/It has "B"/);
    await expect(names("mito>99")).rejects.toThrow(/No row/);
  });

  it("tells genes with one symbol apart", async () => {
    const table = await read(file, { geneNames: "symbol", columns: ["TP53"] });
    expect(plain(table)).toEqual({ TP53_G0: twin.G0, TP53_G1: twin.G1 });
    expect(noticed(table, "duplicate-genes")).toEqual(["TP53_G0", "TP53_G1"]);
  });
});

describe("10x", () => {
  it("reads HDF5, and keeps antibodies out of the genes and the depth", async () => {
    const table = await read(fixture("ten-x.h5"));
    expect([plain(table), [...table.depth.totals]]).toEqual([twin, depth]);
    expect(plain(await read(fixture("ten-x.h5"), { columns: ["CD3"] })).CD3).toEqual(times(40, () => 1000));
  });

  it("reads any matrix back, whichever way it lies", async () => {
    const value = fc.oneof(
      fc.constant(0),
      fc.nat(),
      fc.double({ min: -1e30, max: 1e30, noNaN: true }).map((x) => x + 0),
    );
    const matrices = fc.array(fc.array(value, { minLength: 7, maxLength: 7 }), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(matrices, fc.boolean(), async (genes, cellsInRows) => {
      const columns = Object.fromEntries(genes.map((values, gene) => [`G${gene}`, values]));
      expect(plain(await readTable(tenX(columns, { cellsInRows })))).toEqual(columns);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it("joins a sheet of cells, and chooses by it", async () => {
    const sampleSheet = saved(
      `cell,batch\n${joined(times(40, (cell) => [`c${39 - cell}`, cell < 2 ? "late" : "early"]))}`,
    );
    const table = await readTable(tenX(twin), { sampleSheet, where: ["batch=late"], columns: ["G2"] });
    expect(plain(table)).toEqual({ G2: twin.G2.slice(38), batch: ["late", "late"] });
  });

  it.each([
    ["2 2 2\n1 1 5\n", /should have 2 entries/],
    ["2 2 1\n3 1 5\n", /Line 3 /],
    ["2 2 1\n1 1 five\n", /Line 3 /],
    ["20000 50000 0\n", /--top-variance/],
  ])("refuses %j", async (body, cause) => {
    await expect(read(`%%MatrixMarket matrix coordinate integer general\n${body}`)).rejects.toThrow(cause);
  });

  it("finds a matrix's own lists", () => {
    const names = [
      "A_barcodes.tsv.gz",
      "A_genes.tsv",
      "A_genes.tsv.gz",
      "A_matrix.mtx.gz",
      "B_genes.tsv",
      "B_matrix.mtx",
    ];
    expect(matrixWithLists(names, "A_matrix.mtx.gz")).toEqual(["A_matrix.mtx.gz", "A_genes.tsv", "A_barcodes.tsv.gz"]);
    expect(() => matrixWithLists(names)).toThrow(/several matrices/);
  });
});

describe("choosing genes", () => {
  const columns = simulate(400, 60, 1);
  const genes = Object.values(columns);

  it("scores as dense Pearson residuals do, and finds the genes that vary", () => {
    const sizes = totals(genes);
    const all = sizes.reduce((sum, size) => sum + size);
    const scores = overdispersionOf(
      genes.map((counts) => Float64Array.from(counts)),
      Float64Array.from(sizes),
    );
    genes.forEach((counts, gene) => {
      const share = counts.reduce((sum, count) => sum + count) / all;
      const squares = counts.map((count, cell) => {
        const mean = share * sizes[cell];
        return Math.min(400, (count - mean) ** 2 / (mean + mean ** 2 / 100));
      });
      expect(scores[gene]).toBeCloseTo(squares.reduce((sum, square) => sum + square) / 400, 4);
    });
    expect(Math.min(...scores.slice(0, 3))).toBeGreaterThan(Math.max(...scores.slice(3)));
  });

  const logs = Object.fromEntries(Object.entries(columns).map(([name, counts]) => [name, counts.map(Math.log1p)]));
  it.each([
    ...["auto", "none", "log", "cpm", "log-cpm"].map((transform) => ["counts", transform, columns]),
    ...["auto", "log", "log-cpm"].map((transform) => ["levels", transform, logs]),
  ])("gives the dense table's data set: %s, %s", async (_, transform, data) => {
    const options = { topVariance: 8, transform, exclude: ["G1"] };
    const table = await readTable(tenX(data), options);
    expect(table.columns).toHaveLength(8);
    const [sparse, dense] = [prepare(table, options), prepare(data, options)];
    expect(sparse.nodes).toEqual(dense.nodes);
    expect(sparse.dataset.context).toEqual(dense.dataset.context);
  });

  it("keeps regulators and named genes beside the most variable", async () => {
    const namesWith = async (more) =>
      (await readTable(tenX(columns), { topVariance: 3, ...more })).columns.map(({ name }) => name);
    const top = await namesWith({});
    const [regulator, target] = Object.keys(columns).filter((name) => !top.includes(name));
    const kept = await namesWith({ regulators: [regulator, "absent"], keep: [target] });
    expect(kept.sort()).toEqual([...top, regulator, target].sort());
  });

  it("screens a gene's neighbours, given depth", async () => {
    const entries = genes.flatMap((counts, gene) => counts.map((count, cell) => [cell, gene, count]));
    const [cells, positions, values] = times(3, (at) => entries.map((entry) => entry[at]));
    const matrix = {
      async *blocks() {
        yield { cells, genes: positions, values, length: entries.length };
      },
    };
    const view = {
      matrix,
      rows: 400,
      rowOf: Int32Array.from(times(400, (row) => row)),
      isGene: new Uint8Array(60).fill(1),
    };
    const scores = await affinities(view, await survey(view, [0], Watch.of()), Watch.of());
    expect(scores[0]).toBeCloseTo(1, 5);
    expect(Math.min(scores[1], scores[2])).toBeGreaterThan(1.5 * Math.max(...scores.slice(3)));
  });
});

it("tells duplicate symbols apart in a table too, and notices genes that became dates", async () => {
  const rows = [
    ["TP53", 7157],
    ["TP53", 99],
    ["1-Mar", 1],
    ["2-Sep", 2],
    ["MYC", 3],
  ].map((gene) => [...gene, 1.5, 2.5]);
  const table = await read(`Hugo_Symbol,Entrez_Gene_Id,s1,s2\n${joined(rows)}`, { transpose: true });
  expect(Object.keys(plain(table))).toEqual(["TP53_7157", "TP53_99", "1-Mar", "2-Sep", "MYC"]);
  expect(noticed(table, "genes-as-dates")).toEqual(["1-Mar", "2-Sep"]);
  const bare = await read("gene,s1,s2\nA,1.5,2\nA,2.5,3\nA_1,3.5,4\n", { transpose: true });
  expect(Object.keys(plain(bare))).toEqual(["A_2", "A_3", "A_1"]);
});
