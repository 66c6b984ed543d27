import type { EdgeAttributes, Notice } from "@causeflow/core";
import { type Arrow, findCycle } from "@causeflow/pc";
import type { Premises } from "../request.js";
import type { Findings, FoundEdge } from "../search/types.js";

const UNTESTED = { pValue: null, strength: null, rows: 0 };
const GIVEN: EdgeAttributes = { basis: "knowledge", confidence: 1, decided: true, ...UNTESTED };
const TIE_BREAK = { basis: "tie-break", confidence: 0.5, decided: false } as const;

/**
 * Adds the given edges that the search never saw, because one end was set aside, and checks the whole graph against
 * the knowledge. A breach is a fault of ours, and is thrown rather than handed to the caller as a finding.
 */
export function settle(findings: Findings, premises: Premises): Findings {
  const { nodes, dataset, knowledge, links = [] } = premises;
  const positions = new Map(nodes.map((node, at) => [node.name, at]));
  const arrowOf = (edge: FoundEdge): Arrow => [positions.get(edge.source) ?? -1, positions.get(edge.target) ?? -1];
  const edgeOf = ([source, target]: Arrow, attributes: EdgeAttributes): FoundEdge => ({
    source: nodes[source].name,
    target: nodes[target].name,
    undirected: false,
    attributes,
  });
  const analysed = new Set(dataset.variables.map((variable) => positions.get(variable.name)));
  const isUnseen = (arrow: Arrow): boolean => !arrow.every((end) => analysed.has(end));
  const frame: Frame = { premises, arrowOf };

  const added = [
    ...knowledge.required.filter(isUnseen).map((arrow) => edgeOf(arrow, GIVEN)),
    ...links
      .filter(isUnseen)
      .map(([a, b]) => edgeOf(knowledge.forbids(a, b) ? [b, a] : [a, b], { ...TIE_BREAK, ...UNTESTED })),
  ];
  const all = [...findings.edges, ...added];
  const { edges, notices } =
    added.length > 0 && hasCycle(all, frame) ? withoutCycles(all, frame) : { edges: all, notices: [] };
  assertObeyed(edges, frame);
  return { ...findings, edges, notices: [...findings.notices, ...notices] };
}

interface Frame {
  premises: Premises;
  arrowOf(edge: FoundEdge): Arrow;
}

function hasCycle(edges: readonly FoundEdge[], { premises, arrowOf }: Frame): boolean {
  return findCycle(premises.nodes.length, edges.filter((edge) => !edge.undirected).map(arrowOf)) !== undefined;
}

/** A path through a column that was set aside can close a cycle. The least sure arrows then give way. */
function withoutCycles(edges: FoundEdge[], frame: Frame): { edges: FoundEdge[]; notices: Notice[] } {
  const required = new Set(frame.premises.knowledge.required.map(String));
  const sureness = (edge: FoundEdge): number =>
    required.has(String(frame.arrowOf(edge))) ? 2 : edge.attributes.confidence;
  const kept: FoundEdge[] = [];
  const notices: Notice[] = [];
  for (const edge of edges.toSorted((a, b) => sureness(b) - sureness(a))) {
    if (!hasCycle([...kept, edge], frame)) {
      kept.push(edge);
      continue;
    }
    const reversed = {
      ...edge,
      source: edge.target,
      target: edge.source,
      attributes: { ...edge.attributes, ...TIE_BREAK },
    };
    const allowed = !frame.premises.knowledge.forbids(...frame.arrowOf(reversed));
    if (allowed) kept.push(reversed);
    notices.push({
      code: "cycle-avoided",
      message: `${edge.source} -> ${edge.target} would close a cycle with the given edges, so it was ${allowed ? "turned round" : "dropped"}.`,
      columns: [edge.source, edge.target],
    });
  }
  return { edges: kept, notices };
}

function assertObeyed(edges: readonly FoundEdge[], frame: Frame): void {
  const { knowledge, nodes } = frame.premises;
  const breach = (what: string, [source, target]: Arrow): Error =>
    new Error(`The search ${what} edge ${nodes[source].name} -> ${nodes[target].name}.`);
  const present = new Set<string>();
  for (const edge of edges) {
    const [source, target] = frame.arrowOf(edge);
    if (!edge.undirected) present.add(String([source, target]));
    // An undirected edge needs only one of its directions to be allowed.
    if (knowledge.forbids(source, target) && (!edge.undirected || knowledge.forbids(target, source))) {
      throw breach("kept the forbidden", [source, target]);
    }
  }
  const lost = knowledge.required.find((arrow) => !present.has(String(arrow)));
  if (lost) throw breach("lost the required", lost);
  if (hasCycle(edges, frame)) throw new Error("The search gave a graph with a cycle.");
}
