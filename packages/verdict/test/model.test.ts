import { statSync } from "node:fs";
import { createRandom, Panel, withPanels } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchWorld } from "../../../bench/calibrate/examples.js";
import { reliabilityOf, statedFor } from "../../../bench/calibrate/reliability.js";
import { lossAndGradients, startingLayers } from "../../../bench/calibrate/train.js";
import { worldNames, worldOf } from "../../../bench/calibrate/worlds/index.js";
import { Model } from "../src/model.js";
import { WEIGHTS } from "../src/weights.js";

const model = new Model(WEIGHTS);
const OPEN = { forward: true, backward: true, unlinked: true };

test("the weights stay under 300 kB", () => {
  expect(statSync(new URL("../src/weights.ts", import.meta.url)).size).toBeLessThan(300_000);
});

test("the order of pairs and of their ends changes no chance, and knowledge leaves none to what it rules out", () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = createRandom(seed);
      const some = (group) =>
        Object.fromEntries(Object.keys(WEIGHTS.ranges[group]).map((name) => [name, random.unit() / 4]));
      const pairs = [
        [0, 1],
        [1, 2],
        [2, 0],
        [2, 3],
      ].map((ends, at) => ({
        ends,
        shared: { ...some("pair"), "lead.is": 0 },
        sides: [some("way"), some("way")],
        allowed: at === 3 ? { forward: true, backward: false, unlinked: false } : OPEN,
      }));
      const dossier = { table: some("table"), columns: [0, 1, 2, 3].map(() => some("column")), pairs };
      const turned = pairs.with(0, { ...pairs[0], ends: [1, 0], sides: pairs[0].sides.toReversed() }).reverse();
      const own = model.judge(dossier).chances;
      const mirrored = model.judge({ ...dossier, pairs: turned }).chances.reverse();
      expect(Object.values(own[0]).reduce((sum, chance) => sum + chance)).toBeCloseTo(1, 9);
      expect(mirrored[0].backward).toBeCloseTo(own[0].forward, 4);
      expect(mirrored[1].hidden).toBeCloseTo(own[1].hidden, 4);
      expect(own[3].forward + own[3].forwardAndHidden).toBeCloseTo(1, 9);
    }),
    { seed: 1, numRuns: 10 },
  );
});

test("the training gradients agree with finite differences", () => {
  const random = createRandom(2);
  const layers = startingLayers(random, 4, [8, 6]);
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
  for (const name of worldNames(10_000_000).filter((_, at) => at % 7 === 0)) {
    const columns = Object.values(worldOf(name).columns);
    if (columns.length > 2 && columns.length * columns[0].length < 6000) searches.push(await searchWorld(name));
    if (searches.length === 90) break;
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
  for (const { table, columns, pairs } of searches) {
    const groups = {
      table: [table],
      column: columns,
      pair: pairs.map(({ shared }) => shared),
      way: pairs.flatMap(({ sides }) => sides),
    };
    const names = Object.entries(groups).flatMap(([group, all]) =>
      all.flatMap(Object.entries).flatMap(([name, value]) => (value ? `${group}:${name}` : [])),
    );
    for (const name of new Set(names)) uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const known = Object.entries(WEIGHTS.ranges).flatMap(([group, own]) =>
    Object.keys(own).map((name) => `${group}:${name}`),
  );
  expect([...uses].filter(([name, count]) => count > 2 && !known.includes(name))).toEqual([]);
  expect(known.filter((name) => uses.has(name)).length).toBeGreaterThan(0.85 * known.length);
});
