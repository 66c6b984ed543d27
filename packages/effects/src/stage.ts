import type { Dataset, EdgeAttributes, NodeAttributes } from "@causeflow/core";
import { instrumentsAmong, isConfounded, isDirected } from "@causeflow/graph";
import type { Ask, Stage } from "@causeflow/stage";
import { chunks, taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import type { TimedState } from "@causeflow/time";
import * as z from "zod";
import { withFoundContext } from "./context.js";
import { placed } from "./knowledge.js";
import { withOwnLevels } from "./levels.js";
import { type EdgeEffect, edgeEffects } from "./model/edge-effects.js";
import { Readings } from "./model/readings.js";
import { endsOf, type Input, type Link, Structure } from "./model/structure.js";
import { slopeNotices } from "./notices.js";
import { forecastGain } from "./series/forecast.js";
import { targetingOf } from "./targets.js";

/** A family takes about as long to fit as a task does to send, so they travel together. */
const ROWS_PER_TASK = 20_000;

const equation = {
  child: variable,
  parents: z.array(z.strictObject({ variable, lag: z.int().nonnegative() })).readonly(),
};
const question = {
  ...equation,
  partners: z.array(z.strictObject(equation)).readonly(),
  lagged: z.boolean(),
  instrumented: z.array(z.strictObject({ cause: variable, instruments: variables })).readonly(),
};
const family = z.strictObject({
  ...question,
  loop: z.strictObject({ members: z.array(z.strictObject(question)).readonly(), free: variables }).optional(),
  /** For the child and the other members of its loop, the conditions that set each. */
  targeted: z.array(z.tuple([variable, variables])),
});

const readingsOf = ({ dataset }: Workbench): Readings => new Readings(dataset);
/** A forecast is made before a period's covariates and factors are known. */
const pastReadingsOf = ({ dataset }: Workbench): Readings => new Readings({ ...dataset, context: [] });

/** The effects of the edges into some variables, and what their leads are worth. */
const slopes = taskKind("edge-effects", { families: z.array(family) }, ({ families }, bench) =>
  families.map(({ targeted, ...own }) => ({
    ...edgeEffects(bench.once(readingsOf), own, (child) => targeted.find(([member]) => member === child)?.[1] ?? []),
    forecast: own.lagged ? forecastGain(bench.once(pastReadingsOf), own) : undefined,
  })),
);

type Family = z.output<typeof family>;
type Answer = Awaited<ReturnType<typeof slopes.run>>[number];

function withinRow({ child, parents, targeted }: Family): Family {
  return {
    child,
    parents: parents.filter(({ lag }) => lag === 0),
    partners: [],
    instrumented: [],
    lagged: true,
    targeted,
  };
}

/** By child. */
async function fitSlopes(dataset: Dataset, all: readonly Family[], ask: Ask): Promise<Map<number, Family & Answer>> {
  const families = all.filter(({ parents }) => parents.length > 0);
  const batches = chunks(families, Math.ceil(ROWS_PER_TASK / dataset.rows)).map((some) => ({ families: some }));
  const answers = (await ask.tasks(dataset, slopes, batches)).flat();
  return new Map(families.map((own, at) => [own.child, { ...own, ...answers[at] }]));
}

function effectIn(
  fitted: ReadonlyMap<number, Family & Answer> | undefined,
  { source, target }: Link,
): EdgeEffect | undefined {
  const own = fitted?.get(target);
  return own?.effects[own.parents.indexOf(source)];
}

/** A slope counts the steps of a text column, so the result must say which way they run. */
function withLevelNames({ nodeAttributes, levels }: TimedState): Map<string, NodeAttributes> {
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
    const linkOf = (arrow: { source: string; target: string }): Link | undefined => {
      const [source, target] = [inputs.get(arrow.source), inputs.get(arrow.target)];
      return source && target?.lag === 0 ? { source, target: target.variable } : undefined;
    };
    const { feedback, conditions } = state.attributes;
    const links = [...state.edges.filter(isDirected), ...(feedback ?? [])].flatMap((arrow) => linkOf(arrow) ?? []);
    const hidden = state.edges
      .filter(isConfounded)
      .flatMap((edge) => linkOf(edge) ?? [])
      .filter(({ source }) => source.lag === 0);
    const instruments = placed(instrumentsAmong(state.settings.instruments, [...positions.keys()], false), positions);
    const structure = new Structure(
      positions.size,
      links,
      hidden.map((link) => ({ pair: endsOf(link), arrow: 0 })),
      instruments,
    );
    const targeting = targetingOf(dataset, conditions);
    const families = targeting.map(
      (_, child): Family => ({
        ...structure.questionFor(child),
        targeted: [...new Set([child, ...structure.loopOf(child)])].map((member) => [member, targeting[member]]),
      }),
    );
    const fitted = await fitSlopes(dataset, families, ask);
    // Series that are calm and wild together would all seem to act on each other's spread. Their innovations do not.
    const evened = state.time?.history.turbulence
      ? await fitSlopes(state.dataset, families.map(withinRow), ask)
      : undefined;
    const sized = <Evidence extends EdgeAttributes>(evidence: Evidence, link?: Link): Evidence => {
      if (!link) return evidence;
      const found = effectIn(fitted, link);
      const actsOn = evidence.actsOn ?? effectIn(evened, link)?.actsOn ?? found?.actsOn;
      // Beside a hidden cause of both ends, a slope with no instrument is that cause's as much as the arrow's.
      const isEntangled = link.source.lag === 0 && structure.entangledWith(link.target).includes(link.source.variable);
      return { ...evidence, ...(!isEntangled && found), ...(actsOn && { actsOn }) };
    };
    const nodeAttributes = withLevelNames(state);
    for (const [child, { forecast }] of fitted) {
      const { name } = dataset.variables[child];
      if (forecast) nodeAttributes.set(name, { ...nodeAttributes.get(name), forecast });
    }
    const remarks = [...fitted.values()].flatMap((own) => own.remarks);
    return {
      ...state,
      edges: state.edges.map((edge) =>
        isDirected(edge) ? { ...edge, evidence: sized(edge.evidence, linkOf(edge)) } : edge,
      ),
      attributes: {
        ...state.attributes,
        ...(feedback && { feedback: feedback.map((arrow) => sized(arrow, linkOf(arrow))) }),
      },
      nodeAttributes,
      notices: [...state.notices, ...slopeNotices(dataset, remarks)],
    };
  },
};
