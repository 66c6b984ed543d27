import { createRandom, withPanels } from "@causeflow/numerics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Fit } from "../src/fit.js";
import { eliminate, selectForward } from "../src/stepwise.js";

const LEVEL = 0.01;
const choice = { blockOf: (block) => block, levelOf: () => LEVEL };

/** Runs `check` on a weighted fit, and on related blocks of which the first three matter. */
function forRandomFits(check) {
  const property = fc.property(fc.nat(), fc.integer({ min: 4, max: 9 }), (seed, count) =>
    withPanels(() => {
      const random = createRandom(seed);
      const shared = Float64Array.from({ length: 150 }, random.gaussian);
      const draw = () => shared.map((value) => value + random.gaussian());
      const blocks = Array.from({ length: count }, (_, at) => ({ columns: at % 2 ? [draw(), draw()] : [draw()] }));
      const target = shared.map((_, row) =>
        blocks.slice(0, 3).reduce((sum, { columns }) => sum + columns[0][row], random.gaussian()),
      );
      check(
        Fit.of(
          target,
          shared.map(() => random.between(0.5, 2)),
        ).with([{ columns: [draw()] }]),
        blocks,
      );
    }),
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
}

test("holding blocks changes no test, even after the fit has grown", () =>
  forRandomFits((fit, [first, ...rest]) => {
    const [plain, held] = [fit, fit.holding([first, ...rest])].map((each) => each.with([first]));
    for (const block of rest) expect(held.test(block).strength).toBeCloseTo(plain.test(block).strength, 4);
  }));

test("forward selection ends where no other block passes", () =>
  forRandomFits((fit, blocks) => {
    const chosen = selectForward(fit, blocks, choice, blocks.length);
    expect(chosen).toEqual(expect.arrayContaining(blocks.slice(0, 3)));
    for (const block of blocks.filter((each) => !chosen.includes(each)))
      expect(fit.with(chosen).test(block).pValue).toBeGreaterThan(LEVEL);
  }));

test("forward selection takes what testing every block at every step takes, among copies and near copies too", () =>
  forRandomFits((fit, blocks) => {
    const [[first], [second]] = blocks.map(({ columns }) => columns);
    const near = first.map((value, row) => value + 0.01 * blocks[2].columns[0][row]);
    const all = [...blocks, { columns: [first, second] }, { columns: [near] }];
    const expected = [];
    for (;;) {
      const surprises = all.map((block) => fit.with(expected).test(block).surprise);
      if (Math.max(...surprises) <= -Math.log(LEVEL)) break;
      expected.push(all[surprises.indexOf(Math.max(...surprises))]);
    }
    const devianceOf = (chosen) => fit.with(chosen).deviance;
    const chosen = selectForward(fit, all, choice, all.length);
    expect(chosen).toHaveLength(expected.length);
    expect(devianceOf(chosen)).toBeCloseTo(devianceOf(expected), 1);
  }));

test("elimination ends where each block passes beside the others, and keeps one of two copies", () =>
  forRandomFits((fit, blocks) => {
    const all = [...blocks, { ...blocks[0] }];
    const kept = eliminate(fit, all, choice);
    expect(kept.filter(({ columns }) => columns === blocks[0].columns)).toHaveLength(1);
    expect(kept).toEqual(expect.arrayContaining(blocks.slice(1, 3)));
    for (const [at, block] of kept.entries())
      expect(fit.with(kept.toSpliced(at, 1)).test(block).pValue).toBeLessThan(LEVEL);
  }));
