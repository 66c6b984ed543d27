import { parseOptions } from "@causeflow/core";
import { expect, test } from "vitest";
import { discoverOptions } from "../../stage/src/options.js";
import { estimateRun } from "../src/estimate.js";
import { Pace } from "../src/pace.js";

const SERVER = { cores: 64, bytes: 256e9 };
const LAPTOP = { cores: 64, bytes: 2e9 };
const estimate = (variables, rows, options = {}, machine = SERVER) =>
  estimateRun({ variables, rows }, parseOptions(discoverOptions, options), machine);

test("a small table starts alone, and a large one on every core", () => {
  expect(estimate(5, 200).soloMs).toBeGreaterThan(0);
  expect(estimate(5, 200).workers).toBeLessThan(8);
  expect(estimate(5000, 500)).toMatchObject({ workers: 64, soloMs: 0 });
});

test("the calling thread computes only in a short run, or when it is alone", () => {
  const runs = [
    estimate(20, 500, { workers: 2 }),
    estimate(20, 2000, { workers: 2, test: "kci" }),
    estimate(5000, 500, { workers: 1 }),
  ];
  expect(runs.map((run) => run.callerComputes)).toEqual([true, false, true]);
});

test("workers that are asked for start at once", () => {
  expect(estimate(5, 200, { workers: 3 })).toMatchObject({ workers: 3, soloMs: 0 });
});

test("subsamples add to the time in proportion", () => {
  const [none, ten, twenty] = [0, 10, 20].map((resamples) => estimate(100, 1000, { resamples }).cpuSeconds);
  expect(ten).toBeGreaterThan(5 * none);
  expect(twenty - none).toBeCloseTo(2 * (ten - none));
});

test("by default there are only as many threads as fit", () => {
  const { workers, bytes } = estimate(1000, 500, {}, LAPTOP);
  expect(bytes).toBeLessThanOrEqual(LAPTOP.bytes);
  expect(() => estimate(1000, 500, { workers: workers + 1 }, LAPTOP)).toThrow(`Use --workers ${workers}.`);
});

test("what cannot fit is refused with the flag that would help", () => {
  expect(() => estimate(60_000, 500, {}, LAPTOP)).toThrow(/need about [\d.]+ GB .* has 2\.0 GB.*--top-variance/);
  expect(() => estimate(5, 50_000, { test: "kci" })).toThrow(/not 50000.*--test kernel/);
});

test("factors and dates add to the time, and categories and regulators take from it", () => {
  const settings = parseOptions(discoverOptions, {});
  const secondsWith = (more) => estimateRun({ variables: 2000, rows: 1000, ...more }, settings, SERVER).cpuSeconds;
  const changes = [{ factors: 3 }, { dated: true }, { categorical: 2000 }, { causes: 100 }];
  expect(changes.map((more) => Math.sign(secondsWith(more) - secondsWith({})))).toEqual([1, 1, -1, -1]);
});

test("a run that proves slow revises its estimate, and one on time does not", () => {
  const [slow, onTime] = [new Pace(2), new Pace(10)];
  expect(slow.revised(0.1, 0.001)).toBeUndefined();
  // A run of 20 seconds at an even pace.
  const said = [4, 4.2, 12].map((elapsed) => slow.revised(elapsed, elapsed / 20));
  expect(said).toEqual([expect.toSatisfy((seconds) => seconds > 10), undefined, expect.closeTo(18, 0)]);
  expect(onTime.revised(3, 0.25)).toBeUndefined();
});
