// Tables from which more is known: experiments, and instruments.

import { arrowsInto } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, either, filled, lawsOf, noiseFrom, ROOT_LAWS, repeated, spanning, type Values } from "./draws.js";
import { solveEquations, styleOf, tidyStyle } from "./equations.js";
import { asCounts, recorded } from "./recording.js";
import { panelSystem } from "./systems.js";
import { type System, systemOf, troubleOf } from "./tables.js";
import { closeLoops, wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, truthAmong } from "./world.js";

/** Enough for a loop to settle. */
const SWEEPS = 5;

interface Condition {
  label: string;
  /** What it does to each variable that it acts on. */
  acts: Map<number, (value: number, row: number) => number>;
  rows: number;
}

interface Design {
  /** The rows of a condition, and the most in all of them. */
  size: number;
  most: number;
  /** The fewest rows of the table, which controls make up. */
  least?: number;
  /** The variables that may be acted on. */
  among?: number[];
  /** The chance that a condition also acts on each other variable, and that it leaves its target's reading alone. */
  sloppiness?: number;
  blocking?: number;
  /** The chance that a condition sets its target, and does not only shift it. */
  hardness?: number;
  trouble?: number;
}

export function screenTable(random: Random, system?: System, design?: Design): World {
  const variables = system?.shown.length ?? Math.round(spanning(random, 4, 22));
  const trouble = design?.trouble ?? troubleOf(random);
  const { wiring, shown, style, roots } = system ?? systemOf(random, variables, trouble);
  const {
    size = Math.round(spanning(random, 12, 300)),
    most = 2200,
    least = 0,
    among = shown,
    sloppiness = chance(random, 0.4 * trouble) ? random.between(0.05, 0.4) : 0,
    blocking = chance(random, 0.1 * trouble) ? 0.5 : 0,
    hardness = 0.6,
  } = design ?? {};
  const targets = random
    .shuffled(among)
    .slice(0, Math.min(Math.ceil(most / size), Math.ceil(variables * random.between(0.2, 1.3))));
  const isNamed = chance(random, 0.75);
  const [isHard, strength, failing] = [
    chance(random, hardness),
    spanning(random, 0.8, 3),
    chance(random, 0.2 * trouble) ? 0.3 : 0,
  ];
  const rows = Math.max(least, Math.round(size * (targets.length + spanning(random, 1, design ? 2 : 6))));
  const noise = noiseFrom(random, ["gaussian"], rows);
  const conditions = targets.map((target, at): Condition => {
    const [level, spread] = [either(random, strength * random.between(0.6, 1.3)), random.between(0.2, 0.6)];
    const escapes = (row: number): boolean => row % 10 < 10 * failing;
    const acts: Condition["acts"] = new Map([
      [target, (value, row) => (escapes(row) ? value : isHard ? level + spread * noise[row] : value + level)],
    ]);
    for (const other of wiring.keys()) {
      const shift = random.gaussian();
      if (other !== target && chance(random, sloppiness)) acts.set(other, (value) => value + shift);
    }
    return { label: isNamed ? nameOfNode(target) : `drug${at}`, acts, rows: size };
  });
  const conditionOf = (row: number): Condition | undefined => conditions[Math.floor(row / size)];
  const blocked = new Map(targets.flatMap((target) => (chance(random, blocking) ? [[target, noise] as const] : [])));
  const values = solveEquations(random, style, wiring, rows, {
    strong: roots,
    change(node, own) {
      if (blocked.has(node)) blocked.set(node, own.slice());
      for (let row = 0; row < rows; row++) own[row] = conditionOf(row)?.acts.get(node)?.(own[row], row) ?? own[row];
    },
  });
  // A drug may stop a protein's work, and leave its amount as it was.
  for (const [target, amounts] of blocked) {
    const first = size * targets.indexOf(target);
    values[target].set(amounts.subarray(first, first + size), first);
  }
  const labels = { condition: repeated(rows, (row) => conditionOf(row)?.label ?? "control") };
  const columns = columnsAmong(
    chance(random, 0.12 * trouble) ? asCounts(random, values) : recorded(random, values, trouble),
    shown,
  );
  return { columns, labels, truth: truthAmong(wiring, shown), options: { condition: "condition" } };
}

/** A bench whose inputs are turned up, one in each of a few long runs. */
export function shiftedPanel(random: Random): World {
  const system = panelSystem(random);
  const inputs = system.shown.filter((node) => system.wiring[node].length === 0);
  const size = Math.round(spanning(random, 80, 600));
  return screenTable(random, system, {
    size,
    most: 2400,
    among: chance(random, 0.8) ? inputs : undefined,
    sloppiness: 0,
    blocking: 0,
    hardness: 0.25,
  });
}

/** Knock-outs of most genes of a linear network, with nothing amiss. */
export function tidyScreen(random: Random): World {
  const system = systemOf(random, Math.round(spanning(random, 8, 22)), 0);
  const laws = lawsOf(random, 0.6);
  const style = { ...tidyStyle(random), mechanism: "linear" as const, laws, rootLaws: laws };
  const design = {
    size: Math.round(spanning(random, 30, 150)),
    most: 1500,
    sloppiness: 0,
    blocking: 0,
    trouble: 0,
    hardness: 0.9,
  };
  return screenTable(random, { ...system, style }, design);
}

/** A pathway under a few blunt drugs. */
export function druggedPathway(random: Random): World {
  const system = systemOf(random, Math.round(spanning(random, 6, 13)), 1);
  const [size, sloppiness] = [Math.round(spanning(random, 150, 800)), spanning(random, 0.03, 0.4)];
  return screenTable(random, system, {
    size,
    most: 3500,
    sloppiness,
    blocking: random.between(0, 0.7),
    hardness: 0.25,
  });
}

/** A screen whose readings are mostly noise of their own, as when a gene acts through its protein. Only shifts show its links. */
export function faintScreen(random: Random, mostRows = 1200): World {
  const genes = Math.round(spanning(random, 5, 30));
  const wiring = wire(random, genes, undefined, random.between(0.1, 1.4));
  if (chance(random, 0.3)) closeLoops(random, wiring, 1 + random.below(2));
  const weights = wiring.map((parents) => parents.map(() => either(random, random.between(0.35, 1))));
  const targets = random.shuffled(wiring.keys()).slice(0, Math.ceil(genes * random.between(0.3, 1.3)));
  const size = Math.round(spanning(random, 1, Math.min(mostRows, 1200 / targets.length)));
  const [strength, intrinsic] = [random.between(1, 3) + 8 / size, drawOne(random, [0, 0, 0.2, 0.5])];
  const failing = size > 30 && chance(random, 0.3) ? 0.3 : 0;
  const rows = Math.max(24, size * targets.length + Math.max(Math.round(spanning(random, 2, 24)), 2 * size));
  const laws = lawsOf(random, 0.35);
  const errors = wiring.map(() => noiseFrom(random, laws, rows));
  const targetOf = (row: number): number | undefined => targets[Math.floor(row / size)];
  const values = wiring.map((): Values => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    const hit = chance(random, failing) ? undefined : targetOf(row);
    const own = wiring.map(() => intrinsic * random.gaussian());
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const [gene, parents] of wiring.entries()) {
        const input = parents.reduce((sum, parent, at) => sum + weights[gene][at] * values[parent][row], 0);
        values[gene][row] = gene === hit ? -strength : own[gene] + 2 * strength * Math.tanh(input / (2 * strength));
      }
    }
    for (const [gene, column] of values.entries()) column[row] += errors[gene][row];
  }
  const condition = repeated(rows, (row) => (targetOf(row) === undefined ? "control" : nameOfNode(targetOf(row) ?? 0)));
  const shown = [...wiring.keys()];
  return {
    columns: columnsAmong(values, shown),
    labels: { condition },
    truth: truthAmong(wiring, shown),
    options: { condition: "condition" },
  };
}

/** Each knock-out has a few replicates, so that one wild reading looks like an effect. */
export function replicatedScreen(random: Random): World {
  if (chance(random, 0.6)) return faintScreen(random, 5);
  const system = systemOf(random, Math.round(spanning(random, 10, 30)), 0.5);
  return screenTable(random, system, { size: 2 + random.below(6), most: 200, hardness: 0.9, least: 24 });
}

/** `besides` is the chance that a hidden cause lies beside an arrow. */
export function instrumentedTable(
  random: Random,
  variables = Math.round(spanning(random, 2, 12)),
  besides = 0.4,
): World {
  const rows = Math.round(spanning(random, 100, 3000));
  const core = wire(random, variables, undefined, random.between(0.4, 1.5));
  const all = [...core.keys()];
  const hidden = repeated(random.below(variables + 1), () =>
    chance(random, besides) ? [...drawOne(random, arrowsInto(core))] : random.shuffled(all).slice(0, 2),
  );
  if (chance(random, 0.25)) closeLoops(random, core, 1 + random.below(2));
  const [wiring, shown] = [withRoots(core, hidden), all.map((node) => node + hidden.length)];
  const [strength, isGenotype] = [spanning(random, 0.15, 0.9), chance(random, 0.6)];
  const moved = random.shuffled(shown).slice(0, chance(random, 0.5) ? variables : 1 + random.below(variables));
  const instruments = new Map(
    moved.map((node) => [
      node,
      isGenotype
        ? filled(rows, () => Number(chance(random, 0.35)) + Number(chance(random, 0.35)))
        : noiseFrom(random, ROOT_LAWS, rows),
    ]),
  );
  const style = { ...styleOf(random), ...(chance(random, 0.6) && { mechanism: "linear" as const }), discrete: 0 };
  const values = solveEquations(random, style, wiring, rows, {
    strong: new Set(hidden.keys()),
    change(node, own) {
      const instrument = instruments.get(node);
      if (instrument) subtract(own, -strength, standardize(instrument));
    },
  });
  const [columns, truth] = [columnsAmong(recorded(random, values, 0.5), shown), truthAmong(wiring, shown)];
  for (const [node, instrument] of instruments) {
    columns[`z${node}`] = instrument;
    truth.addArrow(`z${node}`, nameOfNode(node));
  }
  return { columns, truth, options: { instruments: moved.map((node) => `z${node} -> ${nameOfNode(node)}`) } };
}

/** A treatment, its outcome and little else. Whoever brings an instrument to that mostly fears a hidden cause of both. */
export const treatmentTable = (random: Random): World => instrumentedTable(random, drawOne(random, [2, 2, 3]), 1);
