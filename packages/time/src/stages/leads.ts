// One edge for each cause, lag and present-day effect.

import { counted, type Notice } from "@causeflow/core";
import { DIRECTED, doubted, type Edge, GIVEN } from "@causeflow/graph";
import { laggedName } from "@causeflow/prepare";
import type { Ask, Stage } from "@causeflow/stage";
import { isForecast } from "../innovations.js";
import type { TimedState, TimeModel } from "./model.js";
import { withDepth } from "./nodes.js";
import { askCaller, type Found, testLeads } from "./retest.js";
import { leads as leadsTask, reverseLead } from "./tasks.js";

function toEdge({ history: { variables } }: TimeModel, lead: Found): Edge {
  const rounded = (value: number): number => value && Number(value.toPrecision(4));
  const { actsOn, pValue, strength, rows } = lead;
  const edge: Edge = {
    source: laggedName(variables[lead.source].name, lead.lag),
    target: variables[lead.effect].name,
    marks: DIRECTED,
    evidence: {
      ...GIVEN,
      pValue: rounded(pValue),
      strength: strength && rounded(strength),
      rows,
      ...(actsOn && { actsOn }),
    },
  };
  return lead.given ? edge : doubted(edge, ...lead.doubts);
}

function depthNotices(found: Found[], depth: number, { settings, links }: TimedState, time: TimeModel): Notice[] {
  if (links) return [];
  if (settings.lags === "auto") {
    const outcome = depth > 0 ? `the deepest lead is at lag ${depth}` : "found no lead";
    return [
      { code: "lags", message: `Looked back ${counted(time.search.depth, "row")}, and ${outcome}.`, columns: [] },
    ];
  }
  const deeper = found.filter(({ lag, source, effect, doubts }) => lag > depth && source !== effect && !doubts.length);
  const columns = [...new Set(deeper.map(({ source }) => time.history.variables[source].name))].sort();
  const message = `Left out ${counted(deeper.length, "clear lead")} from beyond lag ${depth}. --lags auto shows them.`;
  return deeper.length > 0 ? [{ code: "deeper-leads", message, columns }] : [];
}

async function withLeads(before: TimedState, time: TimeModel, ask: Ask): Promise<TimedState> {
  const { lags, test } = before.settings;
  ask.ifStopped(() => ({ ...before, undone: "The links within a row are whole, but no lead has been added." }));
  const found = await (typeof test === "function" ? askCaller : testLeads)(before, time, ask);
  // A doubtful lead is no reason to give every series more copies.
  const telling = found.filter(({ lag, doubts }) => lag === 1 || doubts.length === 0);
  const depth = lags === "auto" ? Math.max(0, ...new Set(telling.map(({ lag }) => lag))) : lags;
  const state = withDepth(before, depth);
  const nodes = new Map(state.nodes.map(({ name }, at) => [name, at]));
  const edges = found
    .filter(({ given }) => given || !state.links)
    .map((lead) => toEdge(time, lead))
    .filter((edge) => {
      const [source, target] = [nodes.get(edge.source), nodes.get(edge.target)];
      return (
        source !== undefined &&
        target !== undefined &&
        state.nodes[source].lag > 0 &&
        !state.knowledge.forbids(source, target)
      );
    });
  for (const { source, target } of edges) {
    ask.emit({ type: "edge-directed", source, target, basis: GIVEN.basis, confidence: GIVEN.confidence });
  }
  const notices = [...state.notices, ...depthNotices(found, depth, state, time)];
  return { ...state, edges: [...state.edges, ...edges], notices };
}

export const addLeads: Stage<TimedState> = {
  name: "leads",
  tasks: [leadsTask, reverseLead],
  applies: ({ time, settings }) => Boolean(time) && settings.lags !== 0,
  async run(before, ask) {
    const state = before.time ? await withLeads(before, before.time, ask) : before;
    // A forecast holds the very leads whose effects are to be measured.
    const context = state.dataset.context?.filter((member) => !isForecast(member));
    return context?.length === state.dataset.context?.length
      ? state
      : { ...state, dataset: { ...state.dataset, context } };
  },
};
