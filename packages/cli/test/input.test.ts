import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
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

it("lets a column's own name hold a comma or start with @", async () => {
  expect((await openTable(path, { columns: ["a,b", "@c"] })).options.columns).toEqual(["a,b", "@c"]);
  await expect(openTable(path, { columns: ["@absent"] })).rejects.toThrow(/Cannot read absent/);
});
