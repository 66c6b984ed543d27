// A graph and its data, prepared as they were for the search, and ready for questions.
import type { ForecastGain } from "@causeflow/core";

import {
  type Dataset,
  FORMAT_VERSION,
  forecastSchema,
  type GraphAttributes,
  gather,
  graphAttributesSchema,
  type Notice,
  parseOptions,
} from "@causeflow/core";
import { withTargetsFile } from "@causeflow/experiments";
import type { GivenGraph } from "@causeflow/graph";
import { instrumentsAmong, knowledgeOptionsShape } from "@causeflow/graph";
import { deriveSeed } from "@causeflow/numerics";
import { columnNames, prepare, prepareOptionsShape } from "@causeflow/prepare";
import type { Table } from "@causeflow/read";
import type { Engine, Host } from "@causeflow/stage";
import {
  discoverOptions,
  discoverOptionsShape,
  type Levels,
  levelsOf,
  type Settings,
  settingsIn,
} from "@causeflow/stage";
import { pivotedValues, withEveryColumn } from "./columns.js";
import { withFoundContext } from "./context.js";
import { nodeSources, sourceOf, structureOf } from "./graph.js";
import { allowedBy, obeying, placed } from "./knowledge.js";
import { withOwnLevels } from "./levels.js";
import { FittedWorld } from "./model/fitted-world.js";
import type { Grounds } from "./model/grounds.js";
import { Readings } from "./model/readings.js";
import type { Input } from "./model/structure.js";
import type { EffectModelOptions } from "./questions.js";
import { targetingOf } from "./targets.js";
import { type Units, unitsOf } from "./units.js";
import { accountedFor, withFactorDraws } from "./worlds.js";

export interface EffectStudy extends Grounds {
  table: Table;
  /** The graph's columns, in its order. */
  columns: string[];
  /** Every such column is a variable here, and categories hold their own numbers. */
  dataset: Dataset;
  positions: ReadonlyMap<string, number>;
  sourceRows: Int32Array;
  levels: ReadonlyMap<string, Levels>;
  units: Units[];
  /** Whether the graph was made with lags. */
  timed: boolean;
  /** How many rows back a lead may lie. */
  depth: number;
  /** What a result says of each series' forecast. */
  forecasts: ReadonlyMap<string, ForecastGain>;
  /** The columns that the search left out as constants, copies or totals, so that their links are unknown. */
  unsearched: ReadonlySet<string>;
  notices: Notice[];
}

/** What a result says of its run. A caller's own graph says nothing. */
function recordOf({ attributes }: GivenGraph): Partial<GraphAttributes> {
  if (attributes.formatVersion !== FORMAT_VERSION) return {};
  return (
    graphAttributesSchema
      .pick({ options: true, factors: true, groups: true, conditions: true })
      .partial()
      .safeParse(attributes).data ?? {}
  );
}

/** The options that a result records, as far as they bear on the data, under those that are asked for now. */
export function settingsFor(graph: GivenGraph, asked: EffectModelOptions, host: Host): Promise<Settings> {
  const { seed, targets, factors } = discoverOptionsShape;
  const shape = { ...prepareOptionsShape, ...knowledgeOptionsShape, seed, targets, factors };
  const options = { ...settingsIn(shape, recordOf(graph).options ?? {}), ...settingsIn(shape, asked) };
  return withTargetsFile(parseOptions(discoverOptions, options), host);
}

/** A search that chose its own depth shows no more of it than its clear leads need. */
const LEAST_DEPTH = 2;

/** Whether a search found the graph's links, and so may have missed some. */
const wasSearched = ({ attributes }: GivenGraph): boolean =>
  attributes.formatVersion === FORMAT_VERSION && attributes.linksGiven !== true;

export async function studyEffects(
  engine: Engine,
  drawn: GivenGraph,
  table: Table,
  recorded: Settings,
  signal?: AbortSignal,
): Promise<EffectStudy> {
  const given = new Map(table.columns.map((column) => [column.name, column]));
  const isWide = drawn.nodes.every(({ key }) => sourceOf(key, (name) => given.has(name)));
  const names = isWide ? [...given.keys()] : columnNames(table, settingsIn(prepareOptionsShape, recorded));
  const isAsked = JSON.stringify(recorded.instruments) !== JSON.stringify(recordOf(drawn).options?.instruments);
  const named = instrumentsAmong(recorded.instruments, names, isAsked);
  const { graph, notices: overruled } = obeying(drawn, named);
  const sources = nodeSources(graph, new Set(names));
  const columns = [...new Set(Array.from(sources.values(), ({ column }) => column))];
  const deepest = [...sources.values()].reduce((most, { lag }) => Math.max(most, lag), 0);
  const settings = { ...recorded, lags: recorded.lags || deepest, columns, topVariance: undefined };
  const options = settingsIn(prepareOptionsShape, settings);
  const searched = prepare(table, options);
  const prepared = withEveryColumn(table, searched, columns, options);
  const { sourceRows, nodeAttributes, notices } = prepared;
  const { factors = [], groups = [], conditions = [] } = recordOf(graph);
  // The graph already says who leads whom.
  const state = await accountedFor(
    engine,
    searched,
    columns,
    { ...settings, lags: 0 },
    { hasGroups: groups.length > 0, signal },
  );
  const levels = levelsOf(table, prepared);
  const dataset = withOwnLevels({ ...withFoundContext(state), variables: prepared.dataset.variables }, levels);

  const positions = new Map(dataset.variables.map(({ name }, at) => [name, at]));
  const inputs = new Map(
    Array.from(sources, ([name, { column, lag }]): [string, Input] => [
      name,
      { variable: positions.get(column) ?? -1, lag },
    ]),
  );
  const timed = settings.lags !== 0;
  const readings = new Readings(dataset);
  const remembering = timed ? [...positions.values()].filter((variable) => readings.hasMemory(variable)) : [];
  const [instruments, found] = [placed(named, positions), wasSearched(graph)];
  const structure = structureOf(graph, inputs, remembering, { count: positions.size, instruments, found });
  const depth = timed ? Math.max(deepest, settings.lags === "auto" ? LEAST_DEPTH : settings.lags) : 0;

  const targeting = targetingOf(dataset, [...(state.attributes.conditions ?? []), ...conditions]);
  const worlds = withFactorDraws(dataset, state, structure, factors.length).map(
    (world, draw) => new FittedWorld(world, targeting, deriveSeed(settings.seed, "world", draw)),
  );
  const asGiven = isWide
    ? (name: string) => gather(given.get(name)?.values ?? new Float64Array(), sourceRows)
    : pivotedValues(table, prepared, columns, options);
  const units = unitsOf(
    dataset.variables.map(({ name, values }) => {
      const transform = levels.has(name) ? undefined : nodeAttributes?.get(name)?.transform;
      return { given: transform ? asGiven(name) : undefined, analysed: values, transform };
    }),
  );
  const linked = new Set(graph.edges.flatMap(({ source, target }) => [source, target]));
  const unsearched = new Set(
    graph.nodes.flatMap(({ key, attributes }) => (attributes.setAside === true && !linked.has(key) ? key : [])),
  );
  return {
    table,
    columns,
    dataset,
    positions,
    sourceRows,
    levels,
    units,
    structure,
    worlds,
    timed,
    unsearched,
    depth,
    forecasts: new Map(
      graph.nodes.flatMap(({ key, attributes }) =>
        forecastSchema.safeParse(attributes.forecast).success ? [[key, attributes.forecast]] : [],
      ),
    ),
    mayCause: found ? allowedBy(recorded, [...positions.keys()], depth, instruments) : undefined,
    notices: [...notices, ...overruled],
  };
}
