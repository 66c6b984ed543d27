// Experiments. Before the search their differences are taken out, so that they make no links; after it they are the
// best evidence of direction.

import type { ConditionReport } from "@causeflow/core";
import { type ContextVariable, type Dataset, gather, gatherRows, InputError } from "@causeflow/core";
import { restrictKnowledge } from "@causeflow/graph";
import { limitsOf } from "@causeflow/search";
import type { Host, Settings, Stage, State } from "@causeflow/stage";
import { keepsLinks } from "@causeflow/stage";
import { escapeQuestions, withEscapes } from "./escapes.js";
import { type Experiment, experimentOf, strataOf } from "./experiment.js";
import { linksOf, weighedFindings } from "./findings.js";
import { measureMoves } from "./movers.js";
import { type Plan, planConditions } from "./plan.js";
import { parentsIn, predictor } from "./predictions.js";
import {
  escapeNotices,
  fixedColumnsNotices,
  planNotice,
  reportConditions,
  targetNotices,
  thinNotice,
  withTargets,
} from "./report.js";
import { parseTargets } from "./targets-file.js";
import { askTotals, causeShifts, escapes, familyShifts, familySlopes, profiles, remembering } from "./tasks.js";
import type { Totals } from "./totals.js";
import { weigh } from "./weigh.js";

export interface ExperimentState extends State {
  /** The data before the conditions' differences were taken out, and what is known of each level. */
  conditions?: { experiment: Experiment; plans: Plan[]; totals: Totals; reports: ConditionReport[] };
}

const ESCAPED: Plan = { level: "escaped", named: [], control: true };

/** The rows that the search will keep: those with a condition and every covariate. */
function labelledRows(dataset: Dataset, codes: Float64Array): number[] {
  const labels = [codes, ...(dataset.context ?? []).map(({ values }) => values)];
  return [...codes.keys()].filter((row) => !labels.some((values) => Number.isNaN(values[row])));
}

function reported(state: ExperimentState, conditions: NonNullable<ExperimentState["conditions"]>): ExperimentState {
  const shown = conditions.reports.filter(({ rows }) => rows > 0);
  return { ...state, conditions, attributes: { ...state.attributes, conditions: shown } };
}

/** Makes the condition a covariate, within whose levels a later stage centres every variable, if the rows allow it. */
export const accountForConditions: Stage<ExperimentState> = {
  name: "conditions",
  tasks: [profiles, escapes],
  applies: ({ dataset }) => Boolean(dataset.design?.condition),
  async run(state, ask) {
    const { dataset, nodes, settings } = state;
    const condition = dataset.design?.condition;
    if (!condition) return state;
    const { name, codes } = condition;
    const columns = nodes.filter(({ lag }) => lag === 0).map(({ name }) => name);
    const targets = typeof settings.targets === "object" ? settings.targets : undefined;
    const { plans, notices } = planConditions(condition, columns, targets);
    const kept = labelledRows(dataset, codes);
    const labelled = experimentOf(
      kept.length < dataset.rows ? gatherRows(dataset, kept) : dataset,
      gather(codes, kept),
      plans,
    );
    const first = await askTotals(ask, labelled);
    const escaped = (await ask.tasks(labelled, escapes, escapeQuestions(labelled, first))).flat();
    const experiment = escaped.length > 0 ? withEscapes(labelled, escaped) : labelled;
    const totals = escaped.length > 0 ? await askTotals(ask, experiment) : first;
    const reports = reportConditions(labelled, plans, escaped);

    const values = codes.slice();
    for (const [at, level] of strataOf(experiment).entries()) values[kept[at]] = level;
    const covariate: ContextVariable = { name, values, kind: "categorical", role: "context" };
    const cautions = labelled.isThin ? [thinNotice(name)] : fixedColumnsNotices(labelled);
    return {
      ...reported(state, { experiment, plans: escaped.length > 0 ? [...plans, ESCAPED] : plans, totals, reports }),
      dataset: { ...dataset, context: [...(dataset.context ?? []), covariate] },
      notices: [...state.notices, planNotice(name, plans), ...notices, ...cautions, ...escapeNotices(reports)],
    };
  },
};

/** Hidden factors were found after the experiment was set aside, on the same rows. */
function withFactors(experiment: Experiment, { rows, context = [] }: Dataset): Experiment {
  const factors = rows === experiment.rows ? context.filter(({ role }) => role === "factor") : [];
  return { ...experiment, context: [...(experiment.context ?? []), ...factors] };
}

export const weighInterventions: Stage<ExperimentState> = {
  name: "interventions",
  tasks: [familyShifts, causeShifts],
  applies: ({ conditions }) => (conditions?.plans.length ?? 0) > 1,
  async run(state, ask) {
    const { conditions, nodes, settings } = state;
    if (!conditions) return state;
    ask.ifStopped(() => ({
      ...state,
      undone: "The search had finished, but the conditions had directed no arrow yet.",
    }));
    const experiment = withFactors(conditions.experiment, state.dataset);
    const positions = new Map(nodes.map(({ name }, at) => [name, at]));
    const kept = experiment.variables.map(({ name }) => positions.get(name) ?? -1);
    const links = linksOf(state.edges, experiment);
    const { totals, plans } = conditions;
    const knowledge = restrictKnowledge(state.knowledge, kept);
    const weighed = await weigh({
      experiment,
      totals,
      links: [...links.known.values()].map(({ prior }) => prior),
      knowledge,
      fixedLinks: state.links !== undefined || typeof settings.test === "function",
      alpha: limitsOf(kept.length, settings).alpha,
      askFamilies: remembering(ask, experiment, familyShifts),
      askCauses: remembering(ask, experiment, causeShifts),
    });
    const reports = withTargets(conditions.reports, experiment, weighed);
    const { edges, separations } = weighedFindings(state, conditions, links, weighed);
    const screen = { experiment, totals, knowledge, levels: plans.map(({ level }) => level) };
    return {
      ...reported(state, { ...conditions, reports }),
      edges: measureMoves(state, screen, edges, !keepsLinks(state)),
      separations,
      notices: [...state.notices, ...targetNotices(reports)],
    };
  },
};

/** Says how well the finished graph predicts each condition's shifts. */
export const predictShifts: Stage<ExperimentState> = {
  name: "interventions",
  tasks: [familySlopes],
  applies: ({ conditions, subsample, settings }) =>
    Boolean(conditions) && !subsample && !settings.stopAfter && !settings.around,
  async run(state, ask) {
    const { conditions, edges } = state;
    if (!conditions) return state;
    ask.ifStopped(() => ({ ...state, undone: "The graph is whole, but was not yet held against the conditions." }));
    const { experiment, totals } = conditions;
    const parents = parentsIn(edges, experiment, totals);
    const slopes = await ask.tasks(
      experiment,
      familySlopes,
      parents.map((own, child) => ({ child, parents: own })),
    );
    const predict = predictor(experiment, totals, { parents, slopes });
    const reports = conditions.reports.map((report, level) => ({ ...report, ...predict(level, report.targets) }));
    return reported(state, { ...conditions, reports });
  },
};

/** The settings with the content of a targets file in place of its path. */
export async function withTargetsFile(settings: Settings, host: Host): Promise<Settings> {
  const { targets, condition } = settings;
  if (targets === undefined) return settings;
  if (condition === undefined)
    throw new InputError("--targets needs --condition, the column that holds the conditions.");
  if (typeof targets !== "string") return settings;
  return { ...settings, targets: await parseTargets(await host.readText(targets), targets, condition) };
}
