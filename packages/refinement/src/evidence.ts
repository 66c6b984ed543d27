import { type Arrow, Pdag, pairKey } from "@causeflow/graph";
import {
  basisOfTest,
  type Contest,
  combineLogOdds,
  confidenceFrom,
  type DirectionQuestion,
  holdContests,
  type Lead,
  logOddsOfStructure,
  NO_EVIDENCE,
  type Tools,
  type Verdict,
} from "@causeflow/orientation";
import { Propagator, type Skeleton } from "@causeflow/pc";
import { type Neighbourhood, neighbourhoods, weighReversals } from "./reversals.js";

/** What speaks for one refined arrow over its reversal. */
export interface ArrowEvidence {
  source: number;
  target: number;
  /** Between the two directions' spline flows. */
  contest: Contest;
  /** The lead that comes of the links that the arrow saves. */
  structure: Lead;
  /** The direction test's, for an edge that colliders and knowledge leave open. */
  verdict?: Verdict;
}

/** The arrows that colliders and what `known` holds already leave open, by `pairKey`. */
function openEdges(known: Pdag, skeleton: Skeleton, around: readonly Neighbourhood[]): Set<number> {
  const pattern = new Pdag(skeleton);
  for (const direction of known.directions.values()) pattern.direct(direction);
  for (const { source, target } of around.filter((arrow) => isCollider(skeleton, arrow))) {
    pattern.direct({ source, target, basis: "collider", confidence: 1 });
  }
  const passes = (x: number, middle: number, y: number): number =>
    Number(x !== y && !skeleton.linkOf(x, y) && !(pattern.parents[middle].has(x) && pattern.parents[middle].has(y)));
  const propagator = new Propagator(pattern, passes);
  propagator.examine(skeleton.neighbours.keys());
  propagator.settle();
  return new Set([...skeleton.links.keys()].filter((key) => !pattern.directions.has(key)));
}

function isCollider(skeleton: Skeleton, { source, ofTarget }: Neighbourhood): boolean {
  return ofTarget.some((parent) => !skeleton.linkOf(parent, source));
}

function questionOf({ source, target, ofSource, upstream }: Neighbourhood): DirectionQuestion {
  return { x: source, y: target, parentsOfX: ofSource, parentsOfY: upstream };
}

async function weighArrows(around: readonly Neighbourhood[], tools: Tools): Promise<ArrowEvidence[]> {
  const questions = around.map(questionOf);
  const { splines } = tools;
  // These fits answer most of the contests too.
  const reversals = await weighReversals(around, splines);
  const contests = await holdContests(splines, questions);
  return reversals.map(({ lead, rows, misfit }, at) => ({
    source: around[at].source,
    target: around[at].target,
    contest: contests[at],
    structure: { lead: Math.min(lead - contests[at].lead, lead), rows, misfit },
  }));
}

/** The log odds that an arrow beats its reversal, from the links that it saves and from the shape of its noise. */
export function logOddsInPlace({ structure, contest, verdict }: ArrowEvidence): number {
  return combineLogOdds(logOddsOfStructure(structure), Math.max(0, (verdict ?? contest).logOdds));
}

export interface Justification {
  arrows: readonly Arrow[];
  tools: Tools;
  /** Settles the open edges. Without it they stay open. */
  test?(questions: readonly DirectionQuestion[]): Promise<Verdict[]>;
}

/**
 * Directs `graph`, which holds the knowledge, as far as there are reasons. Colliders, and what follows from them, keep
 * the way of the refined `arrows`; every other edge goes the way of its direction test. The surest arrows go first.
 */
export async function justifyArrows(
  graph: Pdag,
  skeleton: Skeleton,
  { arrows, tools, test }: Justification,
): Promise<{ propagator: Propagator; evidence: Map<number, ArrowEvidence> }> {
  const around = neighbourhoods(skeleton.size, arrows);
  const open = openEdges(graph, skeleton, around);
  const weighed = await weighArrows(around, tools);
  const evidence = new Map(weighed.map((each) => [pairKey(each.source, each.target), each]));
  const asked = [...around.keys()].filter((at) => open.has(pairKey(around[at].source, around[at].target)));
  for (const [at, verdict] of (await test?.(asked.map((index) => questionOf(around[index]))))?.entries() ?? []) {
    weighed[asked[at]].verdict = verdict;
  }

  const holds = (source: number, target: number): number => {
    const own = evidence.get(pairKey(source, target));
    return own?.source === source ? confidenceFrom(logOddsInPlace(own)) : 0;
  };
  const nonCollider = (x: number, middle: number, y: number): number =>
    x === y || skeleton.linkOf(x, y) ? 0 : Math.max(holds(middle, x), holds(middle, y));
  const permits = (source: number, target: number): boolean =>
    open.has(pairKey(source, target)) || holds(source, target) > 0;
  const propagator = new Propagator(graph, nonCollider, permits);
  for (const [at, { source, target, contest, verdict }] of weighed.entries()) {
    if (isCollider(skeleton, around[at])) {
      const confidence = holds(source, target);
      propagator.offer({ source, target, basis: "collider", confidence });
    }
    if (!test) continue;
    const { logOdds } = verdict ?? contest;
    // Where the direction test did not run, it is the refinement's own fits that speak.
    const basis = verdict || logOdds <= NO_EVIDENCE ? basisOfTest(logOdds) : "refinement";
    propagator.offer({ source, target, basis, confidence: confidenceFrom(logOdds) });
    if (verdict && logOdds < 0) {
      propagator.offer({
        source: target,
        target: source,
        basis: basisOfTest(-logOdds),
        confidence: confidenceFrom(-logOdds),
      });
    }
  }
  propagator.examine(skeleton.neighbours.keys());
  propagator.settle();
  return { propagator, evidence };
}
