import { createRandom, deriveSeed } from "@causeflow/numerics";
import { faintScreen, instrumentedTable, screenTable } from "./designs.js";
import { weighted } from "./draws.js";
import { flowingSeries, meteredSeries } from "./flows.js";
import { courseTable, geneTable, knockOutTable, regulonTable } from "./genes.js";
import { cancellingTable, countedTable, groupedTable, turningSeries } from "./masked.js";
import { pairTable } from "./pairs.js";
import { confoundedScreen, knockDownTable, quietTable } from "./quiet.js";
import { steppedSeries } from "./series.js";
import {
  categoricalTable,
  confoundedTable,
  distortedTable,
  exactTable,
  linearTable,
  rigTable,
  selectedTable,
} from "./special.js";
import { gaussianTable, panelTable, relayTable } from "./systems.js";
import { plainTable } from "./tables.js";
import type { World } from "./world.js";

const KINDS = {
  plain: plainTable,
  distorted: distortedTable,
  selected: selectedTable,
  exact: exactTable,
  pair: pairTable,
  linear: linearTable,
  confounded: confoundedTable,
  rig: rigTable,
  categorical: categoricalTable,
  screen: screenTable,
  instrumented: instrumentedTable,
  genes: geneTable,
  knockOuts: knockOutTable,
  regulons: regulonTable,
  courses: courseTable,
  stepped: steppedSeries,
  flowing: flowingSeries,
  metered: meteredSeries,
  panel: panelTable,
  relay: relayTable,
  gaussian: gaussianTable,
  turning: turningSeries,
  cancelling: cancellingTable,
  counted: countedTable,
  grouped: groupedTable,
  quiet: quietTable,
  knockDowns: knockDownTable,
  confoundedScreen,
  faintScreen,
};
export type Kind = keyof typeof KINDS;

/**
 * The worlds are numbered in blocks, each with its kinds' shares. A new kind gets a new block, so that the searches
 * of the others can be reused.
 */
const BLOCKS: { end: number; shares: Partial<Record<Kind, number>> }[] = [
  {
    end: 10_400,
    shares: {
      plain: 20,
      distorted: 2,
      selected: 2.5,
      exact: 2.5,
      pair: 24,
      linear: 7,
      confounded: 4,
      rig: 2.5,
      categorical: 3,
      screen: 3.5,
      instrumented: 2.5,
      genes: 5,
      knockOuts: 0.7,
      regulons: 1.3,
      courses: 2,
      stepped: 7,
      flowing: 8,
      metered: 2.5,
    },
  },
  { end: 11_800, shares: { panel: 20, relay: 16, gaussian: 18, exact: 16, confounded: 14, linear: 10, genes: 6 } },
  { end: 12_500, shares: { turning: 45, cancelling: 20, counted: 20, screen: 15 } },
  { end: 12_700, shares: { grouped: 1 } },
  {
    end: 14_000,
    shares: { quiet: 20, knockDowns: 8, confoundedScreen: 14, linear: 25, exact: 18, confounded: 10, panel: 5 },
  },
  { end: 15_000, shares: { faintScreen: 40, pair: 40, knockOuts: 5, metered: 8, relay: 7 } },
];

/** How many worlds a fit takes. Beyond them the blocks come round again, with other draws. */
export const WORLDS = BLOCKS[BLOCKS.length - 1].end;

export function kindOfWorld(index: number): Kind {
  const { shares } = BLOCKS.find(({ end }) => index % WORLDS < end) ?? BLOCKS[0];
  return weighted(createRandom(deriveSeed(0, "kind", index)), shares as Record<Kind, number>);
}

/** The world of this number. */
export function worldOf(index: number): World {
  return KINDS[kindOfWorld(index)](createRandom(deriveSeed(0, "world", index)));
}
