// Two columns. Whoever asks about a pair mostly has reason to think that one acts on the other.

import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import { variedPair } from "../../accuracy/pairs-varied.js";
import { either, lawsOf, noiseFrom, ROOT_LAWS, rising, spanning, weighted } from "./draws.js";
import { solveEquations, styleOf } from "./equations.js";
import { recorded } from "./recording.js";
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
