import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";
import { readTable } from "../src/files/index.js";

const folder = mkdtempSync(join(tmpdir(), "causeflow-files-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const valuesOf = ({ columns }) => Object.fromEntries(columns.map(({ name, values }) => [name, [...values]]));

it("reads a 10x folder, or its matrix, with the lists beside it", async () => {
  mkdirSync(join(folder, "filtered_matrix"));
  const lines = "%%MatrixMarket matrix coordinate integer general\r\n2 3 2\r\n1 1 5\r\n2 3 7";
  const matrix = saved("filtered_matrix/matrix.mtx.gz", gzipSync(lines));
  saved("filtered_matrix/features.tsv", "E1\tMYC\tGene Expression\nE2\tMAX\tGene Expression\n");
  for (const path of [matrix, join(folder, "filtered_matrix")]) {
    expect(valuesOf(await readTable(path))).toEqual({ MYC: [5, 0, 0], MAX: [0, 0, 7] });
  }
  await expect(readTable(folder)).rejects.toThrow(/Name .*filtered_matrix/);
});

it("reads HDF5 from the disk as it does from bytes", async () => {
  const path = fileURLToPath(new URL("../../read/test/fixtures/cells.h5ad", import.meta.url));
  expect(valuesOf(await readTable(path))).toEqual(valuesOf(await readTable(readFileSync(path))));
  await expect(readTable(saved("cut.h5ad", readFileSync(path).subarray(0, 9000)))).rejects.toThrow(/damaged/);
});

it("names a file that is missing or cut short", async () => {
  await expect(readTable("no/such.csv")).rejects.toThrow(/no\/such.csv: there is no such file/);
  const cut = saved("cut.gz", gzipSync("x,y\n1.5,2.5\n".repeat(99)).subarray(0, 30));
  await expect(readTable(cut)).rejects.toThrow(/cut.gz: the gzip data is damaged or cut short/);
});

it("reads an h5ad file with lzf, antibodies and a slash in a name of obs, from its path or its bytes", async () => {
  const path = fileURLToPath(new URL("../../read/test/fixtures/multimodal.h5ad", import.meta.url));
  for (const input of [path, readFileSync(path)]) {
    const { columns } = await readTable(input, { obs: ["CD4/CD8"] });
    expect(columns.map(({ name, values }) => [name, values[199]])).toEqual([
      ["CD4", 1],
      ["CD8A", 2],
      ["CD4/CD8", 99.5],
    ]);
  }
});
