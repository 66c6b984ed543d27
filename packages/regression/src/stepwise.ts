// Forward selection and backward elimination.
import { withPanels } from "@causeflow/numerics";
import type { Block, BlockTest, Fit } from "./fit.js";
import { canHold, Prospects } from "./prospects.js";

export interface Choice<Item> {
  blockOf(item: Item): Block;
  /** The p-value under which the item belongs in the fit. */
  levelOf(item: Item): number;
}

/** Above 0 where the test passes its level. */
const marginOf = ({ surprise }: BlockTest, level: number): number => surprise + Math.log(level);

interface Offer<Item> {
  item: Item;
  block: Block;
  level: number;
}

const offersOf = <Item>(items: readonly Item[], { blockOf, levelOf }: Choice<Item>): Offer<Item>[] =>
  items.map((item) => ({ item, block: blockOf(item), level: levelOf(item) }));
const blocksOf = (offers: readonly { block: Block }[]): Block[] => offers.map(({ block }) => block);

const holding = (fit: Fit, blocks: readonly Block[]): Fit =>
  blocks.length > 1 && canHold(fit, blocks) ? fit.holding(blocks) : fit;

/** In nats: how far rounding may put a test's surprise above its prospect. */
const ROUNDING = 0.1;

/** The offer that passes its level by the most, given the most surprise that each could have. */
function bestOffer<Item>(fit: Fit, offers: readonly Offer<Item>[], bounds: readonly number[]): Offer<Item> | undefined {
  const hopeful = offers
    .map((offer, at) => ({ offer, most: bounds[at] + Math.log(offer.level) + ROUNDING }))
    .filter(({ most }) => most > 0)
    .sort((a, b) => b.most - a.most || 0);
  let best: { offer?: Offer<Item>; margin: number } = { margin: 0 };
  for (const { offer, most } of hopeful) {
    if (most < best.margin) break;
    const margin = marginOf(fit.test(offer.block, offer.level), offer.level);
    if (margin > best.margin) best = { offer, margin };
  }
  return best.offer;
}

export function bestOf<Item>(fit: Fit, candidates: readonly Item[], choice: Choice<Item>): Item | undefined {
  return selectForward(fit, candidates, choice, 1)[0];
}

/** Adds the best candidate for as long as one passes, and gives those added. */
export function selectForward<Item>(
  start: Fit,
  candidates: readonly Item[],
  choice: Choice<Item>,
  most: number,
): Item[] {
  return withPanels(() => {
    const offers = most > 0 ? offersOf(candidates, choice) : [];
    const prospects = new Prospects(start, blocksOf(offers));
    const chosen: Offer<Item>[] = [];
    for (let fit = start; chosen.length < Math.min(most, offers.length); ) {
      const bounds = prospects.surprisesIn(fit).map((bound, at) => (chosen.includes(offers[at]) ? -Infinity : bound));
      const best = bestOffer(fit, offers, bounds);
      if (!best) break;
      chosen.push(best);
      fit = fit.with([best.block]);
    }
    return chosen.map(({ item }) => item);
  });
}

/** The tests of one half share the fit of the other. */
function testHalves(base: Fit, blocks: readonly Block[]): BlockTest[] {
  if (blocks.length < 2) return blocks.map((block) => base.test(block));
  const halves = [blocks.slice(0, blocks.length >> 1), blocks.slice(blocks.length >> 1)];
  return halves.flatMap((half, at) => withPanels(() => testHalves(holding(base.with(halves[1 - at]), half), half)));
}

/** Each block's test, given the others. */
export function testEach(base: Fit, blocks: readonly Block[]): BlockTest[] {
  return withPanels(() => testHalves(holding(base, blocks), blocks));
}

/** Drops the offer that fails by the most. Those that pass are not tested again until none of the others fails. */
function passingTogether<Item>(base: Fit, offers: readonly Offer<Item>[]): Offer<Item>[] {
  const margins = testHalves(base, blocksOf(offers)).map((test, at) => marginOf(test, offers[at].level));
  const worst = Math.min(0, ...margins);
  if (worst === 0) return [...offers];
  const sound = offers.filter((_, at) => margins[at] >= 0);
  const doubtful = offers.filter((_, at) => margins[at] < 0 && at !== margins.indexOf(worst));
  const rescued =
    doubtful.length > 0 && sound.length > 0
      ? withPanels(() => passingTogether(holding(base.with(blocksOf(sound)), blocksOf(doubtful)), doubtful))
      : doubtful;
  return passingTogether(
    base,
    offers.filter((offer) => sound.includes(offer) || rescued.includes(offer)),
  );
}

/** Drops the item that fails its level by the most, until all pass. A level of 1 keeps an item. */
export function eliminate<Item>(base: Fit, items: readonly Item[], choice: Choice<Item>): Item[] {
  const offers = offersOf(items, choice);
  return withPanels(() => passingTogether(holding(base, blocksOf(offers)), offers)).map(({ item }) => item);
}
