import type { Dataset } from "@causeflow/core";
import { type Edge, isConfounded, isDirected } from "@causeflow/graph";
import type { Ask, Stage, State } from "@causeflow/stage";
import { chunks, taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import type { TimedState } from "@causeflow/time";
import * as z from "zod";
import { withFoundContext } from "./context.js";
import { withOwnLevels } from "./levels.js";
import { type EdgeEffect, edgeEffects } from "./model/edge-effects.js";
import { Readings } from "./model/readings.js";
import { type Input, type Link, type Pair, Structure } from "./model/structure.js";
import { targetingOf } from "./targets.js";

/** A family takes about as long to fit as a task does to send, so they travel together. */
const ROWS_PER_TASK = 20_000;

const equation = {
  child: variable,
  parents: z.array(z.strictObject({ variable, lag: z.int().nonnegative() })).readonly(),
};
const family = z.strictObject({
  ...equation,
  partners: z.array(z.strictObject(equation)).readonly(),
  lagged: z.boolean(),
  targeted: variables,
});

const readingsOf = ({ dataset }: Workbench): Readings => new Readings(dataset);

/** The effects of the edges into some variables. */
const slopes = taskKind("edge-effects", { families: z.array(family) }, ({ families }, bench) =>
  families.map((question) => edgeEffects(bench.once(readingsOf), question, question)),
);

type Family = z.output<typeof family>;

function withinRow(question: Family): Family {
  return { ...question, parents: question.parents.filter(({ lag }) => lag === 0), partners: [], lagged: true };
}

async function fitSlopes(
  dataset: Dataset,
  all: readonly Family[],
  ask: Ask,
): Promise<(link: Link) => EdgeEffect | undefined> {
  const families = all.filter(({ parents }) => parents.length > 0);
  const batches = chunks(families, Math.ceil(ROWS_PER_TASK / dataset.rows)).map((some) => ({ families: some }));
  const answers = (await ask.tasks(dataset, slopes, batches)).flat();
  const byChild = new Map(families.map(({ child, parents }, at) => [child, { parents, effects: answers[at] }]));
  return ({ source, target }) => {
    const own = byChild.get(target);
    return own?.effects[own.parents.indexOf(source)];
  };
}

/** A slope counts the steps of a text column, so the result must say which way they run. */
function withLevelNames({ nodeAttributes, levels }: TimedState): State["nodeAttributes"] {
  const attributes = new Map(nodeAttributes);
  for (const [name, { numbers, texts, ordered }] of levels ?? []) {
    const ascending = [...numbers.values()].sort((a, b) => a - b);
    if (texts && ordered)
      attributes.set(name, { ...attributes.get(name), levels: ascending.map((level) => texts.get(level)) });
  }
  return attributes;
}

export const estimateEdgeEffects: Stage<TimedState> = {
  name: "effects",
  tasks: [slopes],
  applies: ({ subsample, settings }) => !subsample && !settings.stopAfter,
  async run(state, ask) {
    ask.ifStopped(() => ({ ...state, undone: "The graph is whole, but its edges have no effects." }));
    const dataset = withOwnLevels(withFoundContext(state), state.levels);
    const positions = new Map(dataset.variables.map(({ name }, at) => [name, at]));
    const inputs = new Map<string, Input>();
    for (const { name, column, lag } of state.nodes) {
      const position = positions.get(column);
      if (position !== undefined) inputs.set(name, { variable: position, lag });
    }
    const links = new Map<Edge, Link>();
    const confounded: Pair[] = [];
    for (const edge of state.edges) {
      const [source, target] = [inputs.get(edge.source), inputs.get(edge.target)];
      if (!source || !target || target.lag > 0) continue;
      if (isDirected(edge)) links.set(edge, { source, target: target.variable });
      else if (isConfounded(edge) && source.lag === 0) confounded.push([source.variable, target.variable]);
    }
    const structure = new Structure(positions.size, [...links.values()], confounded);
    const targeting = targetingOf(dataset, state.attributes.conditions);
    const families = targeting.map((targeted, child) => ({ ...structure.questionFor(child), targeted }));
    const effectOf = await fitSlopes(dataset, families, ask);
    // Series that are calm and wild together would all seem to act on each other's spread. Their innovations do not.
    const evenedOf = state.time?.history.turbulence && (await fitSlopes(state.dataset, families.map(withinRow), ask));
    const edges = state.edges.map((edge): Edge => {
      const link = links.get(edge);
      if (!link) return edge;
      const found = effectOf(link);
      const actsOn = edge.evidence.actsOn ?? evenedOf?.(link)?.actsOn ?? found?.actsOn;
      return { ...edge, evidence: { ...edge.evidence, ...found, ...(actsOn && { actsOn }) } };
    });
    return { ...state, edges, nodeAttributes: withLevelNames(state) };
  },
};
