// skeleton -> CPDAG -> orient -> refine.

import type { Notice } from "@causeflow/core";
import { type Direction, Pdag, pairKey } from "@causeflow/graph";
import type { DirectionQuestion } from "@causeflow/orientation";
import { bySplines, directEdges } from "@causeflow/orientation";
import { applyKnowledge, directByTests, measureUntested, type SeparatedPair, searchAdjacencies } from "@causeflow/pc";
import { applyRefinement, justifyArrows, redirect, refine } from "@causeflow/refinement";
import type { Ask, Stage } from "@causeflow/stage";
import { withFindings } from "./findings.js";
import { direction, fit, linearGraph } from "./fit-tasks.js";
import { noteSearch } from "./measures.js";
import { cycleNotice, REFINEMENT_LIMITED, rowNotices, sampledDirectionsNotices } from "./notices.js";
import { finalTest, toolsOf } from "./scorers.js";
import type { SearchState } from "./search.js";
import { type Search, searchOf, startSearch, testKey } from "./search.js";
import { screen, shortlists, suspects, tests } from "./test-tasks.js";
import { findSuspects } from "./testers.js";

function announceRemoval({ dataset: { variables } }: Search, ask: Ask, { x, y, given, pValue }: SeparatedPair): void {
  const names = given.map((variable) => variables[variable].name);
  ask.emit({ type: "edge-removed", pair: [variables[x].name, variables[y].name], given: names, pValue });
}

function announceArrow({ dataset: { variables } }: Search, ask: Ask, arrow: Direction): void {
  const { source, target, basis, confidence } = arrow;
  ask.emit({
    type: "edge-directed",
    source: variables[source].name,
    target: variables[target].name,
    basis,
    confidence,
  });
}

/** A step that changes the search in place, and returns its notices. A stop leaves the graph as far as it had come. */
function step(work: (search: Search, state: SearchState, ask: Ask) => Promise<Notice[]>): Stage<SearchState>["run"] {
  return async (before, ask) => {
    const state = { ...before, search: before.search ?? startSearch(before, ask) };
    ask.ifStopped(() => withFindings(state, true));
    const notices = await work(state.search, state, ask);
    return { ...state, notices: [...state.notices, ...notices] };
  };
}

export const findSkeleton: Stage<SearchState> = {
  name: "skeleton",
  tasks: [screen, tests, shortlists],
  run: step(async (search, { settings }, ask) => {
    const { skeleton, given } = search;
    if (given) for (const [x, y] of given) skeleton.addUntested(x, y);
    else {
      await searchAdjacencies(skeleton, { ...search, onSeparated: (parted) => announceRemoval(search, ask, parted) });
    }
    await measureUntested(skeleton, search.tester);
    return rowNotices(search.dataset, !settings.stopAfter);
  }),
};

const directColliders = step(async (search, _, ask) => {
  const { skeleton, knowledge, tester, limits } = search;
  search.graph = new Pdag(skeleton, (arrow) => announceArrow(search, ask, arrow));
  const dropped = applyKnowledge(search.graph, skeleton, knowledge);
  search.propagator = await directByTests(search.graph, skeleton, tester, limits);
  search.byTests = new Map(search.graph.directions);
  return dropped.map((arrow) => cycleNotice(search.dataset, arrow));
});

export const findCpdag: Stage<SearchState> = {
  name: "cpdag",
  async run(before, ask) {
    const state = await directColliders(before, ask);
    // Under `stopAfter` the CPDAG is the result, and is announced as such.
    if (!state.settings.stopAfter && !state.links) ask.emit({ type: "cpdag", state: withFindings(state) });
    return state;
  },
};

export const orientEdges: Stage<SearchState> = {
  name: "orient",
  tasks: [fit, direction],
  applies: ({ settings }) => !settings.stopAfter,
  run: step(async (search, { settings }, ask) => {
    // Refinement needs only a starting order, which splines give quickly. It then calls the direction test itself.
    const test = settings.refine
      ? (questions: readonly DirectionQuestion[]) => bySplines(questions, toolsOf(search, ask))
      : finalTest(search, settings, ask);
    if (search.propagator) await directEdges(search.propagator, test);
    return sampledDirectionsNotices(search.verdicts);
  }),
};

export const refineGraph: Stage<SearchState> = {
  name: "refine",
  tasks: [suspects, linearGraph],
  applies: ({ settings }) => !settings.stopAfter && settings.refine,
  run: step(async (search, state, ask) => {
    const { dataset, skeleton, tester, fits, knowledge, graph: before = new Pdag(skeleton) } = searchOf(state);
    const refined = await (search.given ? redirect : refine)(before, skeleton, {
      tester,
      fits,
      suspects: (requests) => findSuspects(dataset, requests, search.limits.alpha, knowledge.causes, ask),
      linearGraph: async (start) => (await ask.tasks(dataset, linearGraph, [start]))[0],
      knowledge,
      alpha: search.limits.alpha,
    });
    applyRefinement(skeleton, refined);
    for (const tested of refined.survived) search.survived.set(pairKey(tested.x, tested.y), tested);
    const notices = fits.exhausted ? [REFINEMENT_LIMITED] : [];
    for (const separation of refined.dropped) {
      search.partedByRefinement.add(pairKey(separation.x, separation.y));
      announceRemoval(search, ask, separation);
    }
    search.graph = new Pdag(skeleton, (arrow) => {
      if (before.confidenceOf(arrow.source, arrow.target) > 0) return;
      if (arrow.basis === "collider" || arrow.basis === "propagation") arrow.basis = "refinement";
      announceArrow(search, ask, arrow);
    });
    applyKnowledge(search.graph, skeleton, knowledge);
    const test = finalTest(search, state.settings, ask);
    // A caller's scorer is asked afresh as parents become known, and not once for each edge.
    const justification = {
      arrows: refined.arrows,
      tools: toolsOf(search, ask),
      test: state.settings.scorer ? undefined : test,
    };
    const { propagator, evidence } = await justifyArrows(search.graph, skeleton, justification);
    search.evidence = evidence;
    await directEdges(propagator, test);
    return [...notices, ...sampledDirectionsNotices(search.verdicts)];
  }),
};

/** The search hands its graph and its figures over to the state, and ends. */
export const closeSearch: Stage<SearchState> = {
  run(state) {
    noteSearch(state);
    const tested = new Map([...searchOf(state).survived.values()].map((test) => [testKey(test), test]));
    return { ...withFindings(state), search: undefined, tested };
  },
};
