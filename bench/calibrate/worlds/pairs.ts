// Two columns. Whoever asks about a pair mostly has reason to think that one acts on the other.

import type { Random } from "@causeflow/numerics";
import { mean, standardize, variance } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import { variedPair } from "../../accuracy/pairs-varied.js";
import type { Curve } from "./draws.js";
import { anyCurve, chance, either, lawsOf, noiseFrom, ROOT_LAWS, rising, spanning, weighted } from "./draws.js";
import { solveEquations, styleOf } from "./equations.js";
import { clipped, recorded } from "./recording.js";
import { distortedTable } from "./special.js";
import type { World } from "./world.js";
import { columnsAmong, truthAmong } from "./world.js";

/** `pair` measures a link however faint it is. */
const AS_A_PAIR: DiscoverOptions = { alpha: 0.999_999, transform: "none" };

export function pairTable(random: Random): World {
  const kind = weighted(random, { varied: 66, system: 10, distorted: 16, hidden: 4, unrelated: 4 });
  if (kind === "distorted") return { ...distortedTable(random, 2), options: AS_A_PAIR };
  const wiring = kind === "hidden" ? [[], [0], [0]] : kind === "unrelated" ? [[], [], []] : [[], [], [1]];
  const { x, y } = kind === "varied" ? variedPair(random.below(2 ** 30)) : { x: undefined, y: undefined };
  const rows = Math.round(spanning(random, 60, 3000));
  const values = x && y ? [x, x, y] : recorded(random, solveEquations(random, styleOf(random), wiring, rows), 0.5);
  return { columns: columnsAmong(values, [1, 2]), truth: truthAmong(wiring, [1, 2]), options: AS_A_PAIR };
}

/** One end has a ceiling or a floor, and it is as often the cause as the effect. */
export function limitedPair(random: Random): World {
  const [wiring, limited] = [[[], [0]], random.below(2)];
  const style = { ...styleOf(random), discrete: 0, exact: 0 };
  if (chance(random, 0.5)) style.mechanism = "linear";
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 150, 3000))).map((own, node) =>
    node === limited ? clipped(random, own, 0.05) : own,
  );
  return { columns: columnsAmong(values, [0, 1]), truth: truthAmong(wiring, [0, 1]), options: AS_A_PAIR };
}

/** A column and its copy, with next to no noise, and now and then bent. */
export function copiedPair(random: Random): World {
  const rows = Math.round(spanning(random, 60, 2000));
  const [x, noise] = [
    noiseFrom(random, drawOne(random, [ROOT_LAWS, ["gaussian"]]), rows),
    noiseFrom(random, lawsOf(random), rows),
  ];
  const [size, sign] = [spanning(random, 1e-7, 0.02), either(random, 1)];
  const straight = (value: number): number => value;
  const curve = drawOne(random, [
    straight,
    straight,
    rising(random, random.between(0.1, 0.6)),
    (value) => Math.exp(Math.min(6, value)),
  ]);
  const y = x.map((value, row) => sign * curve(value) + size * noise[row]);
  return { columns: columnsAmong([x, y], [0, 1]), truth: truthAmong([[], [0]], [0, 1]), options: AS_A_PAIR };
}

const CAUSE_LAWS = [["lognormal"], ["exponential"], ["uniform"], ["warped"], ["clustered"], ["arcsine"], ["gaussian"]];

/** A law of growth, of diminishing returns or of saturation, for amounts of about 1. */
function responseOf(random: Random): Curve {
  const [power, half] = [spanning(random, 0.3, 2.5), spanning(random, 0.3, 2)];
  return drawOne<Curve>(random, [
    (amount) => amount,
    (amount) => amount ** power,
    (amount) => amount ** power / (half + amount ** power),
    (amount) => Math.log1p(amount / half),
    (amount) => Math.exp(-amount / half),
    (amount) => 1 / (half + amount),
    (amount) => amount * Math.exp(-amount / (2 * half)),
  ]);
}

/** Amounts that were seen in the field: the effect has other causes too, which may go with this one or part the rows. */
export function fieldPair(random: Random): World {
  const rows = Math.round(spanning(random, 90, 3000));
  const source = noiseFrom(random, drawOne(random, CAUSE_LAWS), rows);
  const upright = source.reduce((cubes, value) => cubes + value ** 3, 0) < 0 ? source.map((value) => -value) : source;
  const [least, offset] = [Math.min(...upright), spanning(random, 0.02, 1.5)];
  const step = chance(random, 0.3) ? spanning(random, 0.02, 0.25) : 0;
  const cause = upright.map((value) => {
    const amount = (value - least) / -least;
    return offset + (step > 0 ? step * Math.round(amount / step) : amount);
  });
  const signal = cause.map(responseOf(random));
  const [level, size] = [mean(signal), Math.sqrt(variance(signal)) * spanning(random, 0.15, 2.5)];
  const others = noiseFrom(random, drawOne(random, [["gaussian"], lawsOf(random), ["clustered", "gaussian"]]), rows);
  const [drift, growth] = [
    chance(random, 0.3) ? either(random, random.between(0.1, 0.6)) : 0,
    drawOne(random, [0, 0.5, 1, 1]),
  ];
  const [bend, isProduct] = [standardize(upright.map(anyCurve(random))), chance(random, 0.4)];
  const effect = signal.map((value, row) => {
    const rest = others[row] + drift * bend[row];
    return isProduct
      ? value * Math.exp(Math.min(0.8, size / level) * Math.min(5, rest))
      : Math.max(0, value + size * (value / level) ** growth * rest);
  });
  return {
    columns: columnsAmong(recorded(random, [cause, effect], 0.8), [0, 1]),
    truth: truthAmong([[], [0]], [0, 1]),
    options: AS_A_PAIR,
  };
}
