// Regulatory networks, which break most of the search's assumptions at once: a few hubs, saturating responses, noise that
// grows with the level, feedback, and noisy readings.

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { mean, standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, either, filled, lawsOf, ROOT_LAWS, repeated, rising, spanning, weighted } from "./draws.js";
import { Kinetics, readOut } from "./kinetics.js";
import { asCounts, recorded } from "./recording.js";
import { dayOf, lingering } from "./series.js";
import type { Wiring } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, truthAmong } from "./world.js";

/** A cell is this many steps, each this share of a gene's lifetime, from the last of its type. */
const CELL_STEPS = 7;
const CELL_PACE = 0.4;

const shownOf = (random: Random, genes: number): number[] =>
  ascending(
    random
      .shuffled(repeated(genes, (gene) => gene))
      .slice(chance(random, 0.25) ? Math.floor(genes * random.between(0, 0.3)) : 0),
  );

function regulatorsAmong(wiring: Wiring, shown: readonly number[]): World["options"] {
  const regulators = shown.filter((gene) => wiring.some((parents) => parents.includes(gene))).map(nameOfNode);
  return regulators.length > 0 ? { regulators } : {};
}

/** Cells of a few types, which differ in their master regulators. Each gene also jitters by its own bursts. */
export function cellTypeTable(random: Random): World {
  const genes = Math.round(spanning(random, 14, 110));
  const [leaders, types] = [Math.ceil(genes * random.between(0.06, 0.3)), Math.round(spanning(random, 2, 10))];
  const [repression, more, jitter] = [random.between(0.1, 0.5), random.between(0.15, 0.6), spanning(random, 0.07, 0.9)];
  const wiring: Wiring = repeated(genes, (gene) => {
    const count =
      gene < leaders
        ? Number(gene > 1 && chance(random, 0.3))
        : 1 + Math.floor(Math.log(random.unit()) / Math.log(more));
    return [...new Set(repeated(count, () => Math.floor(Math.min(gene, leaders) * random.unit() ** 1.5)))];
  });
  const weights = wiring.map((parents) =>
    parents.map(() => (chance(random, repression) ? -1 : 1) * random.between(1, 5)),
  );
  const [halves, basal] = [
    new Float64Array(genes),
    repeated(types, () => filled(genes, () => spanning(random, 0.3, 4))),
  ];
  const rateOf = (gene: number, levels: Values, type: number): number =>
    wiring[gene].reduce(
      (sum, parent, at) => {
        const bound = levels[parent] ** 2 / (levels[parent] ** 2 + halves[parent] ** 2);
        return sum + Math.abs(weights[gene][at]) * (weights[gene][at] > 0 ? bound : 1 - bound);
      },
      wiring[gene].length > 0 ? 0 : basal[type][gene],
    );
  const cells = repeated(types, () => new Float64Array(genes));
  for (const gene of wiring.keys()) {
    for (const [type, levels] of cells.entries()) levels[gene] = rateOf(gene, levels, type);
    halves[gene] = mean(cells.map((levels) => levels[gene]));
  }
  const rows = repeated(Math.round(spanning(random, 200, 45_000 / genes)), (row) => {
    const levels = cells[row % types];
    for (let step = 0; step < CELL_STEPS; step++) {
      for (let gene = genes - 1; gene >= 0; gene--) {
        const [rate, level] = [rateOf(gene, levels, row % types), levels[gene]];
        const jolt = jitter * Math.sqrt(CELL_PACE * (rate + level)) * random.gaussian();
        levels[gene] = Math.max(0, level + CELL_PACE * (rate - level) + jolt);
      }
    }
    return levels.slice();
  });
  const exact = repeated(genes, (gene) => filled(rows.length, (row) => rows[row][gene]));
  const shown = [...wiring.keys()];
  return {
    columns: columnsAmong(chance(random, 0.3) ? asCounts(random, exact) : exact, shown),
    truth: truthAmong(wiring, shown),
    options: chance(random, 0.65) ? regulatorsAmong(wiring, shown) : {},
  };
}

/** Samples at rest, under varied inputs or a small push to every gene; or cells that are caught on their way. */
export function geneTable(random: Random): World {
  const design = weighted(random, { inputs: 3.6, pushes: 4, kinds: 0.6, paths: 1.8 });
  const [fewest, most] = { inputs: [8, 40], pushes: [20, 130], kinds: [7, 45], paths: [6, 20] }[design];
  const genes = Math.round(spanning(random, fewest, most));
  const count = Math.round(
    design === "paths"
      ? spanning(random, 300, 2000)
      : spanning(random, design === "inputs" ? 150 : 60, Math.min(1000, 15_000 / genes)),
  );
  const feedback =
    design === "paths" || chance(random, 0.45) ? random.between(0.02, design === "paths" ? 0.6 : 0.2) : 0;
  const kinetics = new Kinetics(random, genes, feedback, design === "paths" ? 10 : spanning(random, 2, 7));
  const own = design === "pushes" ? spanning(random, 0.1, 0.6) : spanning(random, 0.02, 0.25);
  const inputs = repeated(design === "kinds" ? 2 + random.below(8) : count, () =>
    filled(genes, () => random.between(0.05, 2)),
  );
  const [start, speeds] = [filled(genes, () => random.unit() ** 3), filled(genes, () => random.between(0.15, 0.4))];
  const [isAdded, ceiling] = [
    chance(random, design === "pushes" ? 0.7 : 0.3),
    design === "pushes" ? drawOne(random, [1, 1, 9]) : 9,
  ];
  const rows = repeated(count, (row) => {
    const levels = start.slice();
    const pushes = filled(genes, () => own * random.gaussian());
    const rateOf = (gene: number, rate: number): number => {
      const input = design !== "pushes" && kinetics.wiring[gene].length === 0 ? inputs[row % inputs.length][gene] : 1;
      return isAdded
        ? Math.min(ceiling, Math.max(0, input * rate + pushes[gene] / 2))
        : input * rate * Math.exp(pushes[gene]);
    };
    if (design !== "paths") kinetics.settle(levels, rateOf);
    else
      for (let step = 2 + random.below(30); step > 0; step--)
        kinetics.advance(random, levels, speeds, own, (_, rate) => rate);
    return levels;
  });
  const shown = shownOf(random, genes);
  const read = readOut(random, rows);
  const values = chance(random, 0.12) ? asCounts(random, read) : read;
  const options = chance(random, 0.12) ? regulatorsAmong(kinetics.wiring, shown) : {};
  return { columns: columnsAmong(values, shown), truth: truthAmong(kinetics.wiring, shown), options };
}

/** A row or two for each knock-out, and few or no controls. */
export function knockOutTable(random: Random): World {
  const genes = Math.round(9 + 70 * random.unit() ** 4);
  const kinetics = new Kinetics(
    random,
    genes,
    chance(random, 0.7) ? random.between(0.02, 4 / genes) : 0,
    spanning(random, 2, 6),
  );
  const [copies, own] = [drawOne(random, [2, 2, 3, 4]), spanning(random, 0.02, 0.15)];
  const hits = [
    ...repeated(genes * copies, (row) => Math.floor(row / copies)),
    ...repeated(random.below(6) + Math.max(0, 22 - genes * copies), () => -1),
  ];
  const left = drawOne(random, [[0], [0, 0.5], [0, 0.5], [0.2]]);
  const rows = hits.map((hit, row) => {
    const [levels, pushes] = [filled(genes, () => 0.5), filled(genes, () => Math.exp(own * random.gaussian()))];
    kinetics.settle(levels, (gene, rate) => rate * pushes[gene] * (gene === hit ? left[row % left.length] : 1));
    return levels;
  });
  const shown = repeated(genes, (gene) => gene);
  const labels = { condition: hits.map((hit) => (hit < 0 ? "control" : nameOfNode(hit))) };
  return {
    columns: columnsAmong(readOut(random, rows), shown),
    labels,
    truth: truthAmong(kinetics.wiring, shown),
    options: { condition: "condition" },
  };
}

/** Named regulators whose reading is not their activity, under broad programmes that move them all. */
export function regulonTable(random: Random): World {
  const [regulators, rows] = [Math.round(spanning(random, 4, 30)), Math.round(spanning(random, 80, 600))];
  const targets = Math.round(regulators * random.between(1.5, 3.5));
  const laws = lawsOf(random, 0.2);
  // A compendium lists each study's samples together, and some of those are time courses.
  const memory = chance(random, 0.4) ? random.between(0.5, 0.9) : 0;
  const programmes = repeated(1 + random.below(10), () => lingering(random, ROOT_LAWS, rows, memory));
  const [breadth, fidelity, bent] = [spanning(random, 0.1, 2), random.unit() ** 0.8, chance(random, 0.5)];
  const operons = random.between(0, 0.35);
  const mixed = (parts: [number, Values][], noise: number): Values => {
    const sum = lingering(random, laws, rows, 0.7 * memory).map((value) => noise * value);
    for (const [weight, values] of parts)
      subtract(sum, -weight, bent && chance(random, 0.5) ? standardize(values.map(rising(random, 0.6))) : values);
    return standardize(sum);
  };
  const programmed = (size: number): [number, Values][] =>
    repeated(2, () => [size * random.gaussian(), drawOne(random, programmes)]);
  const wiring: Wiring = [];
  const [activities, readings]: Values[][] = [[], []];
  const popular = (): number => Math.floor(Math.min(regulators, wiring.length) * random.unit() ** 1.7);
  for (let gene = 0; gene < regulators + targets; gene++) {
    const wanted = gene < regulators ? Number(gene > 0 && chance(random, 0.6)) : drawOne(random, [1, 1, 1, 2, 2, 3]);
    const parents = [...new Set(repeated(wanted, popular))];
    const driven = parents.map((parent): [number, Values] => [
      either(random, spanning(random, 0.2, 1.2)),
      activities[parent],
    ]);
    // Neighbours on a chromosome are read together, whoever regulates them.
    const beside: [number, Values][] =
      gene > 0 && chance(random, operons)
        ? [[spanning(random, 0.7, 4), readings[random.below(Math.min(gene, 2 * regulators))]]]
        : [];
    wiring.push(parents);
    readings.push(mixed([...driven, ...beside, ...programmed(0.6 * breadth)], random.between(0.25, 0.9)));
    const share = Math.min(1, Math.max(0, fidelity + 0.3 * random.gaussian()));
    activities.push(mixed([[share, readings[gene]], ...programmed((1 - share) * breadth)], 0.6 * (1 - share)));
  }
  const shown = [...wiring.keys()];
  const truth = truthAmong(wiring, shown);
  truth.addBroad(shown.map(nameOfNode));
  const options = {
    ...(chance(random, 0.8) && { regulators: shown.slice(0, regulators).map(nameOfNode) }),
    ...(memory > 0 && { lags: 0 }),
  };
  return { columns: columnsAmong(recorded(random, readings, 0.5), shown), truth, options };
}

/** A few short runs, each pushed for its first half and then let go. */
export function courseTable(random: Random): World {
  const genes = Math.round(spanning(random, 6, 50));
  const [runs, length, between] = [3 + random.below(8), 12 + random.below(20), 2 + random.below(5)];
  const kinetics = new Kinetics(
    random,
    genes,
    chance(random, 0.6) ? random.between(0.02, 0.25) : 0,
    spanning(random, 2, 6),
  );
  const [pace, noise] = [spanning(random, 0.04, 0.25), spanning(random, 0.02, 0.15)];
  const speeds = filled(genes, () => pace * random.between(0.5, 1.5));
  const rest = filled(genes, () => 0.5);
  kinetics.settle(rest, (_, rate) => rate);
  const rows = repeated(runs, () => {
    const [levels, pushes] = [rest.slice(), filled(genes, () => (chance(random, 0.3) ? random.between(-0.7, 0.7) : 0))];
    return repeated(length, (time) => {
      for (let step = 0; step < between; step++) {
        kinetics.advance(random, levels, speeds, noise, (gene, rate) =>
          Math.max(0, rate + (time > 0 && 2 * time < length ? pushes[gene] : 0)),
        );
      }
      return levels.slice();
    });
  }).flat();
  const shown = shownOf(random, genes);
  const truth = truthAmong(kinetics.wiring, shown);
  truth.anyLag = true;
  for (const gene of shown) truth.addArrow(nameOfNode(gene), nameOfNode(gene));
  const labels = {
    run: rows.map((_, row) => `run ${Math.floor(row / length)}`),
    date: rows.map((_, row) => dayOf(row % length)),
  };
  return {
    columns: columnsAmong(readOut(random, rows), shown),
    labels,
    truth,
    options: { series: "run", lags: drawOne(random, [1, 1, 1, 0, "auto"] as const) },
  };
}
