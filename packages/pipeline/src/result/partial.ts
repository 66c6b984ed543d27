import type { Arrow } from "@causeflow/pc";
import { forcedArrows, type Premises } from "../request.js";
import type { Findings, FoundEdge } from "../search/types.js";
import { Frame, GIVEN, TIE_BREAK, UNTESTED } from "./frame.js";

/**
 * Makes what a stopped search had found into the kind of graph that was asked for. It may have stopped before it
 * took up the given edges, or directed any.
 */
export function completePartial(findings: Findings, premises: Premises, kind: Findings["kind"]): Findings {
  const frame = new Frame(premises);
  const byPair = new Map<number, FoundEdge>();
  const pairOf = ([a, b]: Arrow): number => Math.min(a, b) * premises.nodes.length + Math.max(a, b);
  for (const link of premises.links?.filter(frame.isAnalysed) ?? []) {
    byPair.set(pairOf(link), {
      ...frame.edgeOf(link, { confidence: 0.5, decided: false, ...UNTESTED }),
      undirected: true,
    });
  }
  for (const edge of findings.edges) byPair.set(pairOf(frame.arrowOf(edge)), edge);
  for (const arrow of premises.knowledge.required.filter(frame.isAnalysed)) {
    byPair.set(pairOf(arrow), frame.edgeOf(arrow, { ...UNTESTED, ...byPair.get(pairOf(arrow))?.attributes, ...GIVEN }));
  }
  const edges = [...byPair.values()];
  return { ...findings, kind, edges: kind === "dag" ? breakTies(edges, frame) : edges };
}

/** Directs the open links along one order of the nodes, which agrees with the arrows and with the knowledge. */
function breakTies(edges: readonly FoundEdge[], frame: Frame): FoundEdge[] {
  const { knowledge, nodes } = frame.premises;
  const open = edges.filter((edge) => edge.undirected).map(frame.arrowOf);
  const arrows = [...knowledge.required, ...edges.filter((edge) => !edge.undirected).map(frame.arrowOf)];
  const ranks =
    rankAlong(nodes.length, [...arrows, ...forcedArrows(open, knowledge)]) ?? rankAlong(nodes.length, arrows);
  return edges.flatMap((edge) => {
    if (!edge.undirected) return edge;
    const [a, b] = frame.arrowOf(edge);
    const arrow: Arrow = !ranks || ranks[a] < ranks[b] ? [a, b] : [b, a];
    return knowledge.forbids(...arrow) ? [] : frame.edgeOf(arrow, { ...edge.attributes, ...TIE_BREAK });
  });
}

/** Each node's place in a topological order (Kahn's algorithm), or undefined if the arrows have a cycle. */
function rankAlong(count: number, arrows: readonly Arrow[]): Int32Array | undefined {
  const children = Array.from({ length: count }, (): number[] => []);
  const waiting = new Int32Array(count);
  for (const [source, target] of arrows) {
    children[source].push(target);
    waiting[target]++;
  }
  const order = [...waiting.keys()].filter((node) => waiting[node] === 0);
  const ranks = new Int32Array(count);
  for (const [rank, node] of order.entries()) {
    ranks[node] = rank;
    for (const child of children[node]) if (--waiting[child] === 0) order.push(child);
  }
  return order.length === count ? ranks : undefined;
}
