import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom } from "@causeflow/numerics";
import { afterAll, expect, test, vi } from "vitest";
import { parseChange } from "../src/commands/what-if.js";
import { createProgram } from "../src/program.js";

vi.mock("../src/terminal.js", async (original) => ({ ...(await original<object>()), print: async () => {} }));

const folder = mkdtempSync(join(tmpdir(), "causeflow-effects-"));
const at = (name: string) => join(folder, name);
const read = (name: string) => readFileSync(at(name), "utf8");
const causeflow = (...args: string[]) => createProgram().parseAsync([...args, "--quiet"], { from: "user" });
afterAll(() => rmSync(folder, { recursive: true }));

const random = createRandom(1);
const doses = Array.from({ length: 80 }, () => random.between(1, 9));
const lines = doses.map((dose, row) => `=p${row},${dose},${3 * dose + 0.1 * random.gaussian() + 10}`);
writeFileSync(at("data.csv"), ["patient,dose,<b>y", ...lines].join("\n"));
writeFileSync(at("graph.csv"), "source,target\ndose,<b>y\n");
const inputs = [at("graph.csv"), at("data.csv")];

test("a change is read by the columns' names, whatever signs those hold", () => {
  const columns = ["x", "CD4", "CD4+", "a=b"];
  const applied = (typed: string) => {
    const [name, setting] = parseChange(typed, columns);
    return [name, typeof setting === "function" ? setting(8, 0) : setting];
  };
  expect(["x=-1", "x*=0.5", "x /= 4", "CD4+=1", "CD4 +=1", "a=b-=2"].map(applied)).toEqual([
    ["x", "-1"],
    ["x", 4],
    ["x", 2],
    ["CD4+", "1"],
    ["CD4", 9],
    ["a=b", 6],
  ]);
  expect(() => applied("x")).toThrow("no value");
  expect(() => applied("x/=0")).toThrow("finite");
  expect(() => applied("X*=2")).toThrow('Did you mean "x"');
});

test("effect writes its answer, and a picture in which names stay text", async () => {
  const outputs = ["-o", at("effect.json"), "-o", at("effect.svg")];
  await causeflow("effect", ...inputs, "dose", "<b>y", "--from", "2", "--to", "4", "--transform", "none", ...outputs);
  expect(JSON.parse(read("effect.json")).estimate).toBeCloseTo(6, 0);
  expect(read("effect.svg")).toContain('aria-label="area"');
  expect(read("effect.svg")).not.toContain("<b>");
});

test("what-if writes each row beside its label, in the file's order", async () => {
  await causeflow("what-if", ...inputs, "--set", "dose+=0.5", "-o", at("rows.csv"));
  const [header, ...rows] = read("rows.csv").trim().split("\n");
  expect(header).toBe("patient,dose,<b>y");
  for (const [row, line] of rows.entries()) {
    const [label, dose, y] = line.split(",");
    expect([label, Number(dose)]).toEqual([`"'=p${row}"`, doses[row] + 0.5]);
    expect(Number(y) - Number(lines[row].split(",")[2])).toBeCloseTo(1.5, 0);
  }
  expect(rows).toHaveLength(80);
});

test("effect takes the files that gave a graph, by their names, and with no pair draws every response", async () => {
  const shocks = Array.from({ length: 121 }, random.gaussian);
  const series = { A: shocks.slice(1), B: shocks.slice(0, -1).map((shock) => shock + 0.1 * random.gaussian()) };
  const files = Object.entries(series).map(([name, values]) => {
    const rows = values.map(
      (value, day) => `${new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10)},${value}`,
    );
    writeFileSync(at(`${name}.csv`), ["date,flow", ...rows].join("\n"));
    return at(`${name}.csv`);
  });
  writeFileSync(at("leads.csv"), "source,target\nflow_A_lag1,flow_B\n");
  await causeflow("effect", at("leads.csv"), ...files, "A", "B", "--from", "0", "--to", "1", "-o", at("one.json"));
  expect(JSON.parse(read("one.json")).response[1].estimate).toBeCloseTo(1, 0);
  await causeflow("effect", at("leads.csv"), ...files, "--periods", "3", "-o", at("all.csv"), "-o", at("all.svg"));
  expect(read("all.csv").trim().split("\n")).toHaveLength(1 + 4 * 4);
  expect(read("all.svg").match(/aria-label="line"/g)).toHaveLength(4);
});
