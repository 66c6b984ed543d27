import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { explainedByNoise } from "../src/counting-noise.js";

const ROWS = 600;

/** Genes with these parents, each read with noise of a known size, and the links of their true graph. */
function readings(parents, { own, noise }) {
  const random = createRandom(1);
  const levels = [];
  const variables = parents.map((causes, gene) => {
    const level = Float64Array.from({ length: ROWS }, (_, row) =>
      causes.reduce((sum, cause) => sum + levels[cause][row], (causes.length ? own : 1) * random.gaussian()),
    );
    levels.push(level);
    const values = level.map((value) => value + noise * random.gaussian());
    const noiseShare = (ROWS * noise ** 2) / values.reduce((sum, value) => sum + value ** 2, 0);
    return { name: `g${gene}`, kind: "continuous", values, noiseShare };
  });
  const links = parents.flatMap((causes, gene) => causes.map((cause) => [cause, gene]));
  return { dataset: { rows: ROWS, variables }, links };
}

test("a link that jumps a noisy mediator is explained by it, unless it is kept or the mediator is no cause", () => {
  const { dataset, links } = readings([[], [0], [1]], { own: 0.8, noise: 0.7 });
  const offered = [...links, [0, 2]];
  expect(explainedByNoise(dataset, offered, new Set())).toMatchObject([{ link: 2, given: [1] }]);
  expect(explainedByNoise(dataset, offered, new Set([2]))).toEqual([]);
  expect(explainedByNoise(dataset, offered, new Set(), new Set([0]))).toEqual([]);
});

test("a regulator's other targets explain none of its links away", () => {
  const { dataset, links } = readings([[], [0], [0], [0], [0], [0]], { own: 0.3, noise: 0.7 });
  expect(explainedByNoise(dataset, links, new Set())).toEqual([]);
});
