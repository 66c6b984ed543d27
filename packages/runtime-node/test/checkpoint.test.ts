import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { discover } from "@causeflow/causeflow";
import { InputError } from "@causeflow/core";
import fc from "fast-check";
import { from, lastValueFrom, toArray } from "rxjs";
import { afterAll, expect, test, vi } from "vitest";
import { createDataDigester } from "../src/checkpoint/digest.js";
import { withCheckpoint } from "../src/checkpoint/executor.js";
import { openCheckpoint } from "../src/checkpoint/store.js";
import { readTable } from "../src/files/index.js";

const disk = vi.hoisted(() => ({ full: false }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const appendFileSync = (file, text) => {
    fs.appendFileSync(file, disk.full ? text.slice(0, text.length / 2) : text);
    if (disk.full) throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
  return { ...fs, appendFileSync };
});

const scratch = mkdtempSync(join(tmpdir(), "causeflow-checkpoint-"));
afterAll(() => rmSync(scratch, { recursive: true }));
let folders = 0;
const newFolder = () => join(scratch, "nested", `${folders++}`);

const datasetOf = (values, name = "x") => ({
  rows: values.length,
  variables: [{ name, kind: "continuous", values: Float64Array.from(values) }],
});
const digestOf = createDataDigester();
const dataset = datasetOf([1.5, Number.NaN, -3]);
const identity = { release: "1.0.0+a", data: digestOf(dataset), options: { seed: 0, test: "kernel" } };
const saved = [
  [{ kind: "a", pair: [0, 1] }, { pValue: 1e-300 }],
  [{ kind: "b" }, [["größe", "two\nlines", false]]],
  [{ kind: "c" }, null],
];

async function filled(folder = newFolder()) {
  const store = await openCheckpoint(folder, identity);
  for (const [job, result] of saved) store.save(job, result);
  await store.close();
  return folder;
}

async function loadAll(folder) {
  const store = await openCheckpoint(folder, identity);
  const results = saved.map(([job]) => store.load(job));
  await store.close();
  return results;
}

test("the first release's checkpoint resumes, gives a fresh run's bytes, and loses nothing", async () => {
  const checkpoint = newFolder();
  cpSync(new URL("fixtures/checkpoint-0.1.0", import.meta.url), checkpoint, { recursive: true });
  const read = (name) => readFileSync(join(checkpoint, name), "utf8");
  const [header, log] = [JSON.parse(read("checkpoint.json")), read("results.log")];
  const table = await readTable(join(checkpoint, "table.csv"));
  const run = async (options) => JSON.stringify(await discover(table, { workers: 1, ...options }));

  const fresh = await run();
  expect(await run({ checkpoint })).toBe(fresh);
  expect(JSON.parse(read("checkpoint.json"))).toMatchObject(header);
  const grown = read("results.log");
  expect(grown.slice(0, log.length)).toBe(log);
  expect(await run({ checkpoint })).toBe(fresh);
  expect(read("results.log").trim()).toBe(grown.trim());
  await expect(run({ checkpoint, seed: 1 })).rejects.toThrow(/other options \(seed\)/);
});

test("a release is never given another's results, and leaves them for it", async () => {
  const folder = await filled();
  const store = await openCheckpoint(folder, { ...identity, release: "1.0.0+b" });
  expect([store.isStale, store.inherited, store.load(saved[0][0])]).toEqual([true, 0, undefined]);
  store.save(saved[0][0], "changed");
  await store.close();
  expect(await loadAll(folder)).toEqual(saved.map(([, result]) => result));
});

test("a log torn at any byte keeps its whole lines, and takes new ones", async () => {
  const folder = await filled();
  const log = readFileSync(join(folder, "results.log"));
  const ends = [...log.keys()].filter((at) => at > 0 && log[at] === 10);
  for (let length = 0; length <= log.length; length += 3) {
    writeFileSync(join(folder, "results.log"), log.subarray(0, length));
    expect(await loadAll(folder)).toEqual(saved.map(([, result], at) => (ends[at] <= length ? result : undefined)));
    writeFileSync(join(folder, "results.log"), log.subarray(0, length));
    expect(await loadAll(await filled(folder))).toEqual(saved.map(([, result]) => result));
  }
});

test("a damaged byte can lose a result, but never change one", async () => {
  const folder = await filled();
  const log = readFileSync(join(folder, "results.log"));
  await fc.assert(
    fc.asyncProperty(fc.nat(log.length - 1), fc.nat(255), async (at, byte) => {
      writeFileSync(join(folder, "results.log"), Buffer.from(log).fill(byte, at, at + 1));
      for (const [index, result] of (await loadAll(folder)).entries())
        expect([saved[index][1], undefined]).toContainEqual(result);
    }),
    { seed: 1 },
  );
});

test.each([
  [{ data: digestOf(datasetOf([1.5, 2, -3])) }, /other data/],
  [{ data: digestOf(datasetOf([1.5, Number.NaN, -3], "y")) }, /other data/],
  [{ data: digestOf({ ...dataset, design: { step: Float64Array.of(2, 0, 1) } }) }, /other data/],
  [{ options: { seed: 1, test: "kernel", alpha: 0.1 } }, /other options \(seed, alpha\)/],
])("another run's checkpoint is refused, and left as it was (%#)", async (change, message) => {
  const folder = await filled();
  await expect(openCheckpoint(folder, { ...identity, ...change })).rejects.toThrow(message);
  expect(await loadAll(folder)).not.toContain(undefined);
});

test("a log that has lost its header gives nothing to other data", async () => {
  const folder = await filled();
  rmSync(join(folder, "checkpoint.json"));
  const store = await openCheckpoint(folder, { ...identity, data: digestOf(datasetOf([7])) });
  expect(store.load(saved[0][0])).toBeUndefined();
  await store.close();
});

test.each([
  ['{"checkpointVersion": 2, "layout": "new"}', /format version 2/],
  ["model weights", /did not write/],
])("the header %s is refused", async (header, message) => {
  const folder = await filled();
  rmSync(join(folder, "results.log"));
  writeFileSync(join(folder, "checkpoint.json"), header);
  await expect(openCheckpoint(folder, identity)).rejects.toThrow(message);
  expect(existsSync(join(folder, "results.log"))).toBe(false);
});

test("a file in the folder's place is the user's fault", async () => {
  await expect(openCheckpoint(join(await filled(), "results.log"), identity)).rejects.toThrow(InputError);
});

test("a full disk is named, and what was saved before it survives", async () => {
  const folder = await filled();
  const store = await openCheckpoint(folder, identity);
  disk.full = true;
  expect(() => store.save({ kind: "d" }, 1)).toThrow(/disk .* is full/);
  disk.full = false;
  await store.close();
  expect(await loadAll(folder)).not.toContain(undefined);
});

test("only the jobs that the checkpoint lacks are run, and each data set has its own results", async () => {
  const folder = newFolder();
  const asked = [];
  const executor = {
    run: (workload, jobs) => {
      const results = jobs.map(({ kind }) => `${kind} of ${workload.dataset.rows}`);
      asked.push(...results);
      return from(results.map((result, index) => ({ index, result })));
    },
    close: async () => {},
  };
  const run = async (about, ...kinds) => {
    const wrapped = await withCheckpoint(executor, folder, { dataset, options: {} }, () => {});
    const jobs = kinds.map((kind) => ({ kind }));
    const finished = await lastValueFrom(wrapped.run({ dataset: about }, jobs).pipe(toArray()));
    await wrapped.close();
    return kinds.map((_, at) => finished.find(({ index }) => index === at).result);
  };
  await run(dataset, "a");
  expect(await run(dataset, "b", "a")).toEqual(["b of 3", "a of 3"]);
  expect(await run(datasetOf([7]), "a")).toEqual(["a of 1"]);
  expect(asked).toEqual(["a of 3", "b of 3", "a of 1"]);
});
