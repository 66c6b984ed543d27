// A graph and its data, prepared as they were for the search, and ready for questions.

import {
  type Dataset,
  FORMAT_VERSION,
  type GraphAttributes,
  gather,
  graphAttributesSchema,
  InputError,
  listed,
  type Notice,
  parseOptions,
  type Variable,
} from "@causeflow/core";
import { withTargetsFile } from "@causeflow/experiments";
import type { GivenGraph } from "@causeflow/graph";
import { deriveSeed } from "@causeflow/numerics";
import {
  columnNames,
  type Prepared,
  type PrepareOptions,
  prepare,
  prepareColumns,
  prepareOptionsShape,
} from "@causeflow/prepare";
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
import { withFoundContext } from "./context.js";
import { nodeSources, refuseCycle, sourceOf, structureOf } from "./graph.js";
import { withOwnLevels } from "./levels.js";
import { FittedWorld } from "./model/fitted-world.js";
import { Readings } from "./model/readings.js";
import type { Input, Structure } from "./model/structure.js";
import type { EffectModelOptions } from "./questions.js";
import { targetingOf } from "./targets.js";
import { type Units, unitsOf } from "./units.js";
import { accountedFor, withFactorDraws } from "./worlds.js";

export interface EffectStudy {
  table: Table;
  /** The graph's columns, in its order. */
  columns: string[];
  /** Every such column is a variable here, and categories hold their own numbers. */
  dataset: Dataset;
  positions: ReadonlyMap<string, number>;
  sourceRows: Int32Array;
  levels: ReadonlyMap<string, Levels>;
  units: Units[];
  structure: Structure;
  /** One for each draw of the hidden factors. */
  worlds: FittedWorld[];
  /** Whether the graph was made with lags. */
  timed: boolean;
  /** The columns that the search left out as constants, copies or totals, so that their links are unknown. */
  unsearched: ReadonlySet<string>;
  notices: Notice[];
}

/** The search sets copies and exact totals aside, but a caller's graph may run through them. */
function withEveryColumn(table: Table, prepared: Prepared, columns: string[], options: PrepareOptions): Prepared {
  const { dataset, sourceRows, nodes } = prepared;
  const [offered, analysed] = [new Set(nodes), new Set(dataset.variables.map(({ name }) => name))];
  const unusable = columns.filter((name) => !offered.has(name));
  if (unusable.length > 0) {
    throw new InputError(
      `The graph has ${listed(unusable)}, which the analysis leaves out as covariates, conditions, dates or identifiers.`,
    );
  }
  if (columns.every((name) => analysed.has(name))) return prepared;
  const whole = prepareColumns(table, columns, options);
  const rows = new Map(Array.from(whole.sourceRows, (source, row) => [source, row]));
  const order = sourceRows.map((source) => rows.get(source) ?? -1);
  const rest = whole.variables
    .filter(({ name }) => !analysed.has(name))
    .map((variable): Variable => ({ ...variable, values: gather(variable.values, order) }));
  return { ...prepared, dataset: { ...dataset, variables: [...dataset.variables, ...rest] } };
}

/** What a result says of its run. A caller's own graph says nothing. */
function recordOf({ attributes }: GivenGraph): Partial<GraphAttributes> {
  if (attributes.formatVersion !== FORMAT_VERSION) return {};
  return (
    graphAttributesSchema.pick({ options: true, factors: true, conditions: true }).partial().safeParse(attributes)
      .data ?? {}
  );
}

/** The options that a result records, as far as they bear on the data, under those that are asked for now. */
export function settingsFor(graph: GivenGraph, asked: EffectModelOptions, host: Host): Promise<Settings> {
  const { seed, targets, factors } = discoverOptionsShape;
  const shape = { ...prepareOptionsShape, seed, targets, factors };
  const options = { ...settingsIn(shape, recordOf(graph).options ?? {}), ...settingsIn(shape, asked) };
  return withTargetsFile(parseOptions(discoverOptions, options), host);
}

export async function studyEffects(
  engine: Engine,
  graph: GivenGraph,
  table: Table,
  recorded: Settings,
): Promise<EffectStudy> {
  refuseCycle(graph);
  const given = new Map(table.columns.map((column) => [column.name, column]));
  const isWide = graph.nodes.every(({ key }) => sourceOf(key, (name) => given.has(name)));
  const names = isWide ? given.keys() : columnNames(table, settingsIn(prepareOptionsShape, recorded));
  const sources = nodeSources(graph, new Set(names));
  const columns = [...new Set(Array.from(sources.values(), ({ column }) => column))];
  const deepest = [...sources.values()].reduce((most, { lag }) => Math.max(most, lag), 0);
  const settings = { ...recorded, lags: recorded.lags || deepest, columns, topVariance: undefined };
  const options = settingsIn(prepareOptionsShape, settings);
  const searched = prepare(table, options);
  const prepared = withEveryColumn(table, searched, columns, options);
  const { sourceRows, nodeAttributes, notices } = prepared;
  // The graph already says who leads whom.
  const state = await accountedFor(engine, searched, columns, { ...settings, lags: 0 });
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
  const structure = structureOf(graph, inputs, positions.size, remembering);
  const { factors = [], conditions = [] } = recordOf(graph);
  const targeting = targetingOf(dataset, [...(state.attributes.conditions ?? []), ...conditions]);
  const worlds = withFactorDraws(dataset, state, structure, factors.length).map(
    (world, draw) => new FittedWorld(world, targeting, deriveSeed(settings.seed, "world", draw)),
  );
  const units = unitsOf(
    dataset.variables.map(({ name, values }) => {
      const [cells, transform] = [
        given.get(name)?.values,
        levels.has(name) ? undefined : nodeAttributes?.get(name)?.transform,
      ];
      return { given: cells && gather(cells, sourceRows), analysed: values, transform };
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
    notices,
  };
}
