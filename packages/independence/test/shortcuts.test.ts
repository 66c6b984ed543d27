import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, it } from "vitest";
import { AdditiveProxy } from "../src/additive-proxy.js";
import { additiveTest } from "../src/additive-test.js";
import { conditionerOf } from "../src/conditioner.js";
import { FeatureStore } from "../src/features.js";
import { testPairs } from "../src/shared-tests.js";
import { Shortcuts } from "../src/shortcuts.js";

const LEVEL = 0.001;
const EFFECTS = {
  faint: (a, b) => 0.4 * (a - b),
  smooth: (a, b) => Math.tanh(a) + b,
  product: (a, b) => 1.5 * a * b,
  wave: (a) => 1.5 * Math.sin(5 * a),
};

/** 2 and 3 cause both 0 and 1, and 0 acts on 1 by `slope`. */
function storeOf(seed, effect, slope, gaps = 0, rows = 1900) {
  const random = createRandom(seed);
  const [a, b] = [0, 1].map(() => Float64Array.from({ length: rows }, random.gaussian));
  const x = a.map((value, row) => effect(value, b[row]) + random.gaussian());
  const y = a.map((value, row) => effect(value, b[row]) + slope * x[row] + random.gaussian());
  const variables = [x, y, a, b].map((values, at) => ({
    name: `v${at}`,
    kind: "continuous",
    values: values.map((value) => (random.unit() < gaps ? Number.NaN : value)),
  }));
  return new FeatureStore({ rows, variables });
}

const resultBy = (condition, store) => testPairs(condition, store.completeRows, [[0, 1]], [2, 3])[0];

it("shortcuts decide as the whole test does, with about its strength, also where the causes do not add", () => {
  const cases = Object.values(EFFECTS).flatMap((effect) =>
    [0, 0.2, 0.8].flatMap((slope) => [0, 0.04].map((gaps) => ({ effect, slope, gaps }))),
  );
  const spared = cases.filter(({ effect, slope, gaps }, seed) => {
    const store = storeOf(seed, effect, slope, gaps);
    const whole = resultBy(conditionerOf("kernel", store), store);
    const shortcuts = new Shortcuts(store, new AdditiveProxy(store));
    const [quick] = shortcuts.testPairs([[0, 1]], [2, 3], ({ pValue }) => pValue > 10 * LEVEL);
    expect([quick.pValue < LEVEL, quick.rows]).toEqual([whole.pValue < LEVEL, whole.rows]);
    expect(Math.abs(quick.strength - whole.strength)).toBeLessThan(0.15);
    return quick.pValue !== whole.pValue;
  });
  expect(spared.length).toBeGreaterThan(3);
});

it("a coarse basis settles some weak links, at about the whole test's strength, and never takes a shared wave for a link", () => {
  const cases = Object.values(EFFECTS).flatMap((effect) => [0, 0.1, 0.2].map((slope) => ({ effect, slope })));
  const settled = cases.filter(({ effect, slope }, seed) => {
    // Too few rows for a sample, so a shortcut can only be the coarse basis.
    const store = storeOf(seed, effect, slope, 0, 800);
    const whole = resultBy(conditionerOf("kernel", store), store);
    const [quick] = new Shortcuts(store, new AdditiveProxy(store)).testPairs([[0, 1]], [2, 3], () => false);
    expect(Math.abs(quick.strength - whole.strength) * Math.sqrt(whole.rows)).toBeLessThan(1);
    return quick.pValue !== whole.pValue;
  });
  expect(settled.length).toBeGreaterThan(1);
});

it("the additive test is the same from stored products as from the rows, and is fooled by a product of causes", () => {
  const property = fc.property(fc.nat(), fc.constantFrom(0, 0.3), (seed, slope) => {
    const store = storeOf(seed, EFFECTS.smooth, slope, 0, 300);
    const [stored, fresh] = [new AdditiveProxy(store), { productsOf: () => undefined }].map((proxy) =>
      resultBy(additiveTest(store, proxy), store),
    );
    expect(stored.statistic).toBeCloseTo(fresh.statistic, 1);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
  const store = storeOf(1, EFFECTS.product, 0);
  expect(resultBy(additiveTest(store, new AdditiveProxy(store)), store).pValue).toBeLessThan(1e-20);
});
