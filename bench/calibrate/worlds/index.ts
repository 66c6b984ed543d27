import type { Random } from "@causeflow/numerics";
import { createRandom, deriveSeed } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { callTable } from "./calls.js";
import {
  druggedPathway,
  faintScreen,
  instrumentedTable,
  replicatedScreen,
  screenTable,
  shiftedPanel,
  tidyScreen,
  treatmentTable,
} from "./designs.js";
import { repeated } from "./draws.js";
import { eventSeries } from "./events.js";
import { flowingSeries, meteredSeries } from "./flows.js";
import { cellTypeTable, courseTable, geneTable, knockOutTable, regulonTable } from "./genes.js";
import { indicatorTable } from "./indicators.js";
import { cancellingTable, countedTable, groupedTable, turningSeries, twinTable } from "./masked.js";
import { closingSeries, mergedTable } from "./merged.js";
import { copiedPair, fieldPair, limitedPair, pairTable } from "./pairs.js";
import { processedTable } from "./processed.js";
import { confoundedScreen, knockDownTable, quietTable, rareTable, stateSeries } from "./quiet.js";
import { flowTable, generalizedTable, unevenTable } from "./responses.js";
import { scanSeries } from "./scans.js";
import { staggeredSeries, steppedSeries } from "./series.js";
import {
  categoricalTable,
  confoundedTable,
  curvedConfounded,
  distortedTable,
  exactTable,
  linearTable,
  loopedTable,
  rigTable,
  selectedTable,
} from "./special.js";
import { pipelineSeries, riverSeries } from "./streams.js";
import { subjectSeries } from "./subjects.js";
import { blindPanel, gaussianTable, panelTable, recipeTable, relayTable, thickTable } from "./systems.js";
import { plainTable } from "./tables.js";
import type { World } from "./world.js";

function unrefinedTable(random: Random): World {
  const world = drawOne(random, [gaussianTable, linearTable, confoundedTable])(random);
  return { ...world, options: { ...world.options, refine: false } };
}

/** Each kind of world, and how many a fit takes. A kind's worlds are numbered apart, so adding some leaves the rest as they were. */
const KINDS: Record<string, [make: (random: Random) => World, count: number]> = {
  plain: [plainTable, 1650],
  distorted: [distortedTable, 250],
  processed: [processedTable, 1300],
  merged: [mergedTable, 350],
  generalized: [generalizedTable, 1100],
  capacities: [flowTable, 400],
  uneven: [unevenTable, 350],
  selected: [selectedTable, 260],
  exact: [exactTable, 800],
  twins: [twinTable, 400],
  pair: [pairTable, 2300],
  field: [fieldPair, 1000],
  limited: [limitedPair, 700],
  copied: [copiedPair, 230],
  linear: [linearTable, 1100],
  confounded: [confoundedTable, 750],
  indicators: [indicatorTable, 450],
  looped: [loopedTable, 600],
  curvedConfounded: [curvedConfounded, 400],
  rig: [rigTable, 280],
  panel: [panelTable, 240],
  blindPanel: [blindPanel, 150],
  thick: [thickTable, 600],
  recipe: [recipeTable, 400],
  relay: [relayTable, 320],
  calls: [callTable, 400],
  gaussian: [gaussianTable, 700],
  unrefined: [unrefinedTable, 400],
  cancelling: [cancellingTable, 140],
  counted: [countedTable, 140],
  grouped: [groupedTable, 200],
  quiet: [quietTable, 260],
  rare: [rareTable, 300],
  categorical: [categoricalTable, 400],
  instrumented: [instrumentedTable, 600],
  treatment: [treatmentTable, 1000],
  screen: [screenTable, 500],
  confoundedScreen: [confoundedScreen, 180],
  tidyScreen: [tidyScreen, 300],
  faintScreen: [faintScreen, 400],
  replicated: [replicatedScreen, 1100],
  shiftedPanel: [shiftedPanel, 200],
  drugged: [druggedPathway, 120],
  knockDowns: [knockDownTable, 100],
  knockOuts: [knockOutTable, 750],
  genes: [geneTable, 1600],
  cellTypes: [cellTypeTable, 400],
  regulons: [regulonTable, 140],
  courses: [courseTable, 350],
  stepped: [steppedSeries, 750],
  subjects: [subjectSeries, 800],
  closes: [closingSeries, 250],
  events: [eventSeries, 350],
  staggered: [staggeredSeries, 300],
  states: [stateSeries, 250],
  turning: [turningSeries, 300],
  flowing: [flowingSeries, 350],
  metered: [meteredSeries, 800],
  scan: [scanSeries, 850],
  pipeline: [pipelineSeries, 900],
  river: [riverSeries, 200],
};

/** A kind, and a number. */
export type WorldName = `${string}-${number}`;

/** The worlds of a fit, or as many from `first` on, with the kinds evenly mixed. */
export function worldNames(first = 0): WorldName[] {
  return Object.entries(KINDS)
    .flatMap(([kind, [, count]]) =>
      repeated(count, (at) => ({ name: `${kind}-${first + at}` as const, place: (at + 0.5) / count })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);
}

export const numberOf = (name: WorldName): number => Number(name.split("-")[1]);

export function worldOf(name: WorldName): World {
  return KINDS[name.split("-")[0]][0](createRandom(deriveSeed(0, "world", name)));
}
