// Columns that mostly read a few hidden quantities, as the sizes of a body or the bands of a spectrum do. The finest
// reading looks like a cause of the others.

import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, ROOT_LAWS, repeated, spanning } from "./draws.js";
import type { Style } from "./equations.js";
import { solveEquations, styleOf } from "./equations.js";
import { recorded } from "./recording.js";
import { wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { named, truthAmong } from "./world.js";

export function indicatorTable(random: Random): World {
  const [variables, rows] = [Math.round(spanning(random, 3, 18)), Math.round(spanning(random, 150, 2500))];
  const core = chance(random, 0.6) ? repeated(variables, () => []) : wire(random, variables, "random", 0.25);
  const all = [...core.keys()];
  const factors = repeated(variables < 5 ? 1 : drawOne(random, [1, 1, 1, 2, 3]), (at) =>
    at === 0 ? all : random.shuffled(all).slice(0, Math.max(3, variables * random.unit())),
  );
  const usual = styleOf(random);
  const style: Style = {
    ...usual,
    mechanism: drawOne(random, ["linear", "linear", "linear", "additive", "scaled"]),
    laws: chance(random, 0.5) ? ["gaussian"] : usual.laws,
    rootLaws: chance(random, 0.3) ? ["gaussian"] : ROOT_LAWS,
    noise: spanning(random, 0.05, 0.8),
    unevenness: random.between(0.2, 0.8),
    discrete: 0,
    exact: 0,
  };
  const wiring = withRoots(core, factors);
  const shown = all.map((node) => node + factors.length);
  const values = solveEquations(random, style, wiring, rows, { strong: new Set(factors.keys()) });
  const grows = chance(random, 0.4);
  const exact = shown.map((node) => {
    const power = spanning(random, 0.2, 1.2);
    return grows ? values[node].map((value) => Math.exp(power * Math.min(6, value))) : values[node];
  });
  const columns = recorded(random, exact, 0.5);
  return {
    columns: named(columns, shown),
    truth: truthAmong(wiring, shown),
    options: {},
  };
}
