// An arrow's attributes. Nothing else writes `probability`, `decided` or `doubts` on an arrow that the data speak of.

import type { Basis, Doubt, EdgeAttributes } from "@causeflow/core";
import { DECIDED_CONFIDENCE } from "@causeflow/core";
import type { Edge } from "@causeflow/graph";
import { DIRECTED, isDirected, isUndirected, TIE_BREAK, UNDIRECTED, type UNTESTED } from "@causeflow/graph";
import { logOddsOf, NO_EVIDENCE } from "@causeflow/orientation";
import { endsOfWay } from "./arrange.js";
import { linkChance } from "./outcomes.js";
import type { Way, Weighing } from "./weigh.js";
import { chanceOfWay } from "./weigh.js";

/** No fit to simulations earns more than three decimals, or certainty. */
const STEP = 0.001;
/** An instrument is why an arrow points as it does from this clarity of its slope. */
const TELLING_INSTRUMENT = 0.9;

export function stated(chance: number): number {
  return Number(Math.min(1 - STEP, Math.max(STEP, chance)).toFixed(3));
}

function basisOf({ asked, isForward }: Way, confidence: number): Basis {
  const { edge, allowed, record } = asked;
  const { basis = "tie-break" } = edge.evidence;
  if (allowed.forward !== allowed.backward) return basis === "time" ? basis : "knowledge";
  if (logOddsOf(confidence) <= NO_EVIDENCE) return "tie-break";
  if (record.sides[Number(!isForward)]["instrument.clarity"] > TELLING_INSTRUMENT) return "instrument";
  return isForward && basis !== "tie-break" ? basis : "refinement";
}

function evidenceOf(way: Way): EdgeAttributes {
  const { asked, chances, isForward } = way;
  const { basis: _, condition, test, confidence: __, decided: ___, ...measured } = asked.edge.evidence;
  const linkProbability = asked.allowed.unlinked ? stated(linkChance(chances)) : 1;
  if (isUndirected(asked.edge)) return { linkProbability, ...asked.edge.evidence };
  const isKnown = asked.allowed.forward !== asked.allowed.backward;
  const probability = isKnown ? linkProbability : Math.min(linkProbability, stated(chanceOfWay(way)));
  const confidence = isKnown ? 1 : Math.max(0.5, stated(chanceOfWay(way) / linkChance(chances)));
  const dependence =
    test?.dependence && !isForward
      ? { forward: test.dependence.backward, backward: test.dependence.forward }
      : test?.dependence;
  return {
    basis: basisOf(way, confidence),
    probability,
    linkProbability,
    confidence,
    decided: probability >= DECIDED_CONFIDENCE,
    ...measured,
    ...(condition !== undefined && isForward && { condition }),
    ...(test && !isKnown && { test: { ...test, ...(dependence && { dependence }) } }),
  };
}

export function edgesOf(ways: readonly Way[], { doubtsAbout }: Weighing): Edge[] {
  const edges = ways.map((way): Edge => {
    const [source, target] = endsOfWay(way);
    return { source, target, marks: isUndirected(way.asked.edge) ? UNDIRECTED : DIRECTED, evidence: evidenceOf(way) };
  });
  const doubtful = [...edges.keys()].filter((at) => isDirected(edges[at]) && !edges[at].evidence.decided);
  for (const [place, doubts] of doubtsAbout(doubtful.map((at) => ways[at])).entries())
    edges[doubtful[place]].evidence.doubts = doubts;
  return edges;
}

/** An arrow that too few subsamples point this way, by the caller's own standard, is no likelier than their share. */
export function unsteady(edge: Edge): Edge {
  const { probability, doubts = [], stability } = edge.evidence;
  if (probability === undefined || !isDirected(edge)) return edge;
  const bounded = Math.min(probability, stated(Math.min(stability?.direction ?? 1, DECIDED_CONFIDENCE - STEP)));
  return {
    ...edge,
    evidence: { ...edge.evidence, probability: bounded, decided: false, doubts: [...doubts, "unsteady"] },
  };
}

/** An edge that the verdict never saw: one of a stopped run, or one whose end was set aside. */
export function unjudged(edge: Edge, doubt: Doubt): Edge {
  const isOpen = isDirected(edge) && edge.evidence.probability === undefined;
  return isOpen ? { ...edge, evidence: { ...edge.evidence, decided: false, doubts: [doubt] } } : edge;
}

/** The direction of a link that has to point one way, with nothing to speak for it. */
export function tossed(linkProbability = 1): Omit<EdgeAttributes, keyof typeof UNTESTED> {
  return { ...TIE_BREAK, probability: stated(linkProbability / 2), linkProbability, doubts: ["direction"] };
}
