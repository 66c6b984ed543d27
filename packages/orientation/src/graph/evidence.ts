import { type Arrow, ascending, type Pdag, Propagator, pairKey, reachable, type Skeleton } from "@causeflow/pc";
import { basisOfTest } from "./direct-edges.js";
import { confidenceFrom, type EdgeScorer, logOddsOfLead, saturate } from "./edge-scorer.js";
import type { Fits } from "./fits.js";

const T = (k: string, d: number): number => Number(process.env[k] ?? d);
/** A reversal can always be mended by adding a link, so a right collider leads by only that link's cost. */
const LOG_ODDS_PER_NAT = T("LPN", 0.6);
const MAX_STRUCTURE_LOG_ODDS = T("MSL", 5);

/** An arrow, the other parents of its ends, and those of them that would not close a cycle were it reversed. */
interface Neighbourhood {
  source: number;
  target: number;
  ofSource: number[];
  ofTarget: number[];
  upstream: number[];
}

function neighbourhoods(size: number, arrows: readonly Arrow[]): Neighbourhood[] {
  const [parents, children] = [0, 1].map(() => Array.from({ length: size }, (): number[] => []));
  for (const [source, target] of arrows) {
    parents[target].push(source);
    children[source].push(target);
  }
  return arrows.map(([source, target]) => {
    const ofTarget = ascending(parents[target].filter((parent) => parent !== source));
    const below = ofTarget.length > 0 ? reachable(children, source) : new Set();
    return {
      source,
      target,
      ofSource: ascending(parents[source]),
      ofTarget,
      upstream: ofTarget.filter((parent) => !below.has(parent)),
    };
  });
}

/** For each arrow, the log odds that the graph beats the best one with that arrow alone reversed. */
async function structuralLogOdds(around: Neighbourhood[], fits: Fits): Promise<number[]> {
  const rivals = around.map(({ source, target, ofSource, ofTarget, upstream }) =>
    fits.onSharedRows([
      [source, ofSource],
      [target, ascending([...ofTarget, source])],
      [source, ascending(new Set([...ofSource, ...upstream, target]))],
      [target, ascending(new Set([...ofSource, ...ofTarget]))],
    ]),
  );
  await fits.load(rivals.flat());
  return rivals.map((questions) => {
    const [source, target, reversedSource, reversedTarget] = questions.map((question) => fits.get(question));
    const lead = source.gain + target.gain - reversedSource.gain - reversedTarget.gain;
    const trust = logOddsOfLead(1e-3, [source, target]) / logOddsOfLead(1e-3, [{ ...source, misfit: 0 }]);
    return saturate(LOG_ODDS_PER_NAT * lead * trust, MAX_STRUCTURE_LOG_ODDS);
  });
}

/**
 * Directs `graph`, as far as there are reasons, the way of the refined `arrows`. An arrow takes its best reason: its own
 * direction test (if `scorer` is given), a collider, or propagation from surer arrows.
 */
export async function justifyArrows(
  graph: Pdag,
  skeleton: Skeleton,
  arrows: readonly Arrow[],
  fits: Fits,
  scorer?: EdgeScorer,
): Promise<Propagator> {
  const around = neighbourhoods(skeleton.size, arrows);
  const structural = await structuralLogOdds(around, fits);
  const tested = await scorer?.(
    around.map(({ source, target, ofSource, upstream }) => ({
      x: source,
      y: target,
      parentsOfX: ofSource,
      parentsOfY: upstream,
    })),
  );
  const indexOf = new Map(arrows.map(([source, target], index) => [pairKey(source, target), index]));
  const holds = (source: number, target: number): number => {
    const index = indexOf.get(pairKey(source, target));
    return index !== undefined && arrows[index][0] === source ? confidenceFrom(structural[index]) : 0;
  };
  const nonCollider = (x: number, middle: number, y: number): number =>
    x === y || skeleton.linkOf(x, y) ? 0 : Math.max(holds(middle, x), holds(middle, y));
  const propagator = new Propagator(graph, nonCollider, (source, target) => !scorer || holds(source, target) > 0);

  for (const [index, { source, target, ofTarget }] of around.entries()) {
    if (ofTarget.some((parent) => !skeleton.linkOf(parent, source))) {
      propagator.offer({ source, target, basis: "collider", confidence: holds(source, target) });
    }
    if (tested)
      propagator.offer({
        source,
        target,
        basis: basisOfTest(tested[index]),
        confidence: confidenceFrom(tested[index]),
      });
  }
  propagator.examine(skeleton.neighbours.keys());
  propagator.settle();
  return propagator;
}
