// False alarms and power of the default test, when x and y share a cause that is the sum of the given variables.
import { testIndependence } from "@causeflow/independence";
import { createRandom, mean, type Random } from "@causeflow/numerics";
import { printTable } from "../table.js";
import type { Section } from "./section.js";

const LEVEL = 0.05;
const RUNS = 400;
const NOISE_SIZE = 0.6;
/** Under the alternative, the two noises also share a normal term of this relative size. */
const HIDDEN_SIZE = 0.4;
const SETTINGS = [
  [100, 1],
  [100, 3],
  [200, 1],
  [200, 3],
  [300, 2],
  [1000, 1],
  [1000, 3],
  [5000, 2],
];

interface CommonCause {
  effects(cause: number): [x: number, y: number];
  spread?(cause: number): number;
  draw?(random: Random): number;
}

const CAUSES: Record<string, CommonCause> = {
  linear: { effects: (cause) => [cause, cause] },
  nonlinear: { effects: (cause) => [2 * Math.tanh(2 * cause), 1.5 * Math.sin(1.5 * cause)] },
  "U-shaped": { effects: (cause) => [cause ** 2, 2 * Math.abs(cause)] },
  heteroscedastic: {
    effects: (cause) => [cause, Math.tanh(cause)],
    spread: (cause) => Math.exp(0.9 * Math.tanh(cause)),
  },
  "heavy-tailed": {
    effects: (cause) => [cause, cause],
    draw: ({ gaussian }) => (Math.sqrt(3) * gaussian()) / Math.hypot(gaussian(), gaussian(), gaussian()),
  },
};

function rejects(
  random: Random,
  { effects, spread, draw }: CommonCause,
  [rows, count]: number[],
  hiddenSize: number,
): boolean {
  const noise = (): number => draw?.(random) ?? random.gaussian();
  const given = Array.from({ length: count }, () => Float64Array.from({ length: rows }, noise));
  const [x, y] = [new Float64Array(rows), new Float64Array(rows)];
  for (let row = 0; row < rows; row++) {
    const cause = given.reduce((sum, column) => sum + column[row], 0) / Math.sqrt(count);
    const hidden = hiddenSize * random.gaussian();
    [x[row], y[row]] = effects(cause).map(
      (effect) => effect + NOISE_SIZE * (spread?.(cause) ?? 1) * (noise() + hidden),
    );
  }
  return testIndependence(x, y, given).pValue < LEVEL;
}

const calibration: Section = async () => {
  const random = createRandom(77);
  const rate = (cause: CommonCause, setting: number[], hiddenSize: number): string =>
    mean(Array.from({ length: RUNS }, () => Number(rejects(random, cause, setting, hiddenSize)))).toFixed(2);
  const rows = SETTINGS.map((setting) => [
    ...setting.map(String),
    ...Object.values(CAUSES).map((cause) => `${rate(cause, setting, 0)} / ${rate(cause, setting, HIDDEN_SIZE)}`),
  ]);
  printTable(
    `False alarms / power at level ${LEVEL}, ${RUNS} runs each`,
    ["Rows", "Given", ...Object.keys(CAUSES)],
    rows,
  );
};

export default calibration;
