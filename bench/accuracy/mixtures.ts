// ANM-MM: the poster's table, the choice of the number of mechanisms, and directions.
import { DECIDED_CONFIDENCE } from "@causeflow/core";
import { clusterMechanisms } from "@causeflow/mixtures";
import { mean } from "@causeflow/numerics";
import { compareMixtureDirections } from "@causeflow/orientation";
import {
  adjustedRandIndex,
  MIXTURE_MODELS,
  NOISE_LAWS,
  PAIR_MODELS,
  type SimulateOptions,
  simulate,
} from "@causeflow/simulation";
import { printTable } from "../table.js";

const PRESETS = ["paper", "robust"] as const;
/** The mixtures' noise at alpha = 1. */
const SIGMA = 0.05;

/** The poster's settings, with its mean adjusted Rand index. */
const POSTER: [name: string, options: SimulateOptions, published: number][] = [
  ["f1", { model: "mixture-f1" }, 0.393],
  ["f2", { model: "mixture-f2" }, 0.66],
  ["f3", { model: "mixture-f3" }, 0.777],
  ["f4", { model: "mixture-f4" }, 0.682],
  ["f3, 3 mechanisms", { model: "mixture-f3", shares: [1, 1, 1] }, 0.61],
  ["f3, 4 mechanisms", { model: "mixture-f3", shares: [1, 1, 1, 1] }, 0.447],
  ["f3, sigma 0.01", { model: "mixture-f3", alpha: 0.2 }, 0.798],
  ["f3, sigma 0.1", { model: "mixture-f3", alpha: 2 }, 0.608],
  ["f3, first share 0.25", { model: "mixture-f3", shares: [1, 3] }, 0.604],
  ["f3, first share 0.75", { model: "mixture-f3", shares: [3, 1] }, 0.867],
];

const seeds = (first: number, count: number): number[] => Array.from({ length: count }, (_, run) => first + run);
const cycle = <Item>(items: readonly Item[], turn: number): Item => items[Math.floor(turn) % items.length];

/** Each row's likeliest mechanism, given the true curves, shares and noise. */
function labelByTruth(options: SimulateOptions): number[] {
  const { shares = [1, 1], alpha = 1 } = options;
  const { y } = simulate(options).columns;
  const logPosteriors = shares.map((share, label) => {
    // The same seed draws the same causes and curves, so this is one mechanism's curve at every row.
    const alone = shares.map((_, other) => (other === label ? 1 : 1e-9));
    const curve = simulate({ ...options, shares: alone, alpha: 1e-9 }).columns.y;
    return y.map((effect, row) => Math.log(share) - ((effect - curve[row]) / (alpha * SIGMA)) ** 2 / 2);
  });
  return Array.from(y, (_, row) => {
    const candidates = logPosteriors.map((values) => values[row]);
    return candidates.indexOf(Math.max(...candidates));
  });
}

async function posterTable(): Promise<void> {
  const rows = [];
  for (const [name, setting, published] of POSTER) {
    const indices = { paper: [] as number[], robust: [] as number[], truth: [] as number[] };
    for (const seed of seeds(10_000, 50)) {
      const options = { ...setting, rows: 100, seed };
      const { columns, labels = [] } = simulate(options);
      for (const preset of PRESETS) {
        const found = await clusterMechanisms(columns.x, columns.y, { preset, clusters: new Set(labels).size });
        indices[preset].push(adjustedRandIndex(found.labels, labels));
      }
      indices.truth.push(adjustedRandIndex(labelByTruth(options), labels));
    }
    rows.push([name, published, ...Object.values(indices).map(mean)]);
  }
  const header = ["Setting", "The poster", "`paper`", "`robust`", "Knowing the true curves"];
  printTable("Mean adjusted Rand index, 50 samples of 100 rows", header, rows);
}

async function countTable(): Promise<void> {
  const cases: [string, (seed: number) => SimulateOptions, number][] = [
    ...NOISE_LAWS.map((noise): (typeof cases)[number] => [
      `One mechanism, ${noise} noise`,
      (seed) => ({ model: cycle(PAIR_MODELS, seed), noise }),
      1,
    ]),
    ...POSTER.filter(([name]) => /^f[13]$|mechanisms|0\.1$/.test(name)).map(
      ([name, options]): (typeof cases)[number] => [name, () => options, options.shares?.length ?? 2],
    ),
  ];
  const rows = [];
  for (const [name, optionsOf, count] of cases) {
    const cells = [name];
    for (const size of [100, 500]) {
      let right = 0;
      for (const seed of seeds(20_000, 12)) {
        const { x, y } = simulate({ ...optionsOf(seed), rows: size, seed }).columns;
        if ((await clusterMechanisms(x, y)).clusters === count) right++;
      }
      cells.push(`${right}`);
    }
    rows.push(cells);
  }
  printTable("Samples of 12 in which the number of mechanisms was right", ["Data", "100 rows", "500 rows"], rows);
}

function directionTable(): void {
  const cases: Record<string, (seed: number) => SimulateOptions> = {
    "The poster's f1 to f4": (seed) => ({ model: cycle(MIXTURE_MODELS, seed) }),
    "One mechanism": (seed) => ({
      model: cycle(PAIR_MODELS, seed),
      noise: cycle(NOISE_LAWS, seed / PAIR_MODELS.length),
    }),
    "Linear Gaussian": () => ({ model: "dag-gaussian", variables: 2 }),
    Independent: () => ({ model: "dag-lingam", variables: 2, edges: 0 }),
  };
  const rows = Object.entries(cases).map(([name, optionsOf]) => [
    name,
    ...PRESETS.flatMap((preset) => {
      const answers = seeds(10_000, 36).map((seed) => {
        const { columns, truth } = simulate({ ...optionsOf(seed), rows: 100, seed });
        const [x, y] = truth.nodes();
        const { forward, backward, confidence } = compareMixtureDirections(columns[x], columns[y], { preset, seed: 0 });
        return { right: forward < backward ? truth.hasEdge(x, y) : truth.hasEdge(y, x), confidence };
      });
      const decided = answers.filter((answer) => answer.confidence >= DECIDED_CONFIDENCE);
      return [answers, decided].map((some) => `${some.filter((answer) => answer.right).length} of ${some.length}`);
    }),
  ]);
  const header = ["Data", ...PRESETS.flatMap((preset) => [`\`${preset}\`, all`, `\`${preset}\`, decided`])];
  printTable("Right directions, 100 rows", header, rows);
}

export default async function mixtures(): Promise<void> {
  await posterTable();
  await countTable();
  directionTable();
}
