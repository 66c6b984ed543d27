import { InputError } from "@causeflow/core";
import { spreadTies, tieChance } from "@causeflow/mechanisms";
import { createRandom, spacingEntropy } from "@causeflow/numerics";
import { orientPair } from "@causeflow/pipeline";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareDirections } from "../src/network/compare.js";
import { directionOptions } from "../src/options.js";

const draw = (rows, one) => Float64Array.from({ length: rows }, one);

/** The paper's sine-tanh model under uniform noise; a large `alpha` makes the conditional variances mislead. */
function sineTanh(rows, alpha, seed = 1) {
  const random = createRandom(seed);
  const x = draw(rows, () => random.between(-1, 1));
  return { x, y: x.map((v) => Math.sin(2 * v) + alpha * (Math.tanh(v) + 1.5) * random.between(-1, 1)) };
}

const { x, y } = sineTanh(600, 0.4);

describe("orientPair", () => {
  it("directs a clear pair, and mostly decides it", async () => {
    const draws = await Promise.all(
      [1, 2, 3, 4].map((seed) => sineTanh(600, 0.4, seed)).map((own) => orientPair(own.x, own.y)),
    );
    expect(draws.filter(({ decided, direction }) => decided && direction === "forward").length).toBeGreaterThanOrEqual(
      3,
    );
    const result = await orientPair(Array.from(x), Float32Array.from(y));
    expect(result).toMatchObject({ direction: "forward", rows: 600, rowsUsed: 600 });
    expect(result.scores.forward).toBeLessThan(result.scores.backward);
  });

  it.each([
    { method: "carefl-m" },
    { method: "anm-mm" },
    { preset: "paper" },
    { trainShare: 0.6 },
    { subFlows: 32, units: 3, epochs: 100 },
    { preset: "paper", subFlows: 2, units: 10, epochs: 500, l2: 0.001, prior: "student-t" },
  ])("finds the direction with %j", async (options) => {
    expect((await orientPair(y, x, options)).direction).toBe("backward");
  });

  it("survives the misleading variances and wrong prior that defeat likelihood, as the paper reports", async () => {
    const pair = sineTanh(3000, 5);
    const options = { preset: "paper", prior: "gaussian" };
    expect(await orientPair(pair.x, pair.y, options)).toMatchObject({
      direction: "forward",
      misleadingVariances: true,
    });
    const byLikelihood = await orientPair(pair.x, pair.y, { ...options, method: "carefl-m" });
    expect(byLikelihood).toMatchObject({ direction: "backward", decided: false });
  });

  it("obeys each of the flow's options", async () => {
    const changes = [{}, { subFlows: 1 }, { units: 2 }, { epochs: 9 }, { l2: 0.1 }, { prior: "gaussian" }, { seed: 1 }];
    const scores = [];
    for (const change of [...changes, { trainShare: 0.8 }, { additiveOnly: true }]) {
      scores.push((await orientPair(x, y, { preset: "paper", epochs: 30, ...change })).scores.forward);
    }
    expect(new Set(scores).size).toBe(scores.length);
  });

  it("flips exactly on a swap, and ignores row order and units", async () => {
    const cases = fc.record({
      seed: fc.nat(),
      rows: fc.integer({ min: 8, max: 120 }),
      levels: fc.constantFrom(2, 10, 1e6),
      unit: fc.constantFrom(1e-200, 0.37, 1000, 1e200),
      options: fc.record({ preset: fc.constantFrom("robust", "paper"), trainShare: fc.constantFrom(1, 0.7) }),
    });
    const property = fc.asyncProperty(cases, async ({ seed, rows, levels, unit, options }) => {
      const [a, b] = Object.values(sineTanh(rows, 1, seed)).map((column) => column.map((v) => Math.round(v * levels)));
      const settings = { ...options, epochs: 15 };
      const plain = await orientPair(a, b, settings);
      const order = createRandom(seed).shuffled(a.keys());
      const swapped = await orientPair(
        order.map((row) => b[row]),
        order.map((row) => a[row]),
        settings,
      );
      expect(swapped.scores).toEqual({ forward: plain.scores.backward, backward: plain.scores.forward });
      expect(swapped.confidence).toBe(plain.confidence);
      const converted = await orientPair(
        a.map((v) => (v + 32) * unit),
        b,
        settings,
      );
      expect(converted.scores.forward).toBeCloseTo(plain.scores.forward, 4);
      expect(converted.scores.backward).toBeCloseTo(plain.scores.backward, 4);
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  it("ignores which way up a skewed column is", async () => {
    const score = async (effect) => (await orientPair(x, effect, { epochs: 20 })).scores.forward;
    expect(await score(y.map((v) => -v))).toBeCloseTo(await score(y), 9);
  });

  it.each([{}, { epochs: 100 }])("is not moved by missing and wild rows, with %j", async (options) => {
    const result = await orientPair([...x, null, 0, Number.NaN, 0.5, 1e12], [...y, 1, undefined, 2, -999, 0], options);
    const { direction, confidence } = await orientPair(x, y, options);
    expect(result).toMatchObject({ direction, confidence: expect.closeTo(confidence, 1), rows: 602 });
  });
});

describe("pairs whose direction cannot be told", () => {
  const random = createRandom(6);
  const normal = draw(400, random.gaussian);
  const pairs = {
    "linear Gaussian": [normal, normal.map((v) => v + random.gaussian())],
    independent: [normal.map(Math.exp), draw(400, random.unit)],
    tiny: [x.slice(0, 15), y.slice(0, 15)],
    noiseless: [normal, normal.map(Math.exp)],
    binary: [normal.map(Math.sign), normal.map((v) => Math.sign(v + random.gaussian() - 1))],
  };

  describe.each([{}, { preset: "paper" }, { preset: "paper", method: "carefl-m" }])("with %j", (options) => {
    it.each(Object.keys(pairs))("stay undecided: %s", async (name) => {
      const { decided, scores } = await orientPair(...pairs[name], options);
      expect(decided).toBe(false);
      expect(scores.forward + scores.backward).toSatisfy(Number.isFinite);
    });
  });

  it("stay undecided under anm-mm when only rounding parts the columns", async () => {
    const [celsius, fahrenheit] = [100, 180].map((factor) => normal.map((v) => Math.round(v * factor)));
    expect((await orientPair(celsius, fahrenheit, { method: "anm-mm" })).decided).toBe(false);
  });

  it("never get a score that is not a number, even where a deep flow meets a wild value", async () => {
    for (let seed = 0; seed < 12; seed++) {
      const options = { preset: "paper", method: "carefl-m", subFlows: 32, units: 2, epochs: 2, seed };
      const { scores } = await orientPair(x.with(0, 1e9), y, options);
      expect(scores.forward + scores.backward).toSatisfy(Number.isFinite);
    }
  });

  it("reach no conclusion on a column and its copy in other units", async () => {
    const { scores, confidence } = await orientPair(
      y,
      y.map((v) => 1.8 * v + 32),
    );
    expect([scores.forward, confidence]).toEqual([scores.backward, 0.5]);
  });
});

describe("orientPair's refusals", () => {
  it.each([
    [[1, 2, 3], [1, 2], {}, /y has 2 values, and the first column has 3/],
    [[1, 2, null], [1, 2, 3], {}, /Too few rows: 2/],
    [[1, 2, 3], [4, 4, 4], {}, /y is 4 in every/],
    [[1, "two", 3], [1, 2, 4], {}, /x mixes numbers with labels such as "two"/],
    [[1, 2, 3], [1, Infinity, 4], {}, /y\[1\] is Infinity/],
    ["abc", [1, 2, 4], {}, /x must be an array/],
    [[1, 2, 3], [1, 2, 4], { epochs: 0 }, /epochs cannot be 0/],
    [[1, 2, 3], [1, 2, 4], { priors: "laplace" }, /Unknown option "priors"/],
    [[1, 2, 3], [1, 2, 4], { signal: true }, /signal cannot be true/],
    [[1, 2, 3], [1, 2, 4], "paper", /cannot be "paper"/],
  ])("name the cause: %j, %j, %j", async (a, b, options, message) => {
    const error = await orientPair(a, b, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it("include an abort, before the work or during it", async () => {
    await expect(orientPair(x, y, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    await expect(orientPair(x, y, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe("compareDirections", () => {
  const random = createRandom(9);
  const parent = draw(500, random.gaussian);
  const cause = parent.map((v) => v + random.between(-1.5, 1.5));
  const effect = cause.map((v, row) => (v - parent[row]) ** 2 + v + 0.5 * random.between(-1, 1));
  const edge = { x: effect, y: cause, parentsOfX: [parent], parentsOfY: [parent] };

  it.each([{ preset: "paper" }, { method: "carefl-m" }, { method: "anm-mm" }])(
    "sees past a common parent with %j",
    async (options) => {
      expect((await compareDirections(edge, directionOptions.parse(options))).direction).toBe("backward");
    },
  );

  it("tests between residuals on request, which differs only where the cause has parents", async () => {
    const score = async (columns, betweenResiduals) =>
      (await compareDirections(columns, directionOptions.parse({ preset: "paper", epochs: 50, betweenResiduals })))
        .scores.forward;
    expect((await score({ x, y }, true)) / (await score({ x, y }, false))).toBeCloseTo(1, 3);
    expect((await score(edge, true)) / (await score(edge, false))).not.toBeCloseTo(1, 3);
  });

  it("has no conclusion on a constant", async () => {
    const result = await compareDirections({ x, y: x.map(() => 1) }, directionOptions.parse({}));
    expect(result).toMatchObject({ confidence: 0.5 });
  });
});

describe("entropy and ties", () => {
  const random = createRandom(10);

  it("estimates known entropies", () => {
    expect(spacingEntropy(draw(5000, random.gaussian))).toBeCloseTo(Math.log(2 * Math.PI * Math.E) / 2, 1);
    expect(spacingEntropy(draw(5000, () => random.between(0, 3)))).toBeCloseTo(Math.log(3), 1);
  });

  it("spreads ties within their cells, and a spike as far as its density needs", () => {
    const values = Float64Array.of(0, 0, 0, 0, 0, 0, 0.1, 0.1, 5);
    expect(tieChance(values)).toBeCloseTo(16 / 36);
    const moves = (maxDensity) => spreadTies(values, random, maxDensity).map((v, row) => Math.abs(v - values[row]));
    expect(moves().every((move, row) => (row === 8 ? move === 0 : move > 0 && move < 0.05))).toBe(true);
    expect(Math.max(...moves(0.5))).toBeGreaterThan(0.2);
  });
});
