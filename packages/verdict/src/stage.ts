import type { Separation } from "@causeflow/core";
import { doubted, isConfounded, pairName } from "@causeflow/graph";
import { redrawn } from "@causeflow/hidden";
import type { SearchState } from "@causeflow/search";
import { createTester, searchOf } from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import type { AuditedTable, Facts } from "./facts.js";
import { gatherFacts, noiseSharing, summarize } from "./facts.js";
import { markTraces } from "./thin.js";
import { cancellingLinks, judgeEdge, misfits, TABLE_MISFIT, turnedArrows } from "./verdicts.js";

/** Finds the confounded pairs, and decides only the arrows whose link and direction both hold up. */
export const auditArrows: Stage<AuditedState> = {
  name: "confounded",
  tasks: [noiseSharing],
  // A lone pair has no other variable to judge it by, and a caller's own test is taken at its word.
  applies: ({ settings, dataset }) =>
    !settings.stopAfter && typeof settings.test !== "function" && dataset.variables.length > 2,
  async run(before, ask) {
    ask.ifStopped(() => ({
      ...before,
      edges: before.edges.map((edge) => (edge.evidence.basis === "knowledge" ? edge : doubted(edge, "stopped"))),
      undone: "The search had finished, but its arrows were not yet checked, so none is decided.",
    }));
    // Under hidden factors, what is decided must hold on a second draw of them.
    const state = await redrawn(before, searchOf(before).graph?.parents.map((own) => [...own]) ?? [], ask);
    const search = searchOf(state);
    const { variables } = search.dataset;
    const tester = createTester(state.dataset, state.settings, ask);
    const facts = await gatherFacts(state, tester, ask);
    const table = summarize(facts, variables.length, Boolean(state.attributes.factors));
    await markTraces(facts, table, tester);
    const weighsDirections = !state.settings.scorer;
    const turned = weighsDirections && state.settings.refine ? turnedArrows(search, facts, table) : new Set<number>();
    const factsOf = new Map(
      facts.map((own) => [pairName(variables[own.source].name, variables[own.target].name), own]),
    );

    const cancelling = new Map<string, Separation>();
    const judged = state.edges.map((found) => {
      const own = factsOf.get(pairName(found.source, found.target));
      const edge = own ? judgeEdge(found, own, { search, table, turned, weighsDirections }) : found;
      for (const parted of own && isConfounded(edge) ? cancellingLinks(search, own) : [])
        cancelling.set(pairName(...parted.pair), parted);
      return edge;
    });
    for (const { source, target, evidence } of judged)
      if (evidence.pValue === null) cancelling.delete(pairName(source, target));
    return {
      ...state,
      audit: { facts, table },
      edges: judged.filter(({ source, target }) => !cancelling.has(pairName(source, target))),
      separations: [...state.separations, ...cancelling.values()],
      notices: misfits(table) ? [...state.notices, TABLE_MISFIT] : state.notices,
    };
  },
};

export interface AuditedState extends SearchState {
  audit?: { facts: Facts[]; table: AuditedTable };
}
