// Structural equations with standardized values, so that no variance gives the order away.

import type { Random } from "@causeflow/numerics";
import { mean, subtract, variance } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Curve, Values } from "./draws.js";
import {
  anyCurve,
  chance,
  either,
  filled,
  lawsOf,
  noiseFrom,
  ROOT_LAWS,
  repeated,
  rising,
  spanning,
  weighted,
} from "./draws.js";
import type { Wiring } from "./wiring.js";

export const MECHANISMS = {
  linear: 30,
  additive: 15,
  scaled: 17,
  interacting: 7,
  inside: 7,
  product: 4,
  stepped: 5,
  mixed: 15,
};
export type MechanismName = keyof typeof MECHANISMS;

export interface Style {
  mechanism: MechanismName;
  laws: string[];
  rootLaws: string[];
  /** The noise beside a parent of weight 1, and how far it varies between nodes, in logarithms. */
  noise: number;
  unevenness: number;
  /** The least weight of a parent. */
  weakest: number;
  /** Whether the parents together have a variance of 1, however many they are. */
  pooled: boolean;
  /** The share of nodes that take a few levels, which their effects then see. */
  discrete: number;
  /** The share of nodes with next to no noise. */
  exact: number;
}

export function styleOf(random: Random): Style {
  const mechanism = weighted(random, MECHANISMS);
  const laws = lawsOf(random, mechanism === "linear" ? 0.4 : 0.2);
  return {
    mechanism,
    laws,
    rootLaws: chance(random, 0.65) ? laws : drawOne(random, [ROOT_LAWS, ROOT_LAWS, ["uniform"], ["uniform", "levels"]]),
    noise: chance(random, 0.5) ? random.between(0.6, 1.4) : spanning(random, 0.12, 2.5),
    unevenness: drawOne(random, [0, 0, 0.3, 0.6, 1.1]),
    weakest: drawOne(random, [0.5, 0.5, 0.5, 0.25, 0.08]),
    pooled: chance(random, 0.25),
    discrete: chance(random, 0.12) ? random.between(0.1, 0.6) : 0,
    exact: chance(random, 0.08) ? 0.4 : 0,
  };
}

/** Clear links, and even noise of about their size. */
export function tidyStyle(random: Random): Style {
  const style = styleOf(random);
  return {
    ...style,
    rootLaws: style.laws,
    noise: random.between(0.6, 1.3),
    unevenness: 0,
    weakest: 0.5,
    discrete: 0,
    exact: 0,
  };
}

/** Standardizes as it did its first column, so that a mechanism stays the same while a loop settles. */
function scaler(): (values: Values) => Values {
  let fixed: [centre: number, unit: number] | undefined;
  return (values) => {
    fixed ??= [mean(values), Math.sqrt(variance(values)) || 1];
    const [centre, unit] = fixed;
    return values.map((value) => (value - centre) / unit);
  };
}

function stairs(random: Random): Curve {
  const steps = repeated(2 + random.below(5), () => [random.gaussian(), random.gaussian() + 0.5]);
  return (value) => steps.reduce((sum, [at, height]) => sum + height * Math.tanh(4 * (value - at)), 0);
}

type Equation = (values: readonly Values[]) => Values;

function equationOf(
  random: Random,
  style: Style,
  parents: readonly number[],
  rows: number,
  strong: ReadonlySet<number>,
): Equation {
  const noise = noiseFrom(random, parents.length > 0 ? style.laws : style.rootLaws, rows);
  if (parents.length === 0) return () => noise;
  const kind = style.mechanism === "mixed" ? weighted(random, { ...MECHANISMS, mixed: 0 }) : style.mechanism;
  const isStraight = (): boolean =>
    kind === "linear" || chance(random, kind === "inside" || kind === "product" ? 0.7 : 0.08);
  const terms = parents.map((parent) => ({
    parent,
    curve: isStraight() ? undefined : kind === "stepped" ? stairs(random) : anyCurve(random),
    scale: scaler(),
    weight:
      either(random, 1.2 * spanning(random, strong.has(parent) ? 0.5 : style.weakest, 1)) /
      (style.pooled ? Math.sqrt(parents.length) : 1),
    spread:
      kind === "scaled" || (kind === "stepped" && chance(random, 0.5)) ? either(random, random.between(0.1, 0.7)) : 0,
    crossing: kind === "interacting" ? either(random, random.between(0.2, 1)) : 0,
  }));
  const size =
    style.noise *
    Math.exp(style.unevenness * random.gaussian()) *
    (chance(random, style.exact) ? spanning(random, 0.001, 0.1) : 1);
  const outer = kind === "inside" ? rising(random, random.between(0.3, 1)) : undefined;
  const [inner, growth] = [scaler(), random.between(0.2, 0.7)];
  return (values) => {
    const parts = terms.map(({ parent, curve, scale }) => (curve ? scale(values[parent].map(curve)) : values[parent]));
    const sums = filled(rows, (row) => {
      let [location, logScale] = [0, 0];
      for (let at = 0; at < terms.length; at++) {
        const { parent, weight, spread, crossing } = terms[at];
        location += weight * parts[at][row] * (at > 0 ? 1 + crossing * Math.tanh(parts[at - 1][row]) : 1);
        if (spread !== 0) logScale += spread * Math.tanh(values[parent][row]);
      }
      return location + size * Math.exp(logScale) * noise[row];
    });
    if (kind === "product") return inner(sums).map((value) => Math.exp(growth * Math.min(5, value)));
    return outer ? inner(sums).map(outer) : sums;
  };
}

const SWEEPS = 14;
const FARTHEST = 30;

export interface Tampering {
  /** Nodes whose effects are never faint. */
  strong?: ReadonlySet<number>;
  /** Changes a node's standardized values in place, before its effects see them. */
  change?(node: number, values: Values): void;
}

/** Each row at rest. A parent that comes later in the order feeds back along a line. */
export function solveEquations(
  random: Random,
  style: Style,
  wiring: Wiring,
  rows: number,
  { strong = new Set(), change }: Tampering = {},
): Values[] {
  const nodes = wiring.map((parents, node) => ({
    equation: equationOf(
      random,
      style,
      parents.filter((parent) => parent < node),
      rows,
      strong,
    ),
    scale: scaler(),
    rescale: scaler(),
    loops: parents
      .filter((parent) => parent > node)
      .map((parent) => ({ parent, weight: either(random, random.between(0.2, 0.6)) })),
    cuts: chance(random, style.discrete)
      ? repeated(drawOne(random, [1, 1, 2, 4]), () => 0.8 * random.gaussian())
      : undefined,
  }));
  const values = wiring.map((): Values => new Float64Array(rows));
  for (let sweep = nodes.some(({ loops }) => loops.length > 0) ? SWEEPS : 1; sweep > 0; sweep--) {
    for (const [node, { equation, scale, rescale, loops, cuts }] of nodes.entries()) {
      let own = scale(equation(values));
      for (const { parent, weight } of loops) subtract(own, -weight, values[parent]);
      if (cuts) own = rescale(own.map((value) => cuts.filter((cut) => cut < value).length));
      change?.(node, own);
      values[node] = own.map((value) => Math.max(-FARTHEST, Math.min(FARTHEST, value)));
    }
  }
  return values;
}

/** A network of probability tables, some of them nearly certain. */
export function drawCategories(random: Random, wiring: Wiring, rows: number): Values[] {
  const values: Values[] = [];
  const [sharpness, most] = [spanning(random, 0.8, 3.5), 2 + random.below(3)];
  for (const parents of wiring) {
    const levels = 2 + random.below(most);
    const logits = (size: number): number[] => repeated(levels, () => size * random.gaussian());
    const effects = parents.map(() => repeated(8, () => logits(sharpness)));
    const [base, interaction] = [logits(0.8), drawOne(random, [0, 0.4, 1])];
    const tables = new Map<string, Record<string, number>>();
    values.push(
      filled(rows, (row) => {
        const given = parents.map((parent) => values[parent][row]);
        const table = tables.get(`${given}`) ?? {
          ...logits(parents.length > 1 ? interaction * sharpness : 0).map((own, level) =>
            Math.exp(given.reduce((sum, code, at) => sum + effects[at][code][level], own + base[level])),
          ),
        };
        tables.set(`${given}`, table as Record<string, number>);
        return Number(weighted(random, table as Record<string, number>));
      }),
    );
  }
  return values;
}
