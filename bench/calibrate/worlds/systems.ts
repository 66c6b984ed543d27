// Larger systems whose structure the plain tables rarely draw.

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, ROOT_LAWS, repeated, spanning } from "./draws.js";
import type { Style } from "./equations.js";
import { solveEquations, styleOf } from "./equations.js";
import { recorded } from "./recording.js";
import { groupShifts, hiddenRoots, type System } from "./tables.js";
import { wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, truthAmong } from "./world.js";

/** Many instruments that read the same few inputs, and share some of their disturbances. */
export function panelSystem(random: Random): System {
  const [inputs, settings, sensors] = [2 + random.below(3), random.below(5), 3 + random.below(6)];
  const [roots, reach] = [inputs + settings, random.between(0.6, 1.2)];
  const core = repeated(roots + sensors, (node) =>
    node < roots ? [] : repeated(roots, (root) => root).filter((root) => chance(random, root < inputs ? reach : 0.2)),
  );
  const readings = repeated(sensors, (at) => roots + at);
  const hidden = repeated(random.below(4), () =>
    random.shuffled(readings).slice(0, drawOne(random, [2, 2, 3, sensors])),
  );
  const [wiring, shown] = [withRoots(core, hidden), repeated(core.length, (node) => node + hidden.length)];
  const style: Style = {
    ...styleOf(random),
    mechanism: drawOne(random, ["linear", "linear", "interacting", "scaled", "mixed", "inside", "product"] as const),
    rootLaws: drawOne(random, [["uniform"], ["uniform", "levels"], ROOT_LAWS]),
    noise: spanning(random, 0.08, 0.9),
    weakest: spanning(random, 0.15, 0.5),
    discrete: 0,
    exact: 0,
  };
  return { wiring, shown, style, roots: new Set(), hasLoops: false };
}

function panelOf(random: Random, { wiring, shown, style }: System, mostRows: number): World {
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 400, mostRows)));
  return { columns: columnsAmong(recorded(random, values, 0.4), shown), truth: truthAmong(wiring, shown), options: {} };
}

export function panelTable(random: Random): World {
  const system = panelSystem(random);
  return panelOf(random, system, 40_000 / system.shown.length);
}

/** The same without the inputs that most sensors read. */
export function blindPanel(random: Random): World {
  const system = panelSystem(random);
  const { wiring, shown: all } = system;
  const readers = (node: number): number => wiring.filter((parents) => parents.includes(node)).length;
  const unseen = all.toSorted((a, b) => readers(b) - readers(a)).slice(0, 1 + random.below(3));
  return panelOf(random, { ...system, shown: all.filter((node) => !unseen.includes(node)) }, 30_000 / all.length);
}

/** Heavy-tailed loads that are passed along, often nearly unchanged, so that a neighbour can stand in for the true cause. */
export function relayTable(random: Random): World {
  const nodes = Math.round(spanning(random, 5, 24));
  const core = wire(random, nodes, drawOne(random, ["line", "line", "random"] as const), random.between(0.8, 1.2));
  const hidden = hiddenRoots(random, core, 1.5);
  const wiring = withRoots(core, hidden);
  const unseen = chance(random, 0.4) ? Math.floor(nodes * random.between(0.1, 0.3)) : 0;
  const shown = ascending(random.shuffled(core.keys()).slice(unseen)).map((node) => node + hidden.length);
  const laws = drawOne(random, [["lognormal"], ["lognormal", "student", "exponential"], ROOT_LAWS]);
  const style: Style = {
    ...styleOf(random),
    mechanism: drawOne(random, ["linear", "linear", "inside", "scaled", "mixed"] as const),
    laws,
    rootLaws: laws,
    exact: random.between(0.3, 0.6),
    discrete: 0,
  };
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 200, 1500)));
  return { columns: columnsAmong(recorded(random, values, 0.7), shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Linear and nearly Gaussian, so that only the pattern of links can direct them. */
export function gaussianTable(random: Random): World {
  const nodes = Math.round(spanning(random, 8, 60));
  const wiring = wire(random, nodes, drawOne(random, ["random", "hubs"] as const), random.between(0.9, 1.8));
  const unseen = chance(random, 0.3) ? Math.floor(nodes * random.between(0.1, 0.3)) : 0;
  const shown = ascending(random.shuffled(wiring.keys()).slice(unseen));
  const style: Style = {
    ...styleOf(random),
    mechanism: "linear",
    laws: ["gaussian"],
    rootLaws: ["gaussian"],
    noise: spanning(random, 0.4, 4),
    unevenness: random.between(0, 0.9),
    discrete: 0,
    exact: 0,
  };
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 300, 2000)));
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Rows that come, with the chance `batched`, in hidden batches that differ a little. See `recorded` for `often`. */
function inBatches(
  random: Random,
  { wiring, shown, style }: Pick<System, "wiring" | "shown" | "style">,
  batched: number,
  often: number,
): World {
  const rows = Math.round(spanning(random, 300, 2000));
  const shift = chance(random, batched) ? groupShifts(random, rows, random.between(0.2, 0.6)) : undefined;
  const values = solveEquations(random, style, wiring, rows, { change: (_, own) => shift?.(own) });
  return {
    columns: columnsAmong(recorded(random, values, often), shown),
    truth: truthAmong(wiring, shown),
    options: {},
  };
}

/** Measurements of one thing, as of a wine or a patient: a few strong links, and a faint one between most other pairs. */
export function thickTable(random: Random): World {
  const nodes = Math.round(spanning(random, 6, 15));
  const core = wire(random, nodes, "random", random.between(1.8, 4));
  const hidden = hiddenRoots(random, core, 0.7);
  const [wiring, shown] = [withRoots(core, hidden), repeated(nodes, (node) => node + hidden.length)];
  const laws = drawOne(random, [
    ["lognormal", "gaussian"],
    ["gaussian", "student", "lognormal", "warped"],
    ["lognormal", "student", "exponential"],
  ]);
  const style: Style = {
    ...styleOf(random),
    mechanism: drawOne(random, ["linear", "linear", "inside", "product", "mixed"] as const),
    laws,
    rootLaws: laws,
    noise: random.between(0.7, 1.8),
    weakest: spanning(random, 0.06, 0.25),
    pooled: false,
    exact: 0,
  };
  return inBatches(random, { wiring, shown, style }, 0.25, 1.3);
}

/** Ingredients that go together for hidden reasons, and a few properties of the whole that several of them settle. */
export function recipeTable(random: Random): World {
  const [ingredients, properties] = [4 + random.below(7), 1 + random.below(4)];
  const core = wire(random, ingredients, "random", random.between(0.2, 1));
  const hidden = repeated(random.below(ingredients), () => random.shuffled(core.keys()).slice(0, 2 + random.below(3)));
  for (let added = 0; added < properties; added++)
    core.push(random.shuffled(core.keys()).slice(0, 2 + random.below(5)));
  const [wiring, shown] = [withRoots(core, hidden), repeated(core.length, (node) => node + hidden.length)];
  const laws = drawOne(random, [["lognormal", "gaussian"], ["gaussian", "student", "lognormal", "warped"], ROOT_LAWS]);
  const style: Style = {
    ...styleOf(random),
    mechanism: drawOne(random, ["linear", "linear", "inside", "product", "mixed"] as const),
    laws,
    rootLaws: laws,
    noise: random.between(0.7, 1.6),
    unevenness: 0.3,
    weakest: spanning(random, 0.2, 0.5),
    pooled: false,
    discrete: 0,
    exact: 0,
  };
  return inBatches(random, { wiring, shown, style }, 0.4, 1.5);
}
