import type { Dataset } from "@causeflow/core";
import type { Edge } from "@causeflow/graph";
import { DIRECTED, isDirected, pairKey, TIE_BREAK } from "@causeflow/graph";
import { redrawn, withCovariates } from "@causeflow/hidden";
import { mean, variance } from "@causeflow/numerics";
import type { SearchState } from "@causeflow/search";
import type { Measures, Stage, State } from "@causeflow/stage";
import { keepsLinks, prefixed, rounded } from "@causeflow/stage";
import type { TimedState } from "@causeflow/time";
import { levelsIn } from "@causeflow/time";
import { measureFamilies } from "./families.js";
import { followInstruments } from "./moved.js";
import { Sketch } from "./sketch.js";
import type { View } from "./survey.js";
import { survey } from "./survey.js";
import { MEASURING_TASKS } from "./tasks.js";

/** What a measure is called when it is taken of the table as observed. */
const OBSERVED = "observed";

function viewOf(dataset: Dataset, { ledger }: State, source?: string): View {
  const nameOf = (variable: number): string => dataset.variables[variable].name;
  const named = (measures: Measures = {}): Measures => (source ? prefixed(source, measures) : measures);
  return {
    dataset,
    noteColumn: (variable, measures) => ledger.noteColumn(nameOf(variable), named(measures)),
    notePair: ([a, b], { shared, forward, backward }) =>
      ledger.notePair(nameOf(a), nameOf(b), {
        shared: named(shared),
        forward: named(forward),
        backward: named(backward),
      }),
  };
}

/** The searched variables with their past and their factors still in them, if they had any. */
function asObserved({ observed, dataset, time }: TimedState): Dataset | undefined {
  if (!time && !dataset.context?.some(({ role }) => role === "factor")) return undefined;
  const whole = time
    ? levelsIn(time.history)
    : withCovariates({ ...observed, context: observed.context?.filter(({ role }) => role === "context") });
  const byName = new Map(whole.variables.map((variable) => [variable.name, variable]));
  const variables = dataset.variables.flatMap(({ name }) => byName.get(name) ?? []);
  return variables.length === dataset.variables.length ? { ...whole, variables } : undefined;
}

function noteGraph({ ledger, dataset, attributes, settings }: State, sketch: Sketch): void {
  const { length } = dataset.variables;
  const degrees = sketch.neighbours.map((own) => own.length);
  Object.assign(ledger.table, {
    rows: Math.log(Math.max(1, dataset.rows - (dataset.spentDegrees ?? 0)) / 500),
    variables: Math.log(length / 10),
    pair: Number(length === 2),
    density: mean(degrees) / 2,
    hubs: Math.log((1 + variance(degrees)) / (1 + mean(degrees))),
    factors: Math.log1p(attributes.factors?.length ?? 0),
    factorShare: 3 * (attributes.factors?.reduce((sum, { share }) => sum + share, 0) ?? 0),
    groups: Math.log1p(attributes.groups?.length ?? 0),
    timed: Number(Boolean(dataset.design?.step)),
    lagged: Number(settings.lags !== 0),
    regulated: Number(Boolean(sketch.knowledge.causes)),
  });
  for (const [variable, name] of sketch.names.entries()) {
    const [degree, causes, effects] = [sketch.neighbours, sketch.parents, sketch.children].map((all) =>
      Math.log1p(all[variable].length),
    );
    ledger.noteColumn(name, { degree, causes, effects });
  }
}

/** Measures every edge, and adds the near misses as further edges. The verdict says which of them stay. */
export const measurePairs: Stage<SearchState> = {
  name: "measure",
  tasks: MEASURING_TASKS,
  // A caller's own test sees the caller's own data, and is taken at its word.
  applies: ({ settings }) => typeof settings.test !== "function",
  async run(before, ask) {
    const sketch = new Sketch(before);
    const looksFurther = !keepsLinks(before);
    const known = new Map([...sketch.links, ...sketch.misses]);
    let pairs = [...known.values()];
    const observed = asObserved(before);
    if (observed) pairs = await survey(viewOf(observed, before, OBSERVED), sketch, pairs, looksFurther, ask);

    // A link that rests on one draw of the hidden factors shows as weaker on the next.
    const drawn = await redrawn(before, sketch.parents, ask);
    const state = { ...drawn, tested: drawn.dataset === before.dataset ? before.tested : undefined };
    const view = viewOf(state.dataset, state);
    const seen = new Set(pairs.map((pair) => pairKey(...pair)));
    const moved = (await followInstruments(view, sketch, ask)).filter(
      (pair) => looksFurther && !seen.has(pairKey(...pair)),
    );
    pairs = await survey(view, sketch, [...pairs, ...moved], looksFurther, ask);
    const measured = await measureFamilies(view, sketch, pairs, state, ask);
    noteGraph(state, sketch);

    const found = [...known.keys()];
    const edges = pairs.flatMap(([source, target], at): Edge[] => {
      const { test, dependence } = measured[at];
      const edge = found.at(at);
      if (edge?.evidence.test && dependence && isDirected(edge)) {
        const [forward, backward] = dependence.map(rounded);
        return [
          {
            ...edge,
            evidence: { ...edge.evidence, test: { ...edge.evidence.test, dependence: { forward, backward } } },
          },
        ];
      }
      if (edge || !test) return edge ? [edge] : [];
      const evidence = {
        ...TIE_BREAK,
        pValue: rounded(test.pValue),
        strength: rounded(test.strength ?? 0),
        rows: test.rows,
      };
      return [{ source: sketch.names[source], target: sketch.names[target], marks: DIRECTED, evidence, missed: true }];
    });
    return { ...state, tested: undefined, edges: [...edges, ...state.edges.filter((edge) => !known.has(edge))] };
  },
};
