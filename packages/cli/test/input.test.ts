import { mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { discover } from "@causeflow/causeflow";
import { DirectedGraph } from "graphology";
import { afterAll, expect, it, vi } from "vitest";
import { checkWritable } from "../src/files.js";
import { openTable } from "../src/input.js";

const folder = mkdtempSync(join(tmpdir(), "causeflow-input-"));
afterAll(() => rmSync(folder, { recursive: true }));
const path = join(folder, "in.csv");
writeFileSync(path, '"a,b",@c,d\n1.5,2.5,3.5\n');

// As if the shell had redirected standard input from that file.
vi.mock("node:fs", async (original) => ({ ...(await original()), fstatSync: (_, options) => statSync(path, options) }));

it("refuses to write over the file on standard input", () => {
  expect(() => checkWritable([path], ["-"])).toThrow(/it is an input/);
  expect(() => checkWritable([path], [])).not.toThrow();
});

it("hands the choice of genes to the reader", async () => {
  const cells = fileURLToPath(new URL("../../read/test/fixtures/cells.h5ad", import.meta.url));
  const names = async (...given) => (await openTable(cells, ...given)).table.columns.map(({ name }) => name);
  expect(await names({ columns: ["G1,G2"], adjust: ["mito"] })).toEqual(["G1", "G2", "mito"]);
  expect(await names({ topVariance: 3 })).toHaveLength(3);
  expect(await names({}, ["G4", "G7_lag1"])).toEqual(["G4", "G7"]);
});

it("keeps instruments and what they move beside the most variable genes", async () => {
  const cells = fileURLToPath(new URL("../../read/test/fixtures/cells.h5ad", import.meta.url));
  const top = namesIn(await openTable(cells, { topVariance: 3 }));
  const [from, to] = namesIn(await openTable(cells, {})).filter((name) => !top.includes(name));
  const kept = namesIn(await openTable(cells, { topVariance: 3, instruments: [`${from} -> ${to}`] }));
  expect(kept.sort()).toEqual([...top, from, to].sort());
});

it("takes a regulator's symbol for each gene that has it", async () => {
  const files = ["matrix.mtx", "genes.tsv"].map((name) => join(folder, name));
  const cells = Array.from(
    { length: 120 },
    (_, at) => `${1 + (at % 3)} ${1 + Math.floor(at / 3)} ${1 + (at ** 3 % 97)}\n`,
  );
  writeFileSync(files[0], `%%MatrixMarket matrix coordinate integer general\n3 40 120\n${cells.join("")}`);
  writeFileSync(files[1], "E1\tTF\nE2\tTF\nE3\tB\n");
  const { table, options } = await openTable(files, { regulators: ["TF,absent"] });
  const graph = await discover(table, { ...options, workers: 1 });
  expect(graph.getAttribute("options").regulators).toEqual(["TF_E1", "TF_E2", "absent"]);
});

it("lets a column's own name hold a comma or start with @", async () => {
  expect((await openTable(path, { columns: ["a,b", "@c"] })).options.columns).toEqual(["a,b", "@c"]);
  await expect(openTable(path, { columns: ["@absent"] })).rejects.toThrow(/Cannot read absent/);
});

const resultWith = (attributes, ...nodes) => {
  const graph = new DirectedGraph();
  graph.replaceAttributes(attributes);
  for (const node of nodes) graph.addNode(node);
  return graph;
};
const namesIn = ({ table }) => table.columns.map(({ name }) => name);

it("reads again as a result records, under the flags, after the files have moved", async () => {
  mkdirSync(join(folder, "before"));
  writeFileSync(join(folder, "before/genes.csv"), "gene,s1,s2,s3\ng,1.5,2.5,3.5\nh,4.5,-7,6.5\n");
  writeFileSync(join(folder, "before/samples.csv"), "sample,batch\ns3,a\ns2,a\ns1,b\n");
  const flags = {
    transpose: true,
    missing: ["-7"],
    where: ["batch=a"],
    sampleSheet: join(folder, "before/samples.csv"),
  };
  const first = await openTable(join(folder, "before/genes.csv"), flags);
  expect(first.reading).toEqual({ ...flags, sampleSheet: "samples.csv" });

  renameSync(join(folder, "before"), join(folder, "after"));
  const [moved, result] = [join(folder, "after/genes.csv"), resultWith({ reading: first.reading }, "g", "h")];
  const again = await openTable([moved], { quiet: true }, result);
  expect([again.table, again.reading]).toEqual([first.table, first.reading]);
  expect((await openTable(moved, { quiet: true, where: ["batch=b"] }, result)).table.rowNames).toEqual(["s1"]);
  expect(await openTable(path, { readAfresh: true }, result)).toMatchObject({ reading: undefined });
  await expect(openTable(path, {}, resultWith({ reading: { header: "two" } }))).rejects.toThrow(/bad header/);
});

it("reads the columns of obs that a result was adjusted for", async () => {
  const cells = fileURLToPath(new URL("../../read/test/fixtures/cells.h5ad", import.meta.url));
  const result = resultWith({ options: { adjust: ["mito"], exclude: [], transform: "auto" } }, "G4", "G7");
  expect(namesIn(await openTable(cells, {}, result))).toEqual(["G4", "G7", "mito"]);
});

it.each([
  ["write.csv", '"","x"\n"1","a,b"\n"4","d"\n'],
  ["write.table", '"x"\r\n"1" "a,b"\r\n"4" "d"\r\n'],
  ["write.table with no row names", '"x"\n"a,b"\n"d"\n'],
  ["print", '[1] "a,b"\n[2] "d"\n'],
  ["dput", 'c("a,b", "d")\n'],
  ["Python's print", "['a,b', 'd']\n"],
  ["a spreadsheet", '"a,b"\nd\n'],
])("reads a list of names from %s", async (_, text) => {
  const list = join(folder, "names.txt");
  writeFileSync(list, text);
  const { options } = await openTable(path, { columns: [`@${list}`], categorical: [`@${list}`] });
  expect([options.columns, options.categorical]).toEqual([
    ["a,b", "d"],
    ["a,b", "d"],
  ]);
});
