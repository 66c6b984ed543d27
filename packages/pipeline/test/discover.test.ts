import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { discover, discover$, discoverCpdag } from "@causeflow/causeflow";
import { InputError } from "@causeflow/core";
import { lastValueFrom, tap, toArray } from "rxjs";
import { afterAll, describe, expect, test } from "vitest";
import { resultOf } from "../../stage/src/control.js";
import { arrowsOf, bytesOf, chain } from "./tables.js";

const data = chain();
const inline = { workers: 1 };
const scratch = mkdtempSync(join(tmpdir(), "causeflow-discover-"));
afterAll(() => rmSync(scratch, { recursive: true }));

test("events come in order, each notice once, and the last holds the DAG", async () => {
  const events = await lastValueFrom(discover$({ ...data, flat: data.x.map(() => 1) }, inline).pipe(toArray()));
  const outline = events.filter(({ type }) => !/progress|edge/.test(type)).map((event) => event.stage ?? event.type);
  expect(outline).toEqual([
    "read",
    "notice",
    "estimate",
    "skeleton",
    "cpdag",
    "cpdag",
    "orient",
    "refine",
    "measure",
    "verdict",
    "effects",
    "dag",
  ]);
  expect(events[0]).toEqual({ type: "read", rows: 400, variables: ["flat", "w", "x", "y", "z"] });
  expect(events).toContainEqual(expect.objectContaining({ type: "edge-removed", pair: ["x", "z"], given: ["y"] }));
  expect(events).toContainEqual(expect.objectContaining({ type: "edge-directed", source: "x", target: "y" }));
  const progress = events.findLast(({ type }) => type === "progress");
  expect(progress.done).toBe(progress.total);
  expect(arrowsOf(events.at(-1).graph)).toEqual(["x -> y", "y -> z"]);
});

test("the stream's CPDAG is PC's own answer", async () => {
  const events = await lastValueFrom(discover$(data, inline).pipe(toArray()));
  const cpdag = await discoverCpdag(data, inline);
  expect([cpdag.type, ...arrowsOf(cpdag)]).toEqual(["mixed", "x -- y", "y -- z"]);
  expect(arrowsOf(events.find(({ type }) => type === "cpdag").graph)).toEqual(arrowsOf(cpdag));
});

test("a result holds no path, and its options repeat it", async () => {
  const knowledge = join(scratch, "knowledge.txt");
  writeFileSync(knowledge, Buffer.from("\ufeff/knowledge\r\naddtemporal\r\n1 z\r\n2 y\r\n", "utf16le"));
  const graph = await discover(data, {
    ...inline,
    knowledge,
    require: ["w -> x"],
    checkpoint: join(scratch, "repeat"),
    timeLimit: 600,
  });
  expect(arrowsOf(graph)).toEqual(expect.arrayContaining(["w -> x", "z -> y"]));
  expect(bytesOf(graph)).not.toMatch(/causeflow-discover|workers|timeLimit/);
  expect(bytesOf(await discover(data, JSON.parse(bytesOf(graph)).attributes.options))).toBe(bytesOf(graph));
});

test.each([
  ["__proto__", "constructor", "20090"],
  ["toString", "length", "valueOf"],
  ["a -> b", "b", '"b"'],
])("columns may be called %s, %s and %s", async (...names) => {
  const graph = await discover(new Map(names.map((name, at) => [name, [data.x, data.y, data.z][at]])), inline);
  expect(arrowsOf(graph)).toEqual([`${names[0]} -> ${names[1]}`, `${names[1]} -> ${names[2]}`].sort());
});

test("the one name that graphology cannot hold is refused before the search", async () => {
  await expect(discover({ ...data, hasOwnProperty: data.w })).rejects.toThrow(/Rename that column/);
});

test("with lags, the past is never an effect of the present", async () => {
  const graph = await discover({ lead: data.x.slice(1), follow: data.y.slice(0, -1) }, { ...inline, lags: 1 });
  expect(arrowsOf(graph)).toEqual(["lead_lag1 -> follow"]);
  expect(graph.getNodeAttributes("lead_lag1")).toEqual({ column: "lead", lag: 1 });
});

test("a caller's own test decides the links, and their scorer the directions", async () => {
  const graph = await discover(data, {
    ...inline,
    test: (questions) => questions.map(({ x, y }) => ({ pValue: [x, y].sort().join() === "w,z" ? 0 : 1 })),
    scorer: (questions) => questions.map(({ x }) => (x === "z" ? 0.99 : 0.01)),
  });
  expect(arrowsOf(graph)).toEqual(["z -> w"]);
  expect(graph.getAttribute("options")).toMatchObject({ test: "custom", scorer: "custom" });
});

test.each([
  [{ alhpa: 0.1 }, /Unknown option "alhpa"/],
  [{ alpha: 2 }, /alpha cannot be 2/],
  [{ test: "gauss" }, /"gauss".*kernel, kci, fisher-z/],
  [{ workers: 0 }, /workers cannot be 0/],
  [{ minStability: 0.5 }, /needs --resamples/],
  [{ resamples: 2, scorer: () => [] }, /cannot go with resamples/],
  [{ knowledge: "no-such-file.txt" }, /no-such-file/],
])("%j is refused", async (options, message) => {
  await expect(discover(data, options)).rejects.toThrow(InputError);
  await expect(discover(data, options)).rejects.toThrow(message);
});

describe("a Redis that cannot be used", () => {
  const failureOf = (redis) => discover(data, { redis }).catch((error) => error);

  test.each([
    "127.0.0.1:s3cret",
    "redis://:s3cret/x@127.0.0.1",
    "redis://u:1/s3cret@127.0.0.1",
    { password: "s3cret" },
  ])("%j is not quoted", async (url) => {
    const error = await failureOf(url);
    expect(error.message).toMatch(/--redis takes a URL/);
    expect(inspect(error)).not.toContain("s3cret");
  });

  test("is named without its password", async () => {
    const server = createServer((socket) => socket.destroy());
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const address = `127.0.0.1:${server.address().port}`;
    const error = await failureOf(`redis://:s3cret@${address}`).finally(() => server.close());
    expect(error.message).toContain(`Cannot use Redis at redis://${address}`);
    expect(inspect(error)).not.toContain("s3cret");
  });
});

describe("halting", () => {
  test("an aborted signal rejects with its reason", async () => {
    const [aborting, reason] = [new AbortController(), new Error("enough")];
    const events = discover$(data, { ...inline, signal: aborting.signal });
    await expect(resultOf(events.pipe(tap(({ type }) => type === "progress" && aborting.abort(reason))))).rejects.toBe(
      reason,
    );
    await expect(discover(data, { signal: aborting.signal })).rejects.toBe(reason);
  });

  test("after unsubscribing, no more questions are asked", async () => {
    let batches = 0;
    const subscription = discover$(data, {
      ...inline,
      test: (questions) => {
        batches++;
        subscription.unsubscribe();
        return questions.map(() => ({ pValue: 0 }));
      },
    }).subscribe();
    await expect.poll(() => subscription.closed).toBe(true);
    await discover(data, inline);
    expect(batches).toBe(1);
  });

  test("the time limit ends a run whose own test never answers", async () => {
    const graph = await discover(data, { ...inline, timeLimit: 0.05, test: () => new Promise(() => {}) });
    expect(graph.getAttributes()).toMatchObject({ complete: false, stoppedIn: "skeleton" });
    expect(graph.getAttribute("notices").at(-1).message).toMatch(/time limit/);
  });
});

describe("resampling", () => {
  test("true links are stable, and a link at the edge of significance is dropped", async () => {
    const rare = data.x.map((_, row) => (row === 7 ? 1 : 0));
    const noise = (shift) => data.w.map((_, row) => data.w[(row + shift) % data.w.length]);
    const effects = [0.1, 0.13, 0.16, 0.19, 0.22, 0.25].map((slope, at) => [
      `w${at}`,
      noise(at + 1).map((value, row) => value + slope * data.x[row]),
    ]);
    const table = { ...data, rare, ...Object.fromEntries(effects) };
    const options = { ...inline, resamples: 8, checkpoint: join(scratch, "resampled") };
    const all = await discover(table, options);
    expect(all.getEdgeAttribute("x", "y", "stability")).toEqual({ link: 1, direction: 1 });
    const weak = all.filterEdges((_, { stability }) => stability.link < 1).map((edge) => all.extremities(edge));
    expect(weak.length).toBeGreaterThan(0);

    const filtered = await discover(table, { ...options, minStability: 1 });
    expect(arrowsOf(filtered)).toEqual(expect.arrayContaining(["x -> y", "y -> z"]));
    expect(filtered.size).toBe(all.size - weak.length);
    expect(
      filtered
        .getAttribute("unstable")
        .map(({ pair }) => pair)
        .sort(),
    ).toEqual(weak.sort());
  });

  test("a stop keeps the graph and the subsamples that had finished", async () => {
    const stopping = new AbortController();
    const events = discover$(data, { ...inline, resamples: 1000, stop: stopping.signal });
    const graph = await resultOf(
      events.pipe(tap(({ stage, done }) => stage === "resample" && done > 0 && stopping.abort())),
    );
    expect(graph.getAttributes()).toMatchObject({ complete: false, stoppedIn: "resample" });
    expect(graph.mapEdges((_, edge) => [edge.provisional, edge.stability.link])).toEqual([
      [undefined, 1],
      [undefined, 1],
    ]);
  });

  test("too few rows are refused", () =>
    expect(discover(chain(25), { resamples: 5 })).rejects.toThrow(/Subsamples of 25 rows/));
});
