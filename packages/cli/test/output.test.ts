import {
  chmodSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@causeflow/core";
import { DirectedGraph } from "graphology";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { describePair } from "../src/commands/pair.js";
import { deliver, deliverGraph } from "../src/deliver.js";
import { checkWritable, writeFile } from "../src/files.js";
import { roughly } from "../src/progress.js";
import { withoutCredentials } from "../src/terminal.js";

let folder = "";
const at = (name) => join(folder, name);
const log = () => {};

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "causeflow-output-"));
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test("an output is refused if it cannot be written, or is an input under another name", () => {
  writeFileSync(at("data.csv"), "");
  linkSync(at("data.csv"), at("link.csv"));
  mkdirSync(at("folder.json"));
  expect(() => checkWritable([at("link.csv")], [at("data.csv")])).toThrow("an input");
  expect(() => checkWritable([at("absent/a.json")])).toThrow("no folder");
  expect(() => checkWritable([at("data.csv/a.json")])).toThrow("no folder");
  expect(() => checkWritable([at("folder.json")])).toThrow("is a folder");
  expect(() => checkWritable([at("a.json"), `${folder}/./a.json`])).toThrow("twice");
  expect(() => checkWritable([at("data.csv"), at("a.json")], ["-"])).not.toThrow();
});

test("a format that fails leaves its old file whole, and the other files are still written", async () => {
  writeFileSync(at("a.svg"), "old");
  const files = ["svg", "json"].map((format) => ({ path: at(`a.${format}`), format }));
  const write = (format) => (format === "svg" ? Promise.reject(new InputError("Too large.")) : "new");
  await expect(deliver(write, { files, log })).rejects.toThrow("Too large.");
  expect(readdirSync(folder).map((name) => readFileSync(at(name), "utf8"))).toEqual(["new", "old"]);
});

test("a file is replaced through its link, and keeps its permissions", async () => {
  writeFileSync(at("a.csv"), "old");
  chmodSync(at("a.csv"), 0o660);
  symlinkSync(at("a.csv"), at("link.csv"));
  await writeFile(at("link.csv"), ["n", "ew"], log);
  expect([readFileSync(at("a.csv"), "utf8"), statSync(at("a.csv")).mode & 0o777]).toEqual(["new", 0o660]);
  expect(readdirSync(folder)).toEqual(["a.csv", "link.csv"]);
});

test("a partial graph replaces no file", async () => {
  const partial = new DirectedGraph();
  partial.setAttribute("complete", false);
  for (const name of ["a.dot", "a.partial.dot"]) writeFileSync(at(name), "old");
  await deliverGraph(partial, { files: [{ path: at("a.dot"), format: "dot" }], source: "-", flags: {}, log });
  const texts = ["a.dot", "a.partial.dot", "a.partial-2.dot"].map((name) => readFileSync(at(name), "utf8"));
  expect(texts).toEqual(["old", "old", expect.stringContaining("digraph")]);
});

test.each([
  "redis://:secret@127.0.0.1",
  "--redsi=rediss://me:a@b/secret c@127.0.0.1:6380/0",
  "redis://127.0.0.1?db=1&password=secret",
])("the password in %s is hidden, and nothing else", (typed) => {
  const advice = "Try redis://host or rediss://user:password@host.";
  const shown = withoutCredentials(`Cannot read '${typed}'. ${advice}`, ["discover", typed]);
  expect(shown).not.toContain("secret");
  expect(shown).toContain("127.0.0.1");
  expect(shown).toContain(advice);
});

test("pair says when it cannot tell, and when the conditional variances mislead", async () => {
  const sides = { forward: 0.5, backward: 0.25 };
  const result = {
    direction: "backward",
    probability: 0.899,
    confidence: 0.95,
    scores: sides,
    conditionalVariances: sides,
    rows: 9,
    rowsUsed: 9,
  };
  expect(await describePair("a", "b", { ...result, decided: false, misleadingVariances: true })).toMatch(
    /^Undecided.* b -> a \(probability 0\.89\).*misleading/s,
  );
  expect(await describePair("a", "b", { ...result, decided: true, misleadingVariances: false })).not.toMatch(
    /Undecided|misleading/,
  );
});

test("an estimate is given in the largest fitting unit", () => {
  expect([0.01, 100, 150, 7200, 1e6].map(roughly)).toEqual([
    "1 second",
    "100 seconds",
    "3 minutes",
    "2 hours",
    "12 days",
  ]);
});
