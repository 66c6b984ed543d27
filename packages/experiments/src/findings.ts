// Between a run's edges, which are by name, and the weighing of interventions, which is by position.

import type { Separation } from "@causeflow/core";
import { type Edge, isConfounded, isDirected, isUndirected, pairKey, pairName } from "@causeflow/graph";
import { logOddsOf } from "@causeflow/orientation";
import type { State } from "@causeflow/stage";
import { confoundedEdge, directedEdge } from "./edges.js";
import type { Experiment } from "./experiment.js";
import type { Plan } from "./plan.js";
import type { Prior } from "./verdict.js";
import type { Weighed } from "./weigh.js";

/** The edges between the experiment's variables by `pairKey`, each with what it says beforehand, and all the others. */
export interface Links {
  known: Map<number, { edge: Edge; prior: Prior }>;
  others: Edge[];
}

export function linksOf(edges: readonly Edge[], { variables }: Experiment): Links {
  const positions = new Map(variables.map(({ name }, at) => [name, at]));
  const known: [number, { edge: Edge; prior: Prior }][] = [];
  const others: Edge[] = [];
  for (const edge of edges) {
    const [source, target] = [positions.get(edge.source), positions.get(edge.target)];
    if (source === undefined || target === undefined) others.push(edge);
    else {
      // Even a coin toss keeps its side, so that what no experiment touches stays as it was.
      const logOdds = isDirected(edge) ? Math.max(Number.EPSILON, logOddsOf(edge.evidence.confidence)) : 0;
      const prior = { source, target, logOdds, confounded: isConfounded(edge), found: true };
      known.push([pairKey(source, target), { edge, prior }]);
    }
  }
  return { known: new Map(known.sort(([a], [b]) => a - b)), others };
}

/** A link that the experiments leave as its effect's only one cannot be the trace of another. */
function asOnlyCause(edge: Edge | undefined): Edge | undefined {
  if (!edge?.evidence.doubts?.includes("indirect")) return edge;
  const { doubts, ...evidence } = edge.evidence;
  const left = doubts.filter((doubt) => doubt !== "indirect");
  return { ...edge, evidence: { ...evidence, doubts: left.length > 0 ? left : ["weak-link"] } };
}

export function weighedFindings(
  state: State,
  { experiment, plans }: { experiment: Experiment; plans: readonly Plan[] },
  { known, others }: Links,
  { graph, verdicts, dropped }: Weighed,
): Pick<State, "edges" | "separations"> {
  const names = { variables: experiment.variables.map(({ name }) => name), levels: plans.map(({ level }) => level) };
  const edges = [...verdicts].flatMap(([key, verdict]): Edge[] => {
    const [before, arrow] = [known.get(key)?.edge, graph.directions.get(key)];
    if (verdict.confounded) return [confoundedEdge(verdict, before, names)];
    if (!arrow) return [];
    const edge = directedEdge(
      verdict,
      arrow,
      graph.parents[arrow.target].size > 1 ? before : asOnlyCause(before),
      names,
    );
    return [before && isUndirected(before) && edge.evidence.basis === "tie-break" ? before : edge];
  });
  const linked = new Set(edges.map(({ source, target }) => pairName(source, target)));
  const parted = [...dropped].flatMap(([key, { given, pValue }]): Separation[] => {
    const edge = known.get(key)?.edge;
    if (!edge) return [];
    const pair = [edge.source, edge.target].sort() as [string, string];
    const set = given.map((variable) => names.variables[variable]);
    return [{ pair, given: set, pValue: Number(pValue.toPrecision(4)), stage: "refinement" }];
  });
  return {
    edges: [...edges, ...others],
    separations: [...state.separations.filter(({ pair }) => !linked.has(pairName(...pair))), ...parted],
  };
}
