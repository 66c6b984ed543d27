// Tables with one kind of trouble, or of structure, of which the plain ones have too few.

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, lawsOf, ROOT_LAWS, repeated, spanning } from "./draws.js";
import type { Style } from "./equations.js";
import { drawCategories, solveEquations, styleOf, tidyStyle } from "./equations.js";
import { bent, recorded } from "./recording.js";
import { askedOf, hiddenRoots, selected } from "./tables.js";
import { closeLoops, wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, truthAmong } from "./world.js";

/** Linear systems with noise that is not normal, in which loops and hidden causes can be told apart. */
export function linearTable(random: Random): World {
  const variables = Math.round(spanning(random, 3, 14));
  const core = wire(random, variables, "random", random.between(0.7, 1.5));
  const hidden = hiddenRoots(random, core, variables < 6 ? 2 : 0.8);
  if (chance(random, variables < 6 ? 0.3 : 0.65))
    closeLoops(random, core, 1 + random.below(Math.ceil(variables / 2.5)));
  const [wiring, shown] = [withRoots(core, hidden), repeated(variables, (node) => node + hidden.length)];
  const laws = lawsOf(random, 0.05);
  const style: Style = {
    ...styleOf(random),
    mechanism: "linear",
    laws,
    rootLaws: laws,
    weakest: 0.45,
    discrete: 0,
    noise: random.between(0.5, 1.8),
  };
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 400, 3000)));
  return { columns: columnsAmong(recorded(random, values, 0.2), shown), truth: truthAmong(wiring, shown), options: {} };
}

export function categoricalTable(random: Random): World {
  const variables = Math.round(spanning(random, 3, 35));
  const unseen = chance(random, 0.35) ? Math.ceil(variables * random.between(0.1, 0.4)) : 0;
  const wiring = wire(random, variables + unseen, undefined, random.between(0.8, 1.7)).map((parents) =>
    parents.slice(0, 4),
  );
  const shown = ascending(random.shuffled(wiring.keys()).slice(unseen));
  const columns = columnsAmong(drawCategories(random, wiring, Math.round(spanning(random, 150, 6000))), shown);
  const options = {
    ...askedOf(random, shown, true),
    ...(chance(random, 0.7) && { categorical: Object.keys(columns) }),
  };
  return { columns, truth: truthAmong(wiring, shown), options };
}

/** Tidy tables, but for hidden causes of a few pairs. */
export function confoundedTable(random: Random, own?: Style): World {
  const variables = Math.round(spanning(random, 4, 16));
  const core = wire(random, variables, "random", random.between(0.6, 1.5));
  const ends = random.shuffled(core.keys());
  const hidden = repeated(1 + random.below(Math.floor(variables / 3)), (pair) => ends.slice(2 * pair, 2 * pair + 2));
  const [wiring, shown] = [withRoots(core, hidden), repeated(variables, (node) => node + hidden.length)];
  const style = own ?? { ...styleOf(random), noise: random.between(0.5, 1.2), unevenness: 0, discrete: 0 };
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 400, 2000)), {
    strong: new Set(hidden.keys()),
  });
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** A bench: inputs that are set at random, and precise sensors that each read a few of them. */
export function rigTable(random: Random): World {
  const nodes = Math.round(spanning(random, 5, 20));
  const wiring = wire(random, nodes, "sensors", random.between(0.8, 2.4));
  const sensors = [...wiring.keys()].filter((node) => wiring[node].length > 0);
  if (sensors.length > 1 && chance(random, 0.3)) wiring[sensors[sensors.length - 1]].push(sensors[0]);
  const shown = ascending(random.shuffled(wiring.keys()).slice(chance(random, 0.25) ? 1 + random.below(2) : 0));
  const style: Style = {
    ...styleOf(random),
    mechanism: drawOne(random, ["linear", "linear", "interacting", "mixed", "inside"] as const),
    rootLaws: drawOne(random, [["uniform"], ["uniform", "levels"], ROOT_LAWS]),
    noise: spanning(random, 0.03, 0.7),
    unevenness: random.between(0.3, 1.3),
    weakest: spanning(random, 0.03, 0.4),
    discrete: 0,
  };
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 300, 40_000 / nodes)));
  return { columns: columnsAmong(recorded(random, values, 0.4), shown), truth: truthAmong(wiring, shown), options: {} };
}

/** A few columns, mostly unrelated, of rows that were kept by some of them. */
export function selectedTable(random: Random): World {
  const variables = 3 + random.below(3);
  const wiring = wire(random, variables, "random", 0.3).map((parents) => (chance(random, 0.5) ? parents : []));
  const shown = [...wiring.keys()];
  const by = random.shuffled(shown).slice(0, drawOne(random, [2, 2, 3]));
  const values = selected(
    random,
    solveEquations(random, styleOf(random), wiring, Math.round(spanning(random, 400, 4000))),
    by,
  );
  const truth = truthAmong(wiring, shown);
  truth.addBroad(by.map(nameOfNode));
  return { columns: columnsAmong(values, shown), truth, options: {} };
}

/** Some steps have next to no noise, so that a cause and its effect stand in for each other. */
export function exactTable(random: Random): World {
  const variables = 3 + random.below(5);
  const wiring = wire(random, variables, drawOne(random, ["line", "random"] as const), random.between(0.6, 1.2));
  const shown = [...wiring.keys()];
  const values = solveEquations(
    random,
    {
      ...styleOf(random),
      mechanism: drawOne(random, ["inside", "product", "mixed", "mixed", "linear"] as const),
      exact: 0.5,
      discrete: 0,
    },
    wiring,
    Math.round(spanning(random, 200, 1500)),
  );
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Linear and Gaussian, so that only the way in which some columns were recorded could seem to direct their links. */
export function distortedTable(random: Random, variables = 3 + random.below(4)): World {
  const wiring = wire(random, variables, "random", random.between(0.3, 1.2));
  const shown = [...wiring.keys()];
  const style: Style = {
    ...styleOf(random),
    mechanism: "linear",
    laws: ["gaussian"],
    rootLaws: ["gaussian"],
    noise: spanning(random, 0.3, 1.5),
    discrete: 0,
    exact: 0,
  };
  const first = random.below(variables);
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 200, 3000))).map((own, node) =>
    node === first || chance(random, 0.2) ? bent(random, own) : own,
  );
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Linear loops of two or three, with nothing else amiss, in rows enough to show their independent components. */
export function loopedTable(random: Random): World {
  const variables = Math.round(spanning(random, 5, 14));
  const wiring = wire(random, variables, "random", random.between(0.9, 1.4));
  closeLoops(random, wiring, 1 + random.below(Math.ceil(variables / 2.5)));
  const laws = lawsOf(random, 0);
  const style: Style = {
    ...tidyStyle(random),
    mechanism: "linear",
    laws,
    rootLaws: laws,
    noise: random.between(0.9, 2),
  };
  const shown = [...wiring.keys()];
  const values = solveEquations(random, style, wiring, Math.round(spanning(random, 700, 2500)));
  return { columns: columnsAmong(values, shown), truth: truthAmong(wiring, shown), options: {} };
}

/** Curved links of varying spread, and hidden causes of a few pairs, with nothing else amiss. */
export function curvedConfounded(random: Random): World {
  return confoundedTable(random, {
    ...tidyStyle(random),
    mechanism: drawOne(random, ["scaled", "scaled", "additive"] as const),
  });
}
