// Small tables whose links are not what the plain correlations show.

import type { Random } from "@causeflow/numerics";
import { standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, either, filled, lawsOf, noiseFrom, repeated, rising, spanning } from "./draws.js";
import { solveEquations, styleOf } from "./equations.js";
import { asCounts } from "./recording.js";
import { asSeries } from "./series.js";
import { groupShifts } from "./tables.js";
import { wire } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, truthAmong } from "./world.js";

/** Some links change their sign with the period or the season, and so cancel in the pooled rows. */
export function turningSeries(random: Random): World {
  const [nodes, rows] = [3 + random.below(5), Math.round(spanning(random, 300, 1200))];
  const [wiring, laws] = [wire(random, nodes, "random", random.between(0.3, 1)), lawsOf(random, 0.4)];
  const values = wiring.map(() => noiseFrom(random, laws, rows));
  for (const [node, parents] of wiring.entries()) {
    for (const parent of parents) {
      const [weight, turn] = [either(random, spanning(random, 0.25, 1)), rows * random.between(0.3, 0.7)];
      const signAt = drawOne(random, [
        () => 1,
        (row: number) => Math.sign(row - turn),
        (row: number) => Math.sign(Math.cos((row - turn) / 58.13)),
      ]);
      subtract(
        values[node],
        -weight,
        values[parent].map((value, row) => signAt(row) * value),
      );
    }
    values[node] = standardize(values[node]);
  }
  const shown = [...wiring.keys()];
  return asSeries(random, values, shown, truthAmong(wiring, shown), drawOne(random, [0, 0, 1] as const));
}

/** A direct effect that nearly undoes an indirect one, as where something is held steady. */
export function cancellingTable(random: Random): World {
  const [nodes, rows] = [3 + random.below(4), Math.round(spanning(random, 300, 2000))];
  const wiring = wire(random, nodes, "random", 0.8).map((parents, node) => [[], [0], [0, 1]][node] ?? parents);
  const laws = lawsOf(random, 0.15);
  const style = { ...styleOf(random), mechanism: "linear" as const, laws, rootLaws: laws, discrete: 0, exact: 0 };
  const [weight, noise, left] = [random.between(0.5, 0.85), noiseFrom(random, laws, rows), 0.06 * random.gaussian()];
  const [own, size] = [noiseFrom(random, laws, rows), spanning(random, 0.4, 2)];
  let first = new Float64Array(rows);
  const values = solveEquations(random, style, wiring, rows, {
    change(node, values) {
      if (node === 0) first = values.slice();
      if (node === 1) values.set(first.map((value, row) => weight * value + Math.sqrt(1 - weight ** 2) * noise[row]));
      if (node === 2) values.set(standardize(first.map((value, row) => left * value + noise[row] + size * own[row])));
    },
  });
  const shown = [...wiring.keys()];
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** A few genes out of a count matrix. A mediator's counting noise leaves its cause and its effect dependent. */
export function countedTable(random: Random): World {
  const [nodes, rows] = [3 + random.below(7), Math.round(spanning(random, 400, 3000))];
  const wiring = wire(random, nodes, undefined, random.between(0.7, 1.3));
  const style = { ...styleOf(random), noise: random.between(0.5, 1.2), discrete: 0, exact: 0 };
  const logs = solveEquations(random, chance(random, 0.5) ? { ...style, mechanism: "linear" } : style, wiring, rows);
  const values = asCounts(random, [...logs, ...repeated(60, () => filled(rows, random.gaussian))]);
  const shown = [...wiring.keys()];
  return {
    columns: columnsAmong(values, [...values.keys()]),
    truth: truthAmong(wiring, shown),
    options: { columns: shown.map(nameOfNode) },
  };
}

/** Groups of rows, with few links within them or none. */
export function groupedTable(random: Random): World {
  const [nodes, rows] = [Math.round(spanning(random, 6, 18)), Math.round(spanning(random, 300, 1200))];
  const kept = drawOne(random, [0, 0.3, 1, 1]);
  const wiring = wire(random, nodes, "random", 1).map((parents) => parents.filter(() => chance(random, kept)));
  const values = solveEquations(random, { ...styleOf(random), discrete: 0, exact: 0 }, wiring, rows);
  const [shift, shown] = [groupShifts(random, rows, random.between(0.8, 2)), [...wiring.keys()]];
  for (const own of values) shift(own);
  const truth = truthAmong(wiring, shown);
  truth.addBroad(shown.map(nameOfNode));
  return { columns: columnsAmong(values, shown), truth, options: {} };
}

/** One column follows another almost exactly, along a rising curve. Either of the two may be what acts on the rest. */
export function twinTable(random: Random): World {
  const [nodes, rows] = [3 + random.below(4), Math.round(spanning(random, 200, 1500))];
  const wiring = repeated(nodes, (node) =>
    node < 2 ? [[], [0]][node] : [...new Set([random.below(2), ...(chance(random, 0.3) ? [random.below(node)] : [])])],
  );
  const mechanism = drawOne(random, ["additive", "additive", "scaled", "mixed"] as const);
  const style = { ...styleOf(random), mechanism, noise: spanning(random, 0.15, 1.2), discrete: 0, exact: 0 };
  const [curve, size] = [rising(random, random.between(0.1, 0.7)), spanning(random, 1e-4, 0.02)];
  const noise = noiseFrom(random, style.laws, rows);
  let first = new Float64Array(rows);
  const values = solveEquations(random, style, wiring, rows, {
    change(node, own) {
      if (node === 0) first = own.slice();
      if (node === 1) own.set(standardize(first.map(curve)).map((value, row) => value + size * noise[row]));
    },
  });
  const shown = [...wiring.keys()];
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}
