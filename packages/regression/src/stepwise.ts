// Forward selection and backward elimination.
import { withPanels } from "@causeflow/numerics";
import type { Block, BlockTest, Fit } from "./fit.js";

export interface Choice<Item> {
  blockOf(item: Item): Block;
  /** The p-value under which the item belongs in the fit. */
  levelOf(item: Item): number;
}

/** Above 0 where the test passes its level. */
const marginOf = ({ surprise }: BlockTest, level: number): number => surprise + Math.log(level);

/** The candidates that pass their levels, the one that does so by the most first. */
function passing<Item>(fit: Fit, candidates: readonly Item[], choice: Choice<Item>): Item[] {
  return candidates
    .map((item) => ({ item, margin: marginOf(fit.test(choice.blockOf(item)), choice.levelOf(item)) }))
    .filter(({ margin }) => margin > 0)
    .sort((a, b) => b.margin - a.margin)
    .map(({ item }) => item);
}

export function bestOf<Item>(fit: Fit, candidates: readonly Item[], choice: Choice<Item>): Item | undefined {
  return passing(fit, candidates, choice)[0];
}

/** Adds the best candidate for as long as one passes, and gives those added. One that fails waits until all do. */
export function selectForward<Item>(
  start: Fit,
  candidates: readonly Item[],
  choice: Choice<Item>,
  most: number,
): Item[] {
  return withPanels(() => {
    const chosen: Item[] = [];
    let hopeful: Item[] = [];
    for (let fit = start; chosen.length < most; ) {
      hopeful = passing(fit, hopeful, choice);
      if (hopeful.length === 0)
        hopeful = passing(
          fit,
          candidates.filter((item) => !chosen.includes(item)),
          choice,
        );
      const best = hopeful.shift();
      if (best === undefined) break;
      chosen.push(best);
      fit = fit.with([choice.blockOf(best)]);
    }
    return chosen;
  });
}

/** Each item's test, given the others. The tests of one half share the fit of the other. */
export function testEach<Item>(base: Fit, items: readonly Item[], blockOf: (item: Item) => Block): BlockTest[] {
  if (items.length < 2) return items.map((item) => base.test(blockOf(item)));
  const halves = [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
  return halves.flatMap((half, at) =>
    withPanels(() => testEach(base.with(halves[1 - at].map(blockOf)), half, blockOf)),
  );
}

/** Drops the item that fails its level by the most, until all pass. A level of 1 keeps an item. */
export function eliminate<Item>(base: Fit, items: readonly Item[], choice: Choice<Item>): Item[] {
  const margins = testEach(base, items, choice.blockOf).map((test, at) => marginOf(test, choice.levelOf(items[at])));
  const worst = Math.min(0, ...margins);
  return worst < 0 ? eliminate(base, items.toSpliced(margins.indexOf(worst), 1), choice) : [...items];
}
