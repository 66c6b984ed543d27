// Stated probabilities against what proved true.

import { backwardChance, forwardChance, type Model } from "@causeflow/verdict";
import { printTable } from "../table.js";
import type { Searched } from "./examples.js";

export interface Stated {
  probability: number;
  isTrue: boolean;
}

/** Each example's likelier arrow, and the log loss of its outcome. */
export function statedFor(model: Model, searched: Searched): (Stated & { loss: number })[] {
  return model.judge(searched).chances.flatMap((chances, at) => {
    const outcome = searched.outcomes[at];
    if (!outcome) return [];
    const [forward, backward] = [forwardChance(chances), backwardChance(chances)];
    const isTrue = outcome === "bothWays" || outcome.startsWith(forward >= backward ? "forward" : "backward");
    return { probability: Math.max(forward, backward), isTrue, loss: -Math.log(chances[outcome]) };
  });
}

export const BANDS = [0, 0.3, 0.5, 0.7, 0.9, 1];

/** For each band of probability: the arrows in it, how many were expected to be true, and how many are. */
export function reliabilityOf(arrows: readonly Stated[]): { arrows: number; expected: number; right: number }[] {
  return BANDS.slice(1).map((high, at) => {
    const own = arrows.filter(({ probability }) => probability >= BANDS[at] && (probability < high || high === 1));
    const expected = own.reduce((sum, { probability }) => sum + probability, 0);
    return { arrows: own.length, expected, right: own.filter(({ isTrue }) => isTrue).length };
  });
}

export function printReliability(title: string, arrows: readonly Stated[]): void {
  const rows = reliabilityOf(arrows).map(({ arrows: count, expected, right }, at) => [
    `${BANDS[at]} to ${BANDS[at + 1]}`,
    `${count}`,
    expected / count,
    right / count,
  ]);
  printTable(title, ["Probability", "Arrows", "Mean probability", "Share true"], rows);
}
