// The max-p rule (Ramsey, 2016): in x - middle - y with x and y unlinked, the middle is a collider if it is missing from
// the set that separates x and y with the largest p-value.

import { ascending, pairKey } from "@causeflow/graph";
import { candidateSets } from "./candidate-sets.js";
import type { Skeleton } from "./skeleton.js";
import type { Limits, Question, Tester } from "./tester.js";

/** A set that is this clearly separating, and fails this clearly once the middle is toggled, needs no wider search. */
const CLEARLY_SEPARATED = 0.05;
const CLEARLY_DEPENDENT = 1e-4;
const SMALLEST_P = 1e-300;

export interface Triple {
  x: number;
  middle: number;
  y: number;
  /** The log ratio of the best p-values without and with the middle: positive for a collider, 0 if ambiguous. */
  evidence: number;
}

/** An unlinked pair, its common neighbours, and the sets tested so far. */
interface Gap {
  x: number;
  y: number;
  middles: number[];
  tested: Map<string, { given: readonly number[]; pValue: number }>;
}

function findGaps(skeleton: Skeleton, isOpen: (x: number, middle: number, y: number) => boolean): Gap[] {
  const gaps = new Map<number, Gap>();
  for (const [middle, neighbours] of skeleton.neighbours.entries()) {
    const ends = ascending(neighbours);
    for (const [index, y] of ends.entries()) {
      for (const x of ends.slice(0, index)) {
        if (skeleton.linkOf(x, y) || !isOpen(x, middle, y)) continue;
        const gap: Gap = gaps.get(pairKey(x, y)) ?? { x, y, middles: [], tested: new Map() };
        gap.middles.push(middle);
        gaps.set(pairKey(x, y), gap);
      }
    }
  }
  return [...gaps.values()];
}

function strongest(gaps: Gap[], skeleton: Skeleton, most = Number.POSITIVE_INFINITY): Gap[] {
  if (gaps.reduce((count, { middles }) => count + middles.length, 0) <= most) return gaps;
  const strength = (end: number, middle: number): number => skeleton.linkOf(end, middle)?.strength ?? 1;
  const paths = gaps.map(({ x, y, middles }) =>
    Math.max(...middles.map((middle) => strength(x, middle) * strength(y, middle))),
  );
  const chosen: Gap[] = [];
  let left = most;
  for (const at of [...gaps.keys()].sort((a, b) => paths[b] - paths[a])) {
    if (left <= 0) break;
    chosen.push(gaps[at]);
    left -= gaps[at].middles.length;
  }
  return chosen;
}

async function testSets(
  tester: Tester,
  gaps: Gap[],
  setsOf: (gap: Gap, index: number) => Iterable<readonly number[]>,
): Promise<void> {
  const asked: (Question & { gap: Gap })[] = gaps.flatMap((gap, index) =>
    [...setsOf(gap, index)]
      .filter((given) => !gap.tested.has(given.join()))
      .map((given) => ({ x: gap.x, y: gap.y, given, gap })),
  );
  const answers = await tester.test(asked.map(({ x, y, given }) => ({ x, y, given })));
  for (const [index, { gap, given }] of asked.entries()) {
    const answer = answers[index];
    if (answer) gap.tested.set(given.join(), { given, pValue: answer.pValue });
  }
}

/** The best set so far, and that set with each middle added or taken out. */
function bestSetToggled({ middles, tested }: Gap): (readonly number[])[] {
  const [best] = [...tested.values()].sort((a, b) => b.pValue - a.pValue);
  const given = best?.given ?? [];
  const toggle = (middle: number): number[] =>
    given.includes(middle) ? given.filter((member) => member !== middle) : ascending([...given, middle]);
  return [given, ...middles.map(toggle)];
}

/** The largest p-values without and with the middle; NaN where no such set could be tested. */
function bestPValues({ tested }: Gap, middle: number): number[] {
  return [false, true].map((included) => {
    const sets = [...tested.values()].filter(({ given }) => given.includes(middle) === included);
    return sets.length > 0 ? sets.reduce((best, set) => Math.max(best, set.pValue), SMALLEST_P) : Number.NaN;
  });
}

function isClear(gap: Gap): boolean {
  return gap.middles
    .map((middle) => bestPValues(gap, middle))
    .every((pValues) => Math.max(...pValues) > CLEARLY_SEPARATED && Math.min(...pValues) < CLEARLY_DEPENDENT);
}

/** Weighs each unshielded triple that `isOpen` lets through. */
export async function weighTriples(
  skeleton: Skeleton,
  tester: Tester,
  limits: Limits,
  isOpen: (x: number, middle: number, y: number) => boolean,
): Promise<Triple[]> {
  const gaps = strongest(findGaps(skeleton, isOpen), skeleton, limits.maxTriples);
  for (const { x, y, tested } of gaps) {
    const separation = skeleton.separations.get(pairKey(x, y));
    if (separation) tested.set(separation.given.join(), separation);
  }
  await testSets(tester, gaps, bestSetToggled);

  const unclear = gaps.filter((gap) => !isClear(gap));
  const pools = skeleton.rankedNeighbours(limits.maxCandidates);
  const requests = unclear.map(({ x, y }) => ({
    x,
    y,
    pools: [pools[x], pools[y]],
    sizes: [0, limits.maxDepth] as const,
  }));
  const sets = await candidateSets(tester, requests);
  await testSets(tester, unclear, (_, index) => [...sets[index]].flat());
  await testSets(tester, unclear, bestSetToggled);

  return gaps.flatMap((gap) =>
    gap.middles.map((middle) => {
      const [without, within] = bestPValues(gap, middle);
      const separable = Math.max(without, within) > limits.alpha;
      return { x: gap.x, middle, y: gap.y, evidence: separable ? Math.log(without / within) : 0 };
    }),
  );
}
