// Tables with few links or none, in which what the search nearly found is mostly nothing.

import type { Random } from "@causeflow/numerics";
import { drawOne, drawPoisson } from "@causeflow/simulation";
import { screenTable } from "./designs.js";
import type { Values } from "./draws.js";
import { chance, filled, ROOT_LAWS, repeated, spanning } from "./draws.js";
import { solveEquations, styleOf } from "./equations.js";
import { recorded } from "./recording.js";
import { asSeries } from "./series.js";
import type { Wiring } from "./wiring.js";
import { wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, truthAmong } from "./world.js";

function thinWiring(random: Random, nodes: number): Wiring {
  const kept = drawOne(random, [0, 0, 0.15, 0.5]);
  return wire(random, nodes, undefined, 1).map((parents) => parents.filter(() => chance(random, kept)));
}

/** Columns of any shape, often mostly zeros. */
export function quietTable(random: Random): World {
  const [nodes, rows] = [Math.round(spanning(random, 4, 20)), Math.round(spanning(random, 80, 1500))];
  const wiring = thinWiring(random, nodes);
  const exact = solveEquations(random, { ...styleOf(random), rootLaws: ROOT_LAWS }, wiring, rows);
  const [limit, unit] = [random.between(0, 1.8), spanning(random, 2, 30)];
  const values = chance(random, 0.55)
    ? exact.map((own) => {
        const least = own.toSorted()[Math.floor(rows * (0.5 + 0.26 * limit))];
        return own.map((value) => Math.max(0, Math.ceil(unit * (value - least))));
      })
    : recorded(random, exact, 2);
  const shown = [...wiring.keys()];
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Rare events, as mutations or defaults are, of which two often coincide by chance. */
export function rareTable(random: Random): World {
  const [nodes, rows] = [Math.round(spanning(random, 8, 60)), Math.round(spanning(random, 30, 600))];
  const [wiring, usual, lift] = [thinWiring(random, nodes), spanning(random, 0.02, 0.15), random.between(0.2, 0.8)];
  const values: Values[] = [];
  for (const parents of wiring) {
    const own = usual * spanning(random, 0.5, 2);
    const happens = (row: number): boolean => parents.some((parent) => values[parent][row] && chance(random, lift));
    values.push(filled(rows, (row) => Number(chance(random, own) || happens(row))));
  }
  const shown = [...wiring.keys()];
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** A small panel of genes of very unequal abundance, a few of which are knocked down. */
export function knockDownTable(random: Random): World {
  const [genes, rows] = [20 + random.below(12), Math.round(spanning(random, 600, 3000))];
  const [wiring, guides] = [thinWiring(random, genes), drawOne(random, [0, 2, 3, 4, 6])];
  const targets = random.shuffled(wiring.keys()).slice(0, guides);
  const [width, unevenness] = [drawOne(random, [0.1, 0.3, 0.6]), random.between(0.2, 0.6)];
  const logs = solveEquations(random, { ...styleOf(random), discrete: 0, exact: 0 }, wiring, rows, {
    change(node, own) {
      for (let row = 0; row < rows; row++)
        if (targets[row % (guides + 1)] === node) own[row] -= Math.min(3, 1.5 / width);
    },
  });
  const depths = filled(rows, () => Math.exp(unevenness * random.gaussian()));
  const values = logs.map((own, node) => {
    const level = targets.includes(node) ? spanning(random, 1, 20) : spanning(random, 0.04, 6);
    return own.map((value, row) => drawPoisson(random, level * depths[row] * Math.exp(width * Math.min(4, value))));
  });
  const condition = repeated(rows, (row) =>
    row % (guides + 1) < guides ? nameOfNode(targets[row % (guides + 1)]) : "control",
  );
  const shown = [...wiring.keys()];
  return {
    columns: columnsAmong(values, shown),
    truth: truthAmong(wiring, shown),
    ...(guides > 0 ? { labels: { condition }, options: { condition: "condition" } } : { options: {} }),
  };
}

/** A screen in which most dependence comes from hidden causes of pairs. */
export function confoundedScreen(random: Random): World {
  const variables = Math.round(spanning(random, 4, 12));
  const core = wire(random, variables, "random", random.between(0.2, 0.8));
  const ends = random.shuffled(core.keys());
  const hidden = repeated(1 + random.below(Math.floor(variables / 2)), (pair) => ends.slice(2 * pair, 2 * pair + 2));
  return screenTable(random, {
    wiring: withRoots(core, hidden),
    shown: repeated(variables, (node) => node + hidden.length),
    style: { ...styleOf(random), noise: random.between(0.6, 1.2), discrete: 0, exact: 0 },
    roots: new Set(hidden.keys()),
    hasLoops: false,
  });
}

/** States that are kept for a while, or follow the week. Some copy another's, within the row or from the last. */
export function stateSeries(random: Random): World {
  const [nodes, rows] = [3 + random.below(5), Math.round(spanning(random, 300, 1500))];
  const [wiring, lag] = [thinWiring(random, nodes), drawOne(random, [0, 0, 1])];
  const values: Values[] = [];
  for (const parents of wiring) {
    const [levels, following] = [2 + random.below(3), random.between(0.15, 0.6)];
    const [kept, weekly] = drawOne(random, [
      [1 - spanning(random, 0.02, 0.5), 0],
      [0, random.between(0.3, 0.9)],
      [0.5, 0.4],
    ]);
    const week = repeated(7, () => random.below(levels));
    let state = 0;
    values.push(
      filled(rows, (row) => {
        if (parents.length > 0 && chance(random, following))
          state = values[drawOne(random, parents)][Math.max(0, row - lag)] % levels;
        else if (!chance(random, kept)) state = chance(random, weekly) ? week[row % 7] : random.below(levels);
        return state;
      }),
    );
  }
  const shown = [...wiring.keys()];
  const truth = truthAmong(wiring, shown);
  truth.anyLag = true;
  for (const node of shown) truth.addArrow(nameOfNode(node), nameOfNode(node));
  return asSeries(random, values, shown, truth, drawOne(random, [0, 0, 1] as const));
}
