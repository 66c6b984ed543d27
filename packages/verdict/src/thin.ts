// A noisily read variable does not screen off its neighbours, which leaves weak links beside the true ones. Each of those
// also makes the true ones look weaker, so they go one at a time.
import { ascending } from "@causeflow/graph";
import { MAX_PARENTS } from "@causeflow/mechanisms";
import { linkLogOdds, probabilityOf, type TableFacts } from "@causeflow/orientation";
import type { Tester } from "@causeflow/pc";
import type { Facts } from "./facts.js";

/** A link less likely than this to be direct is put down to a hidden cause, such as a neighbour's true level. */
const UNLIKELY_LINK = 0.5;

/** On the link's own evidence. A table's misbehaviour, or its factors, are a reason to doubt links but not to remove any. */
function ownProbability(arrow: Facts, table: TableFacts): number {
  const { tested, indirect } = linkLogOdds(arrow, table);
  return arrow.given ? 1 : probabilityOf(tested + indirect);
}

/** Marks each variable's least likely parent as a `trace` while it is unlikely, and tests the others again without it. */
export async function markTraces(facts: readonly Facts[], table: TableFacts, tester: Tester): Promise<void> {
  const families = new Map<number, Facts[]>();
  for (const arrow of facts) families.set(arrow.target, [...(families.get(arrow.target) ?? []), arrow]);
  for (let open = [...families.values()]; open.length > 0; ) {
    open = open.flatMap((family) => {
      const [worst, ...rest] = family.toSorted((a, b) => ownProbability(a, table) - ownProbability(b, table));
      worst.trace = ownProbability(worst, table) < UNLIKELY_LINK;
      return worst.trace && rest.length > 0 ? [rest] : [];
    });
    const questions = open.flatMap((family) =>
      family.map(({ source: x, target: y }) => {
        const others = family.flatMap(({ source }) => (source === x ? [] : source));
        return { x, y, given: ascending(others.slice(-MAX_PARENTS)) };
      }),
    );
    const answers = await tester.test(questions);
    for (const [at, arrow] of open.flat().entries()) Object.assign(arrow, answers[at]);
  }
}
