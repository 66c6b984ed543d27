// Between a run's edges, which are by name, and the weighing of interventions, which is by position.

import type { Separation } from "@causeflow/core";
import type { Direction } from "@causeflow/graph";
import {
  CONFOUNDED,
  DIRECTED,
  type Edge,
  isConfounded,
  isDirected,
  isUndirected,
  pairKey,
  pairName,
  TIE_BREAK,
} from "@causeflow/graph";
import { logOddsOf } from "@causeflow/orientation";
import type { Entry, Measures, State } from "@causeflow/stage";
import { prefixed, rounded } from "@causeflow/stage";
import type { Experiment } from "./experiment.js";
import type { Plan } from "./plan.js";
import type { Prior, Verdict } from "./verdict.js";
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

/** In nats: a lead from which an experiment is why an arrow points as it does. */
const FAINT_LEAD = 1;
const NATS_UNIT = 4;

function measuresOf(verdict: Verdict, arrow?: Direction): Entry {
  const { lead, gain, logOdds, linkOdds, neither, confounded, unsteady } = verdict;
  const side = (cause: number, sign: number): Measures =>
    prefixed("experiments", {
      lead: Math.max(0, sign * lead) / NATS_UNIT,
      gain: (sign > 0 ? gain : gain - lead) / NATS_UNIT,
      odds: Math.asinh(Math.min(20, Math.max(0, sign * logOdds))) / 2,
      arrow: Number(arrow?.source === cause),
      follows: arrow?.source === cause && arrow.basis === "propagation" ? 2 * arrow.confidence - 1 : 0,
    });
  const shared = {
    link: Math.asinh(linkOdds / NATS_UNIT),
    neither,
    confounded: Number(confounded),
    unsteady: Number(Boolean(unsteady)),
  };
  return {
    shared: { found: 1, ...prefixed("experiments", shared) },
    forward: side(verdict.source, 1),
    backward: side(verdict.target, -1),
  };
}

/** The edge that the experiments propose. It keeps the reason that it came with, unless they have a better one. */
function proposed(
  verdict: Verdict,
  arrow: Direction | undefined,
  before: Edge | undefined,
  names: Record<"variables" | "levels", string[]>,
): Edge {
  const [source, target] = [(arrow ?? verdict).source, (arrow ?? verdict).target].map((end) => names.variables[end]);
  const { pValue = 1, strength = 0, rows = 0 } = verdict.dependence ?? {};
  const evidence = { ...TIE_BREAK, pValue: rounded(pValue), strength: rounded(strength), rows, ...before?.evidence };
  const told = (level?: number): { condition?: string } =>
    level === undefined ? {} : { condition: names.levels[level] };
  if (!arrow) {
    return {
      source,
      target,
      marks: CONFOUNDED,
      evidence: { ...evidence, ...(verdict.gain < -FAINT_LEAD && told(verdict.objector)) },
    };
  }
  const isTold = arrow.basis !== "knowledge" && arrow.source === verdict.source && verdict.lead >= FAINT_LEAD;
  const isSame = before !== undefined && isDirected(before) && before.source === source;
  if (!isTold && arrow.basis === "tie-break" && before && isUndirected(before)) return before;
  const reason = isTold
    ? { basis: "intervention" as const, ...told(verdict.witness) }
    : (!isSame || evidence.basis === "tie-break") && { basis: arrow.basis };
  return { source, target, marks: DIRECTED, evidence: { ...evidence, ...reason } };
}

export function weighedFindings(
  state: State,
  { experiment, plans }: { experiment: Experiment; plans: readonly Plan[] },
  { known, others }: Links,
  { graph, verdicts, dropped, found }: Weighed,
): Pick<State, "edges" | "separations"> {
  const names = { variables: experiment.variables.map(({ name }) => name), levels: plans.map(({ level }) => level) };
  state.ledger.table.conditions = Math.log(plans.length) / 2;
  state.ledger.table.rowsPerCondition = Math.log(experiment.rows / plans.length) / 3;
  for (const [variable, name] of names.variables.entries()) {
    state.ledger.noteColumn(name, {
      named: Math.min(1, experiment.namedIn[variable].length),
      shifted: Math.log1p(found[variable].length),
    });
  }
  const edges = [...verdicts].flatMap(([key, verdict]): Edge[] => {
    const [before, arrow] = [known.get(key)?.edge, graph.directions.get(key)];
    if (!arrow && !verdict.confounded) return [];
    const ends = [names.variables[verdict.source], names.variables[verdict.target]] as const;
    // The word of a test that the caller chose was the experiments' prior, and gives way to what they made of it.
    const hasWord = arrow && state.ledger.of(...ends).word !== undefined;
    const word = hasWord ? (arrow.source === verdict.source ? 1 : -1) * logOddsOf(arrow.confidence) : undefined;
    state.ledger.notePair(...ends, { ...measuresOf(verdict, arrow), word });
    return [proposed(verdict, verdict.confounded ? undefined : arrow, before, names)];
  });
  const linked = new Set(edges.map(({ source, target }) => pairName(source, target)));
  const parted = [...dropped].flatMap(([key, { given, pValue }]): Separation[] => {
    const edge = known.get(key)?.edge;
    if (!edge) return [];
    const pair = [edge.source, edge.target].sort() as [string, string];
    const set = given.map((variable) => names.variables[variable]);
    return [{ pair, given: set, pValue: rounded(pValue), stage: "refinement" }];
  });
  return {
    edges: [...edges, ...others],
    separations: [...state.separations.filter(({ pair }) => !linked.has(pairName(...pair))), ...parted],
  };
}
