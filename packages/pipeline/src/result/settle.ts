import type { Notice } from "@causeflow/core";
import type { Arrow } from "@causeflow/graph";
import {
  type Edge,
  GIVEN,
  isConfounded,
  isDirected,
  isForbidden,
  isUndirected,
  pairKey,
  UNTESTED,
} from "@causeflow/graph";
import type { Findings, Premises } from "@causeflow/stage";
import { tossed } from "@causeflow/verdict";
import { Frame } from "./frame.js";

/**
 * Adds the given edges that the search never saw, because one end was set aside, and checks the whole graph against
 * the knowledge. A breach is a fault of ours, and is thrown rather than handed to the caller as a finding.
 */
export function settle(findings: Findings, premises: Premises): Findings {
  const { knowledge, links = [] } = premises;
  const frame = new Frame(premises);
  const found = new Set(findings.edges.map((edge) => pairKey(...frame.arrowOf(edge))));
  const isUnseen = (arrow: Arrow): boolean => !frame.isAnalysed(arrow) && !found.has(pairKey(...arrow));
  const added = [
    ...knowledge.required.filter(isUnseen).map((arrow) => frame.edgeOf(arrow, { ...GIVEN, ...UNTESTED })),
    ...links
      .filter(isUnseen)
      .map(([a, b]) => frame.edgeOf(knowledge.forbids(a, b) ? [b, a] : [a, b], { ...tossed(1), ...UNTESTED })),
  ];
  const all = [...findings.edges, ...added];
  const { edges, notices } =
    added.length > 0 && frame.hasCycle(all) ? withoutCycles(all, frame) : { edges: all, notices: [] };
  assertObeyed(edges, frame);
  return { ...findings, edges, notices: [...findings.notices, ...notices] };
}

/** A path through a column that was set aside can close a cycle. The least sure arrows then give way. */
function withoutCycles(edges: Edge[], frame: Frame): { edges: Edge[]; notices: Notice[] } {
  const { knowledge, links } = frame.premises;
  const required = new Set(knowledge.required.map(String));
  const sureness = (edge: Edge): number => {
    const [source, target] = frame.arrowOf(edge);
    if (required.has(String([source, target]))) return 3;
    // Every link of a caller's graph must stay, so those that cannot be turned round go in before the others.
    return links && knowledge.forbids(target, source) ? 2 : edge.evidence.confidence;
  };
  const kept: Edge[] = [];
  const notices: Notice[] = [];
  for (const edge of edges.toSorted((a, b) => sureness(b) - sureness(a))) {
    if (!frame.hasCycle([...kept, edge])) {
      kept.push(edge);
      continue;
    }
    const [source, target] = frame.arrowOf(edge);
    const allowed = !knowledge.forbids(target, source);
    if (allowed)
      kept.push(frame.edgeOf([target, source], { ...edge.evidence, ...tossed(edge.evidence.linkProbability) }));
    if (allowed && edge.evidence.basis === "tie-break") continue;
    notices.push({
      code: "cycle-avoided",
      message: `${edge.source} -> ${edge.target} would close a cycle with the given edges, so it was ${allowed ? "turned round" : "dropped"}.`,
      columns: [edge.source, edge.target],
    });
  }
  return { edges: kept, notices };
}

function assertObeyed(edges: readonly Edge[], frame: Frame): void {
  const { knowledge, nodes } = frame.premises;
  const lost = new Map(knowledge.required.map((arrow) => [String(arrow), arrow]));
  for (const edge of edges) {
    const arrow = frame.arrowOf(edge);
    if (!isConfounded(edge) && isForbidden(arrow, isUndirected(edge), knowledge))
      throw new Error(`The search kept the forbidden edge ${edge.source} -> ${edge.target}.`);
    if (isDirected(edge)) lost.delete(String(arrow));
  }
  const [missing] = lost.values();
  if (missing)
    throw new Error(`The search lost the required edge ${missing.map((end) => nodes[end].name).join(" -> ")}.`);
  if (frame.hasCycle(edges)) throw new Error("The search gave a graph with a cycle.");
}
