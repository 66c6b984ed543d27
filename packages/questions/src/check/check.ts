// A caller's graph, held against the data.
//   prepare -> account as `discover` does -> the links within a row -> the leads -> the directions

import type { Notice } from "@causeflow/core";
import { InputError, noticeAbout, parseOptions, unknownColumn } from "@causeflow/core";
import type { Arrow, Diagram, GraphInput } from "@causeflow/graph";
import { diagramOf, pairName, placeNamed } from "@causeflow/graph";
import { columnNames, deepestLag, prepareOptionsShape } from "@causeflow/prepare";
import type { Data } from "@causeflow/read";
import { namesOf, toTable } from "@causeflow/read";
import type { Engine, Stage, State } from "@causeflow/stage";
import { rounded, settingsIn } from "@causeflow/stage";
import { addLeads } from "@causeflow/time";
import { Inquiry, searchSettings } from "../inquiry.js";
import type { CheckOptions } from "../options.js";
import { checkOptions } from "../options.js";
import { Claims } from "./claims.js";
import { judgeable, reversedAmong, skeletonOf } from "./directions.js";
import type { LeadCheck } from "./leads.js";
import { checkLeads, leadsIn, withLinks } from "./leads.js";
import type { GraphCheck } from "./result.js";
import { examinerOf, findMissing, statementsOf, testDrawnLinks } from "./statements.js";

const SPANS = { links: [0, 0.5], directions: [0.5, 0.99] } as const;
/** The data need a link that passes this level, the loosest at which `discover` keeps one. */
const NEEDED_LEVEL = 0.01;

interface CheckState extends State {
  /** The graph's variables that the tests can use. */
  measured?: ReadonlySet<string>;
  found?: LeadCheck;
}

function linksStage(diagram: Diagram, alpha: number): Stage<CheckState> {
  return {
    name: "check",
    async run(state, ask) {
      const names = namesOf(state.dataset.variables).filter((name) => diagram.columns.includes(name));
      const measured = new Set(names);
      const examine = examinerOf(state, ask);
      const tested = await examine(await statementsOf(new Claims(diagram, measured), names, ask));
      const missing = await findMissing(tested, alpha, examine);
      const drawn = await testDrawnLinks(diagram, measured, examine, ask);
      return { ...withLinks(state, diagram, missing), measured, found: { tested: tested.length, missing, drawn } };
    },
  };
}

function hiddenNotices(diagram: Diagram, columns: readonly string[]): Notice[] {
  const hidden = diagram.columns.filter((name) => !columns.includes(name));
  if (diagram.columns.length - hidden.length < 2) {
    const hint = hidden.length > 0 ? ` ${unknownColumn(hidden[0], columns)}` : "";
    throw new InputError(`Fewer than two of the graph's nodes are in the data, so there is nothing to check.${hint}`);
  }
  return noticeAbout("hidden-nodes", "Taken as hidden variables, since the data have no such column", hidden);
}

export async function checkOn(
  engine: Engine,
  graph: GraphInput,
  data: Data,
  options?: CheckOptions,
): Promise<GraphCheck> {
  const { alpha, lags: asked, ...own } = parseOptions(checkOptions, options);
  const inquiry = new Inquiry("check", own);
  const table = toTable(data);
  const all = columnNames(table, settingsIn(prepareOptionsShape, own));
  const drawnGraph = diagramOf(graph, (name) =>
    all.includes(name) ? { column: name, lag: 0 } : placeNamed(name, () => true),
  );
  // The accounting finds a result's factors again.
  const diagram = own.factors === 0 ? drawnGraph : { ...drawnGraph, factors: [] };
  const notices = hiddenNotices(diagram, all);
  const columns = diagram.columns.filter((name) => all.includes(name));
  const deepest = diagram.links.reduce((most, { lag }) => Math.max(most, lag), 0);
  const lags = asked === "auto" && deepest === 0 ? asked : Math.max(deepest, deepestLag({ lags: asked }));
  const settings = searchSettings(own, { lags });

  const prepared = await engine.study(table, { ...settings, columns });
  const variables = new Set(prepared.nodes.map(({ name }) => name));
  const required = leadsIn(diagram, variables).map((ends) =>
    ends.map((end) => prepared.nodes.findIndex(({ name }) => name === end)),
  );
  const study = {
    ...prepared,
    knowledge: { ...prepared.knowledge, required: required.map(([from, to]): Arrow => [from, to]) },
  };
  inquiry.announce(study.dataset.rows, columns);
  const stages = [...engine.accounting, linksStage(diagram, alpha), addLeads] as Stage<CheckState>[];
  const state = await engine.run<CheckState>(stages, study, inquiry.control(SPANS.links));
  const { measured = variables, found } = state;
  const claims = new Claims(diagram, measured);
  const parts = [found ?? [], checkLeads(state, diagram, claims, measured, alpha)].flat();

  const unsupported = parts.flatMap(({ drawn }) => drawn).filter(({ pValue }) => pValue > NEEDED_LEVEL);
  const needless = new Set(unsupported.map(({ source, target }) => pairName(source, target)));
  const arrows = judgeable(diagram, claims, measured).filter(
    ({ source, target }) => !needless.has(pairName(source, target)),
  );
  const skeleton = arrows.length > 0 && (await engine.study(table, settings, skeletonOf(diagram, measured)));
  const directed = skeleton
    ? await engine.run(engine.discovery, skeleton, inquiry.control(SPANS.directions))
    : undefined;
  const reversed = reversedAmong(arrows, directed?.edges ?? []);

  const missing = parts.flatMap((part) => part.missing).sort((a, b) => a.qValue - b.qValue);
  const tested = parts.reduce((sum, part) => sum + part.tested, 0);
  if (tested === 0) {
    const message =
      "The graph claims no independence among the measured variables, so no data could show a link to be missing.";
    notices.push({ code: "untestable", message, columns: [], grave: true });
  }
  return {
    fits: missing.length + reversed.length === 0,
    tested,
    missing,
    unsupported: unsupported
      .map((link) => ({ ...link, pValue: rounded(link.pValue) }))
      .sort((a, b) => b.pValue - a.pValue),
    reversed,
    notices: inquiry.finish([...notices, ...state.notices]),
  };
}
