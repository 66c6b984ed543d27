import { createRandom, deriveSeed } from "@causeflow/numerics";
import { instrumentedTable, screenTable } from "./designs.js";
import { weighted } from "./draws.js";
import { flowingSeries, meteredSeries } from "./flows.js";
import { courseTable, geneTable, knockOutTable, regulonTable } from "./genes.js";
import { pairTable } from "./pairs.js";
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
import { plainTable } from "./tables.js";
import type { World } from "./world.js";

/** Each kind of world, and its share of them all. */
const KINDS = {
  plain: { share: 20, make: plainTable },
  distorted: { share: 2, make: distortedTable },
  selected: { share: 2.5, make: selectedTable },
  exact: { share: 2.5, make: exactTable },
  pair: { share: 24, make: pairTable },
  linear: { share: 7, make: linearTable },
  confounded: { share: 4, make: confoundedTable },
  rig: { share: 2.5, make: rigTable },
  categorical: { share: 3, make: categoricalTable },
  screen: { share: 3.5, make: screenTable },
  instrumented: { share: 2.5, make: instrumentedTable },
  genes: { share: 5, make: geneTable },
  knockOuts: { share: 0.7, make: knockOutTable },
  regulons: { share: 1.3, make: regulonTable },
  courses: { share: 2, make: courseTable },
  stepped: { share: 7, make: steppedSeries },
  flowing: { share: 8, make: flowingSeries },
  metered: { share: 2.5, make: meteredSeries },
};
export type Kind = keyof typeof KINDS;

const SHARES = Object.fromEntries(Object.entries(KINDS).map(([kind, { share }]) => [kind, share])) as Record<
  Kind,
  number
>;

export const kindOfWorld = (index: number): Kind => weighted(createRandom(deriveSeed(0, "kind", index)), SHARES);

/** The world of this number. */
export function worldOf(index: number): World {
  return KINDS[kindOfWorld(index)].make(createRandom(deriveSeed(0, "world", index)));
}
