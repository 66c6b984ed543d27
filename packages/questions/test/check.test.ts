import { expect, test } from "vitest";
import { parseGraph, renderCheck } from "../../causeflow/src/index.js";
import { check, day, rowsOf } from "./worlds.js";

const SOUND = { fits: true, missing: [], unsupported: [], reversed: [] };
const codesOf = ({ notices }) => notices.map(({ code }) => code);
const chain = rowsOf(600, (noise) => {
  const a = noise();
  const b = a + noise();
  const c = b + noise();
  return { a, b, c, d: c + noise() };
});

test("a true graph fits", async () => {
  expect(await check("a -> b, b -> c, c -> d", chain)).toMatchObject({ ...SOUND, tested: 3 });
});

test("a missing link is named alone, though four pairs depend on it", async () => {
  expect(await check("a -> b, c -> d", chain)).toMatchObject({ fits: false, missing: [{ pair: ["b", "c"] }] });
});

test("needless arrows and hidden causes are named, and contradict nothing", async () => {
  const { fits, unsupported } = await check("a -> b, b -> c, c -> d, a -> c", chain);
  expect([fits, unsupported]).toMatchObject([true, [{ source: "a", target: "c" }]]);
  expect((await check("a -> b, b -> c, c -> d, a <-> d", chain)).unsupported).toMatchObject([{ confounded: true }]);
});

test("a reversed arrow is named, even where no independence is claimed", async () => {
  const result = await check("b -> a", chain);
  expect(result).toMatchObject({ fits: false, tested: 0, reversed: [{ source: "b", target: "a" }] });
  expect(codesOf(result)).toContain("untestable");
});

test("a node that the data lack is hidden, and stands for a confounded pair", async () => {
  const rows = rowsOf(500, (noise) => ((h, z) => ({ z, x: z + h + noise(), y: h + noise() }))(noise(), noise()));
  const hidden = await check("z -> x, h -> x, h -> y", rows);
  expect([hidden, codesOf(hidden)]).toMatchObject([{ ...SOUND, tested: 1 }, ["hidden-nodes"]]);
  expect(await check("z -> x, x <-> y", rows)).toMatchObject({ ...SOUND, tested: 1 });
  expect((await check("z -> x, x -> y", rows)).missing).toMatchObject([{ pair: ["y", "z"], given: ["x"] }]);
  await expect(check("Z -> x", rows)).rejects.toThrow('Did you mean "z"?');
});

test("a loop claims less than either of its arrows", async () => {
  const rows = rowsOf(800, (noise) => {
    const [u, v] = [noise(), noise()];
    const [first, second] = [u + noise(), v + noise()];
    return { u, v, x: (first + 0.5 * second) / 0.75, y: (second + 0.5 * first) / 0.75 };
  });
  expect(await check("u -> x, v -> y, x -> y, y -> x", rows)).toMatchObject({ ...SOUND, tested: 1 });
  expect((await check("u -> x, v -> y, x -> y", rows)).fits).toBe(false);
});

test("leads are checked, and memory alone links no series", async () => {
  const rows = rowsOf(500, (noise, row, { x = 0, y = 0, z = 0 }) => ({
    date: day(row),
    x: 0.7 * x + noise(),
    y: 0.5 * x + 0.3 * y + noise(),
    z: 0.8 * z + noise(),
  }));
  expect(await check("x_lag1 -> y, z", rows)).toMatchObject(SOUND);
  expect(await check("z_lag1 -> y, x", rows)).toMatchObject({
    missing: [{ pair: ["x_lag1", "y"] }],
    unsupported: [{ source: "z_lag1", target: "y" }],
  });
});

test("a covariate is accounted for, and a signal stops the work", async () => {
  expect([(await check("a, c -> d", chain)).fits, (await check("a, c -> d", chain, { adjust: ["b"] })).fits]).toEqual([
    false,
    true,
  ]);
  await expect(check("a -> b", chain, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
});

test("the picture marks each complaint", async () => {
  const text = "b -> a\nc -> d\na -> d\nc <-> b";
  const svg = await renderCheck(
    await parseGraph(text),
    {
      ...SOUND,
      fits: false,
      tested: 2,
      notices: [],
      missing: [{ pair: ["a", "c"], given: [], qValue: 0 }],
      reversed: [{ source: "b", target: "a", probability: 1 }],
    },
    "svg",
  );
  const strokes = [...svg.matchAll(/<g id="edge-(\d)".*?stroke="(#\w+)"/gs)].map(([, at, color]) => [at, color]);
  expect(Object.fromEntries(strokes)).toMatchObject({ 0: "#1b63c4", 4: "#c8321e" });
  expect(svg).toContain("does not fit");
});
