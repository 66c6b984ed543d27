import { counted, grouped, InputError, listed, MIN_ROWS, type Notice } from "@causeflow/core";
import { withTargetsFile } from "@causeflow/experiments";
import type { GivenGraph } from "@causeflow/graph";
import {
  compileKnowledge,
  findRegulators,
  laggedName,
  namesInRules,
  parseTetradKnowledge,
  type TimedNode,
} from "@causeflow/graph";
import { columnNames, deepestLag, type Prepared, prepare, prepareOptionsShape } from "@causeflow/prepare";
import { type Data, type Table, toTable } from "@causeflow/read";
import type { Host } from "@causeflow/stage";
import { initialState, levelsOf, type Settings, type State, settingsIn } from "@causeflow/stage";
import { combine, givenNotices } from "./given-graph.js";
import { withIdentities } from "./identities.js";
import { subsampleSize } from "./resampling/rows.js";

/** Checks everything that can be checked before the search. With a `given` graph, its nodes are the variables. */
export async function prepareStudy(data: Data, options: Settings, host: Host, given?: GivenGraph): Promise<State> {
  const table = toTable(data);
  const settings = withHeirs(await withTargetsFile(await withKnowledgeFile(options, host), host), table);
  const prepared = given
    ? prepareNodes(table, settings, given)
    : prepare(table, settingsIn(prepareOptionsShape, settings), namedIn(settings));
  const { dataset, notices } = prepared;
  assertCanResample(settings, dataset.rows);
  if (prepared.nodes.includes("hasOwnProperty")) {
    throw new InputError(
      'graphology cannot link a node called "hasOwnProperty". Rename that column, or leave it out with --exclude.',
    );
  }
  const nodes = timedNodes(prepared);
  const knowledge = compileKnowledge(settings, nodes);
  const premises = {
    dataset,
    nodes,
    ...(given ? combine(given, knowledge, prepared.nodes) : { knowledge: withIdentities(knowledge, dataset, nodes) }),
  };
  return {
    ...initialState(premises, settings, [...notices, ...regulatorNotices(settings, nodes)]),
    nodeAttributes: prepared.nodeAttributes,
    levels: levelsOf(table, prepared),
  };
}

/** A symbol that several genes share stands for each of them. */
function withHeirs(settings: Settings, { aliases }: Table): Settings {
  const spelled = { ...settings };
  for (const option of ["regulators", "around"] as const) {
    const names = settings[option];
    if (names)
      spelled[option] = names.flatMap((name) => (aliases.get(name)?.length ? (aliases.get(name) ?? []) : name));
  }
  return spelled;
}

/** The columns that the settings give a part to play. */
function namedIn({ regulators = [], around = [], instruments = [], require = [], targets = {} }: Settings): string[] {
  const ends = namesInRules([...instruments, ...require]);
  return [...regulators, ...around, ...[...ends, ...Object.values(targets).flat()].filter((name) => name !== "*")];
}

async function withKnowledgeFile({ knowledge: path, ...settings }: Settings, host: Host): Promise<Settings> {
  if (path === undefined) return settings;
  const file = parseTetradKnowledge(await host.readText(path));
  if (file.tiers.length > 0 && settings.tiers?.length)
    throw new InputError("Give tiers in the knowledge file or with --tiers, not both.");
  return {
    ...settings,
    require: [...file.require, ...(settings.require ?? [])],
    forbid: [...file.forbid, ...(settings.forbid ?? [])],
    tiers: [...file.tiers, ...(settings.tiers ?? [])],
  };
}

function prepareNodes(data: Data, settings: Settings, given: GivenGraph): Prepared {
  const table = toTable(data);
  const lags = Array.from({ length: deepestLag(settings) + 1 }, (_, lag) => lag);
  const sources = new Map(
    columnNames(table, settingsIn(prepareOptionsShape, settings)).flatMap((name) =>
      lags.map((lag) => [laggedName(name, lag), name]),
    ),
  );
  const names = given.nodes.map((node) => node.key);
  const assertAll = (holds: (name: string) => boolean, complaint: string): void => {
    const others = names.filter((name) => !holds(name));
    if (others.length > 0) throw new InputError(`The graph has ${listed(others)}, which ${complaint}.`);
  };
  const isLagged = names.some((name) => !sources.has(name) && /_lag\d+$/.test(name));
  assertAll(
    (name) => sources.has(name),
    `the data has no column for${isLagged ? " (--lags makes lagged copies)" : ""}`,
  );
  const columns = names.flatMap((name) => sources.get(name) ?? []);
  const prepared = prepare(table, { ...settingsIn(prepareOptionsShape, settings), columns });
  const variables = new Set(prepared.nodes);
  assertAll((name) => variables.has(name), "the analysis leaves out as excluded, dates or identifiers");
  return { ...prepared, notices: [...prepared.notices, ...givenNotices(given)] };
}

function timedNodes({ nodes, lags }: Prepared): TimedNode[] {
  return nodes.map((name) => {
    const lag = lags.get(name) ?? 0;
    return { name, lag, column: name.slice(0, name.length - laggedName("", lag).length) };
  });
}

function assertCanResample({ resamples, minStability, test, scorer }: Settings, rows: number): void {
  if (minStability !== undefined && !resamples)
    throw new InputError("--min-stability needs --resamples, such as --resamples 100.");
  if (!resamples) return;
  if (typeof test === "function" || scorer) {
    throw new InputError("A test or scorer of your own is not told which rows to use, so it cannot go with resamples.");
  }
  if (subsampleSize(rows) < MIN_ROWS) {
    throw new InputError(
      `Subsamples of ${rows} rows would have ${subsampleSize(rows)}, and a test needs ${MIN_ROWS}. Leave out --resamples.`,
    );
  }
}

function regulatorNotices({ regulators }: Settings, nodes: readonly TimedNode[]): Notice[] {
  if (!regulators) return [];
  const { found, absent } = findRegulators(regulators, nodes);
  if (found.size === 0) {
    throw new InputError(
      `None of the regulators (${listed(absent)}) is among the variables (${listed(nodes.map(({ name }) => name))}).`,
    );
  }
  const lacking =
    absent.length > 0 ? ` The variables lack ${grouped(absent.length)} of those named: ${listed(absent)}.` : "";
  return [
    { code: "regulators", message: `Only ${counted(found.size, "regulator")} may be causes.${lacking}`, columns: [] },
  ];
}
