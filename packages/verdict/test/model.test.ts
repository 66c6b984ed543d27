import { statSync } from "node:fs";
import { createRandom, Panel, withPanels } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchWorld, waysOf } from "../../../bench/calibrate/examples.js";
import { reliabilityOf, statedFor } from "../../../bench/calibrate/reliability.js";
import { lossAndGradients, startingLayers } from "../../../bench/calibrate/train.js";
import { worldOf } from "../../../bench/calibrate/worlds/index.js";
import { Model } from "../src/model.js";
import { WEIGHTS } from "../src/weights.js";

const model = new Model(WEIGHTS);
const OPEN = { forward: true, backward: true, unlinked: true };

test("the weights stay under 300 kB", () => {
  expect(statSync(new URL("../src/weights.ts", import.meta.url)).size).toBeLessThan(300_000);
});

test("a pair seen the other way round gets the mirrored chances, and knowledge leaves none to what it rules out", () => {
  const width = model.inputs.length;
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = createRandom(seed);
      const inputs = new Float32Array(2 * width).map(random.unit);
      const swapped = Float32Array.of(...inputs.subarray(width), ...inputs.subarray(0, width));
      const [own, mirrored, known] = model.chancesOf([
        { inputs, allowed: OPEN },
        { inputs: swapped, allowed: OPEN },
        { inputs, allowed: { forward: true, backward: false, unlinked: false } },
      ]);
      expect(Object.values(own).reduce((sum, chance) => sum + chance)).toBeCloseTo(1, 9);
      expect(mirrored.backward).toBeCloseTo(own.forward, 9);
      expect(mirrored.hidden).toBeCloseTo(own.hidden, 9);
      expect(known.forward + known.forwardAndHidden).toBeCloseTo(1, 9);
    }),
    { seed: 1, numRuns: 10 },
  );
});

test("the training gradients agree with finite differences", () => {
  const random = createRandom(2);
  const layers = startingLayers(random, 4);
  const columns = [0, 1, 2, 3].map(() => Array.from({ length: 14 }, random.gaussian));
  const outcomes = [0, 1, 2, 3, 4, 5, 6];
  const fit = () =>
    withPanels(() => {
      const input = Panel.of([...columns, Array(14).fill(1)]);
      const { loss, gradients } = lossAndGradients(layers, {
        input,
        outcomes,
        possible: outcomes.map(() => Array(7).fill(true)),
      });
      return { loss, gradients: gradients.map((own) => own.slice()) };
    });
  const { gradients } = fit();
  for (const [at, { weights }] of layers.entries()) {
    const place = gradients[at].indexOf(Math.max(...gradients[at]));
    const [above, below] = [1e-3, -2e-3].map((step) => {
      weights[place] += step;
      return fit().loss;
    });
    weights[place] += 1e-3;
    expect((above - below) / 2e-3 / gradients[at][place]).toBeCloseTo(1, 1);
  }
});

test("the stated probabilities hold on worlds that went into no fit", async () => {
  const searches = [];
  for (let index = 10_000_000; searches.length < 90; index++) {
    const columns = Object.values(worldOf(index).columns);
    if (columns.length > 2 && columns.length * columns[0].length < 6000) searches.push(await searchWorld(index));
  }
  const arrows = searches.flatMap((searched) => statedFor(model, searched));
  const bands = reliabilityOf(arrows);
  // Arrows of one table err together, so the margin is wider than a binomial's.
  for (const { arrows: count, expected, right } of bands)
    expect(Math.abs(right - expected)).toBeLessThan(1.6 * Math.sqrt(count));
  const decided = bands.at(-1);
  expect(decided.right / decided.arrows).toBeGreaterThan(0.92);
  expect(decided.arrows).toBeGreaterThan(0.15 * arrows.length);

  // A measure that a stage has gained since the fit is one that the model cannot see.
  const uses = new Map();
  for (const { table, examples } of searches) {
    const groups = examples.flatMap((example) => waysOf(example, table)).flatMap(Object.entries);
    const names = groups.flatMap(([group, measures]) =>
      Object.keys(measures).flatMap((name) => (measures[name] ? `${group}:${name}` : [])),
    );
    for (const name of new Set(names)) uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  expect([...uses].filter(([name, count]) => count > 2 && !model.inputs.includes(name))).toEqual([]);
  expect(model.inputs.filter((name) => uses.has(name)).length).toBeGreaterThan(0.85 * model.inputs.length);
});
