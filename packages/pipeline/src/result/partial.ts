import type { Arrow } from "@causeflow/graph";
import {
  type Edge,
  forcedArrows,
  GIVEN,
  isConfounded,
  isDirected,
  isUndirected,
  TIE_BREAK,
  topologicalOrder,
  UNDIRECTED,
  UNTESTED,
} from "@causeflow/graph";
import type { EarlyStop, Findings, Premises, StageName, State } from "@causeflow/stage";
import { unjudged } from "@causeflow/verdict";
import { Frame } from "./frame.js";
import { settle } from "./settle.js";

/**
 * Makes what a stopped search had found into the kind of graph that was asked for. It may have stopped before it
 * took up the given edges, or directed any.
 */
function completePartial(findings: Findings, premises: Premises, kind: Findings["kind"]): Findings {
  const frame = new Frame(premises);
  const byPair = new Map<number, Edge>();
  const pairOf = ([a, b]: Arrow): number => Math.min(a, b) * premises.nodes.length + Math.max(a, b);
  for (const link of premises.links?.filter(frame.isAnalysed) ?? []) {
    byPair.set(pairOf(link), {
      ...frame.edgeOf(link, { confidence: 0.5, decided: false, ...UNTESTED }),
      marks: UNDIRECTED,
    });
  }
  const found = findings.edges.filter(({ missed }) => !missed);
  for (const edge of found) if (!isConfounded(edge)) byPair.set(pairOf(frame.arrowOf(edge)), edge);
  for (const arrow of premises.knowledge.required.filter(frame.isAnalysed)) {
    byPair.set(pairOf(arrow), frame.edgeOf(arrow, { ...UNTESTED, ...byPair.get(pairOf(arrow))?.evidence, ...GIVEN }));
  }
  const edges = [...byPair.values()];
  return {
    ...findings,
    kind,
    edges: [
      ...(kind === "dag" ? breakTies(edges, frame) : edges).map((edge) => unjudged(edge, "stopped")),
      ...found.filter((edge) => isConfounded(edge) && edge.evidence.probability !== undefined),
    ],
  };
}

/** Directs the open links along one order of the nodes, which agrees with the arrows and with the knowledge. */
function breakTies(edges: readonly Edge[], frame: Frame): Edge[] {
  const { knowledge, nodes } = frame.premises;
  const open = edges.filter((edge) => isUndirected(edge)).map(frame.arrowOf);
  const arrows = [...knowledge.required, ...edges.filter((edge) => isDirected(edge)).map(frame.arrowOf)];
  const ranks =
    rankAlong(nodes.length, [...arrows, ...forcedArrows(open, knowledge)]) ?? rankAlong(nodes.length, arrows);
  return edges.flatMap((edge) => {
    if (!isUndirected(edge)) return edge;
    const [a, b] = frame.arrowOf(edge);
    const arrow: Arrow = !ranks || ranks[a] < ranks[b] ? [a, b] : [b, a];
    return knowledge.forbids(...arrow) ? [] : frame.edgeOf(arrow, { ...edge.evidence, ...TIE_BREAK });
  });
}

/** Each node's place in a topological order, or undefined if the arrows have a cycle. */
function rankAlong(count: number, arrows: readonly Arrow[]): Int32Array | undefined {
  const order = topologicalOrder(count, arrows);
  const ranks = new Int32Array(count);
  for (const [rank, node] of order.entries()) ranks[node] = rank;
  return order.length === count ? ranks : undefined;
}

/** What a run gives that was stopped in `stage`. */
export function stoppedState(state: State, stage: StageName, stop: EarlyStop): State {
  const findings = settle(completePartial(state, state, state.settings.stopAfter ?? "dag"), state);
  const notice = stop.toNotice(state.undone ?? "This is the graph so far: a link marked provisional is not a finding.");
  const attributes = { ...state.attributes, stoppedIn: stage };
  return { ...state, ...findings, attributes, notices: [...findings.notices, notice] };
}
