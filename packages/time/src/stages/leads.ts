// One edge for each cause, lag and present-day effect.

import type { Notice } from "@causeflow/core";
import { counted, present } from "@causeflow/core";
import type { Edge } from "@causeflow/graph";
import { DIRECTED, laggedName, pairName } from "@causeflow/graph";
import { variance } from "@causeflow/numerics";
import type { Ask, Stage, State } from "@causeflow/stage";
import { keepsLinks, prefixed, rounded, surpriseIn } from "@causeflow/stage";
import { isForecast } from "../innovations.js";
import type { TimedState, TimeModel } from "./model.js";
import { withDepth } from "./nodes.js";
import type { Found } from "./retest.js";
import { askCaller, positionsOf, testAlones, testLeads } from "./retest.js";
import { leads, loneLeads } from "./tasks.js";

/** Under `auto`, a lead beyond the first lag must be this likely to give every series more copies. */
const TELLING_LEAD = 0.7;

export interface LeadState extends TimedState {
  /** The nodes as they were before every candidate lead was given one. */
  shallow?: Pick<State, "nodes" | "knowledge">;
}

function toEdge({ history: { variables } }: TimeModel, lead: Found): Edge {
  const { actsOn, pValue, strength, rows, missed } = lead;
  const measured = {
    pValue: rounded(pValue),
    strength: strength && rounded(strength),
    rows,
    ...(actsOn && { actsOn }),
  };
  return {
    source: laggedName(variables[lead.source].name, lead.lag),
    target: variables[lead.effect].name,
    marks: DIRECTED,
    evidence: { basis: lead.given ? "knowledge" : "time", confidence: 1, decided: false, ...measured },
    missed,
  };
}

function noteSeries({ ledger }: State, { history, equations }: TimeModel): void {
  for (const { effect, terms } of equations) {
    const { name, shocks, weights, nature } = history.variables[effect];
    const left = shocks ? variance(present(shocks)) : 1;
    ledger.noteColumn(name, {
      memory: Math.log1p(-Math.log(Math.min(1, Math.max(Number.EPSILON, left)))),
      ownLags: Math.log1p(terms.filter(({ source }) => source === effect).length),
      volatile: Number(Boolean(weights)),
      unforecast: Number(nature !== "smooth"),
    });
  }
  ledger.table.components = Math.log1p(history.components.length);
}

/** A link within a row may be a lead that is quicker than the rows, which leaves a trace one step later. */
async function noteSameDay({ edges, ledger }: State, time: TimeModel, ask: Ask): Promise<void> {
  const positions = positionsOf(time);
  const pairs = edges.filter(({ source, target }) => positions.has(source) && positions.has(target));
  const slots = pairs.flatMap(({ source, target }) => {
    const [a, b] = [source, target].map((end) => positions.get(end) ?? -1);
    return [
      { source: a, effect: b, lag: 1 },
      { source: b, effect: a, lag: 1 },
    ];
  });
  const answers = await testAlones(slots, time, ask);
  for (const [at, { source, target }] of pairs.entries()) {
    const [forward, backward] = answers.slice(2 * at, 2 * at + 2).map((test) => ({
      foretells: surpriseIn(test?.pValue ?? 1),
      foretellsBy: 4 * (test?.strength ?? 0),
    }));
    ledger.notePair(source, target, { forward, backward });
  }
}

/** A lead's record starts from that of its two series within the row. */
function noteLead({ ledger }: State, { history }: TimeModel, lead: Found, edge: Edge): void {
  const { shared, sides } = ledger.of(history.variables[lead.source].name, edge.target);
  const own = prefixed("lead", { ...lead.measures, found: Number(!lead.missed), is: 1 });
  ledger.notePair(edge.source, edge.target, { shared: { ...shared, ...own }, forward: sides[0], backward: sides[1] });
}

/** The deepest lag whose copies would take no column's name. */
function roomIn({ nodes }: State): number {
  const columns = new Set(nodes.filter(({ lag }) => lag === 0).map(({ name }) => name));
  const taken = [...columns].flatMap((name) => {
    const [, column, lag] = /^(.*)_lag(\d+)$/s.exec(name) ?? [];
    return columns.has(column) ? Number(lag) : [];
  });
  return Math.min(...taken) - 1;
}

async function withLeads(before: LeadState, time: TimeModel, ask: Ask): Promise<LeadState> {
  const { lags, test } = before.settings;
  const room = lags === "auto" ? Number.POSITIVE_INFINITY : roomIn(before);
  const found = (await (typeof test === "function" ? askCaller : testLeads)(before, time, ask)).filter(
    ({ given, missed, lag }) => given || (!before.links && lag <= room && !(missed && keepsLinks(before))),
  );
  const state = withDepth(before, Math.max(0, ...new Set(found.map(({ lag }) => lag))));
  const nodes = new Map(state.nodes.map(({ name }, at) => [name, at]));
  const edges = found.flatMap((lead) => {
    const edge = toEdge(time, lead);
    const [source, target] = [nodes.get(edge.source), nodes.get(edge.target)];
    if (source === undefined || target === undefined || state.knowledge.forbids(source, target)) return [];
    noteLead(state, time, lead, edge);
    return [edge];
  });
  // A near miss within the row is the trace of a lead, where there is one.
  const { variables } = time.history;
  const led = new Set(
    found.flatMap(({ missed, source, effect }) =>
      missed ? [] : pairName(variables[source].name, variables[effect].name),
    ),
  );
  const sameDay = state.edges.filter(({ missed, source, target }) => !(missed && led.has(pairName(source, target))));
  return { ...state, edges: [...sameDay, ...edges], shallow: { nodes: before.nodes, knowledge: before.knowledge } };
}

export const addLeads: Stage<LeadState> = {
  name: "leads",
  tasks: [leads, loneLeads],
  applies: ({ time }) => Boolean(time),
  async run(before, ask) {
    const { time, settings } = before;
    if (!time) return before;
    noteSeries(before, time);
    if (typeof settings.test !== "function") await noteSameDay(before, time, ask);
    if (settings.lags === 0) return before;
    const state = await withLeads(before, time, ask);
    // A forecast holds the very leads whose effects are to be measured.
    const context = state.dataset.context?.filter((member) => !isForecast(member));
    return context?.length === state.dataset.context?.length
      ? state
      : { ...state, dataset: { ...state.dataset, context } };
  },
};

/** Keeps the lags that were asked for or, under `auto`, those that the verdict gives a reason for. */
export const trimLags: Stage<LeadState> = {
  applies: ({ shallow, links }) => Boolean(shallow) && !links,
  run(before) {
    const { settings, shallow, time, edges } = before;
    const nodes = new Map(before.nodes.map((node) => [node.name, node]));
    const lagOf = (name: string): number => nodes.get(name)?.lag ?? 0;
    const telling = edges.filter(
      ({ source, evidence }) => lagOf(source) === 1 || (evidence.probability ?? 0) >= TELLING_LEAD,
    );
    const depth =
      settings.lags === "auto" ? Math.max(0, ...new Set(telling.map(({ source }) => lagOf(source)))) : settings.lags;
    const deeper = telling.filter(
      ({ source, target }) => lagOf(source) > depth && nodes.get(source)?.column !== target,
    );
    const notices: Notice[] = [];
    if (settings.lags === "auto") {
      const outcome = depth > 0 ? `the deepest lead is at lag ${depth}` : "found no lead";
      notices.push({
        code: "lags",
        message: `Looked back ${counted(time?.search.depth ?? 0, "row")}, and ${outcome}.`,
        columns: [],
      });
    } else if (deeper.length > 0) {
      const columns = [...new Set(deeper.map(({ source }) => nodes.get(source)?.column ?? source))].sort();
      const message = `Left out ${counted(deeper.length, "likely lead")} from beyond lag ${depth}. --lags auto shows them.`;
      notices.push({ code: "deeper-leads", message, columns });
    }
    return {
      ...withDepth({ ...before, ...shallow }, depth),
      edges: edges.filter(({ source }) => lagOf(source) <= depth),
      separations: before.separations.filter(({ pair }) => pair.every((end) => lagOf(end) <= depth)),
      notices: [...before.notices, ...notices],
    };
  },
};
