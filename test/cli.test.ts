// Each command, run as a user runs it.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { adjustedRandIndex, discover, orientPair, readTable, testIndependence } from "../dist/index.js";
import { createSandbox, outcomeOf } from "./sandbox.js";

const box = createSandbox();
afterAll(box.remove);

const words = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
const run = (line) => box.causeflow(...words(line));
async function succeed(line) {
  const outcome = await run(line);
  expect(outcome.code, outcome.stderr).toBe(0);
  return outcome;
}
const json = async (line) => JSON.parse((await succeed(`${line} --format json`)).stdout);
const arrowsOf = ({ edges }) => edges.map(({ source, target }) => `${source} -> ${target}`).sort();
const lines = (name) => box.read(name).trimEnd().split("\n");

let found = { stdout: "", stderr: "" };
beforeAll(async () => {
  await succeed("simulate --variables 5 --rows 500 -o data.csv --truth truth.json");
  await succeed("simulate --model lsnm-sine-tanh --rows 500 -o pair.csv");
  found = await succeed("discover data.csv -o graph.json -o graph.dot");
});

describe("discover", () => {
  test("gives the table to standard output, all else to standard error, and the library's graph to the files", async () => {
    expect(found.stdout).toMatch(/^from +to +probability +either way +effect/);
    expect(found.stderr.split("\n")).toEqual([
      "500 samples x 5 variables (x1, x2, x3, x4, x5)",
      expect.stringMatching(/^Expect about .* GB/),
      "Wrote graph.json",
      "Wrote graph.dot",
      "",
    ]);
    const graph = await discover(await readTable(box.path("data.csv")));
    expect(JSON.parse(box.read("graph.json"))).toEqual(graph.export());
    expect(box.read("graph.dot")).toContain("digraph");
  });

  test("reads standard input, and gives the same bytes quietly on two threads", async () => {
    const child = box.start(...words("discover - --format json --workers 2 --quiet"));
    child.stdin.end(box.read("data.csv"));
    expect(await outcomeOf(child)).toEqual({ code: 0, stdout: box.read("graph.json"), stderr: "" });
  });

  test("takes repeated rules, tiers and lists from files", async () => {
    box.write("names.txt", "x1\r\nx2\r\n\r\nx3\r\n");
    const rules = '--require "x1 -> x2" --require "x2 -> x3" --forbid "x1 -- x4" --tiers x1,x2 --tiers x3,x4';
    const graph = await json(`discover data.csv --columns @names.txt --columns x4 ${rules} --no-refine`);
    expect(graph.nodes.map(({ key }) => key)).toEqual(["x1", "x2", "x3", "x4"]);
    expect(arrowsOf(graph)).toEqual(expect.arrayContaining(["x1 -> x2", "x2 -> x3"]));
    expect(graph.attributes.options).toMatchObject({
      refine: false,
      tiers: [
        ["x1", "x2"],
        ["x3", "x4"],
      ],
    });
  });

  test("prints a name that holds an escape sequence as text", async () => {
    box.write("escape.csv", box.read("pair.csv").replace("x,y", '"\x1b[2Jx, mm",y'));
    for (const { stdout, stderr } of [
      await succeed("discover escape.csv"),
      await succeed('pair escape.csv "\x1b[2Jx, mm" y'),
    ]) {
      expect(stdout).toContain("␛[2Jx, mm");
      expect(stdout + stderr).not.toContain("\x1b");
    }
  });
});

test("orient directs a skeleton, and compare scores the result", async () => {
  const truth = JSON.parse(box.read("truth.json"));
  box.write(
    "skeleton.dot",
    `graph { ${truth.edges.map(({ source, target }) => `${target} -- ${source}`).join("; ")} }`,
  );
  await succeed("orient skeleton.dot data.csv -o oriented.json");
  const { links, arrows } = await json("compare oriented.json truth.json");
  expect([links.f1, arrows.guessed]).toEqual([1, truth.edges.length]);
  expect(arrows.f1).toBeGreaterThan(0.7);
  expect((await succeed("compare skeleton.dot truth.json")).stdout).toMatch(/^SHD 5: .* 5 undirected\n/);
  box.write("backwards.txt", truth.edges.map(({ source, target }) => `${target} ${source}`).join("\n"));
  expect(arrowsOf(await json("orient backwards.txt data.csv --skeleton"))).toEqual(
    arrowsOf(JSON.parse(box.read("oriented.json"))),
  );
});

test("pair and test give the library's answers", async () => {
  const [x, y] = (await readTable(box.path("pair.csv"))).columns.map(({ values }) => values);
  const { stdout } = await succeed("pair pair.csv y x -o pair.json -o pair.svg");
  expect(stdout).toMatch(/\ny -> x +[-\d.]+ +[\d.]+\nx -> y +[-\d.]+ +[\d.]+\n/);
  const { conditionalVariances, ...answer } = await orientPair(y, x);
  const saved = JSON.parse(box.read("pair.json"));
  expect(saved).toMatchObject({ x: "y", y: "x", ...answer });
  expect(saved.conditionalVariances.forward).toBeCloseTo(conditionalVariances.forward, 9);
  expect(box.read("pair.svg")).toContain("<svg");
  expect((await json("test pair.csv x y --test fisher-z")).statistic).toBeCloseTo(
    testIndependence(x, y, [], { test: "fisher-z" }).statistic,
  );
});

test("test conditions on a column of categories", async () => {
  const rows = lines("data.csv")
    .slice(1)
    .map((line) => Math.sin(1e4 * Number(line.split(",")[0])));
  const toLine = (noise, row) => `${3 * (row % 3) + noise},${3 * (row % 3) + rows.at(row - 1)},${"bca"[row % 3]}`;
  box.write("sites.csv", ["a,b,site", ...rows.map(toLine)].join("\n"));
  expect((await succeed("test sites.csv a b")).stdout).toMatch(/^a and b are dependent/);
  expect((await json("test sites.csv a b --given site")).pValue).toBeGreaterThan(0.01);
  expect((await run("pair sites.csv a site")).stderr).toMatch(/"site" holds categories/);
});

test("mechanisms labels the rows in the file's order, and leaves an incomplete row blank", async () => {
  await succeed("simulate --model mixture-f3 --rows 300 -o mixture.csv --labels true.csv");
  box.write("mixture.csv", box.read("mixture.csv").replace(/\n[^,]*/, "\nNA"));
  const { stdout } = await succeed("mechanisms mixture.csv x y -o labels.csv -o mechanisms.html");
  expect(stdout).toContain("2 mechanisms, in 299 complete rows");
  const [header, blank, ...labelled] = lines("labels.csv");
  expect([header, blank]).toEqual(["row,label,probability", "1,,"]);
  const labels = labelled.map((line) => Number(line.split(",")[1]));
  expect(adjustedRandIndex(labels, lines("true.csv").slice(2).map(Number))).toBeGreaterThan(0.5);
  expect(box.read("mechanisms.html")).toContain("<svg");
});

test("explain and export work from a saved result", async () => {
  const [{ source, target }] = JSON.parse(box.read("graph.json")).edges;
  expect((await succeed(`explain graph.json ${target} ${source}`)).stdout).toContain(`${source} -> ${target}`);
  expect((await succeed("export graph.json")).stdout).toBe(found.stdout);
  const bare = await succeed("export graph.json -o bare.html");
  expect(bare).toMatchObject({ stdout: "", stderr: expect.stringContaining("--data") });
  await succeed("export graph.json -o plots.html --data data.csv");
  expect(box.read("plots.html").length).toBeGreaterThan(box.read("bare.html").length + 5000);
});

describe("a pipe", () => {
  test("gets all of a large output", async () => {
    expect((await succeed("simulate --rows 30000")).stdout.split("\n")).toHaveLength(30_002);
  });

  test("that closes early is no error", async () => {
    const child = box.start(...words("simulate --rows 30000"));
    child.stdout.once("data", () => child.stdout.destroy());
    const said = child.stderr.toArray();
    expect(await new Promise((resolve) => child.on("close", resolve))).toBe(0);
    expect(await said).toEqual([]);
  });
});

describe("a stopped run", () => {
  const endless = "discover data.csv --resamples 10000";

  test("exits with 3 at its time limit, and spares the complete result", async () => {
    const complete = box.read("graph.json");
    expect((await run(`${endless} --time-limit 0.2 -o graph.json -o fresh.json`)).code).toBe(3);
    expect(box.read("graph.json")).toBe(complete);
    expect(JSON.parse(box.read("graph.partial.json")).attributes.complete).toBe(false);
    expect(box.read("fresh.json")).toBe(box.read("graph.partial.json"));
  });

  test.skipIf(process.platform === "win32").each(["SIGINT", "SIGTERM"])("exits with 130 on %s", async (signal) => {
    const child = box.start(...words(`${endless} --workers 2 -o ${signal}.json`));
    // Twice, as it comes through npx.
    child.stderr.once("data", () => child.kill(signal) && setTimeout(() => child.kill(signal), 5));
    child.stdout.resume();
    expect(await new Promise((resolve) => child.on("close", resolve))).toBe(130);
    expect(JSON.parse(box.read(`${signal}.json`)).attributes.complete).toBe(false);
  });
});

describe("bad input exits with 2 and names the cause", () => {
  beforeAll(() => {
    box.write("empty.csv", "");
    box.write("typo.csv", box.read("data.csv").replace(/\n[^,]*/, "\noops"));
  });

  test.each([
    ["discover empty.csv", /empty/],
    ["discover typo.csv", /x1.*oops|oops.*x1/],
    ["discover data.csv --max-depth 21", /--max-depth.*'21'/],
    ["discover data.csv --alhpa 0.1", /Did you mean --alpha/],
    ["discover absent.csv -o graph.png", /graph\.png.*\.svg/],
    ["discover data.csv -o data.csv", /an input/],
    ["discover data.csv --redsi=redis://me:secret@127.0.0.1:1", /--redsi=redis:\/\/\*\*\*@127/],
    ["test data.csv x1 x2 --given x3 x4", /'x4'.*a,b,c/],
    ["pair data.csv x1 x1", /"x1" twice/],
    ["simulate --labels labels.csv", /--labels needs a mixture/],
  ])("%s", async (line, cause) => {
    const { code, stdout, stderr } = await run(line);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/\n +at /);
  });

  test("but a typo in a column that is not used does no harm", async () => {
    expect((await json("test typo.csv x2 x3")).rows).toBe(500);
  });
});

test("a disk that fills in mid-write is an error, and the old file stays whole", async () => {
  box.write("full.csv", "old");
  // Like a full disk, a limit on a file's size cuts a write short before it fails one.
  for (const output of ["-o full.csv", "> cut.csv"]) {
    const { code, stderr } = await box.shell(`ulimit -f 1; causeflow simulate --rows 50 ${output}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining("Cannot write")]);
  }
  expect(box.read("full.csv")).toBe("old");
});

test("export leaves out the arrows under --min-probability", async () => {
  const arrows = [0.95, 0.75, 0.4].map((probability, at) => ({
    source: "a",
    target: `b${at}`,
    attributes: { probability },
  }));
  box.write("rated.json", JSON.stringify({ options: { type: "directed" }, edges: arrows }));
  expect(arrowsOf(await json("export rated.json --min-probability 0.7"))).toEqual(["a -> b0", "a -> b1"]);
  expect((await run("export rated.json --min-probability 70")).stderr).toContain("--min-probability");
});
