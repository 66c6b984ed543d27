// Experiments. Before the search their differences are taken out, so that they make no links; after it they are the
// best evidence of direction.

import { type ContextVariable, type Dataset, gatherRows, InputError } from "@causeflow/core";
import { restrictKnowledge } from "@causeflow/graph";
import { limitsOf } from "@causeflow/search";
import type { Host, Settings, Stage, State } from "@causeflow/stage";
import { type Experiment, experimentOf } from "./experiment.js";
import { linksOf, weighedFindings } from "./findings.js";
import { type Plan, planConditions } from "./plan.js";
import { fixedColumnsNotices, planNotice, reportConditions, targetNotices, thinNotice } from "./report.js";
import { parseTargets } from "./targets-file.js";
import { askTotals, causeShifts, familyShifts, profiles, remembering } from "./tasks.js";
import { weigh } from "./weigh.js";

export interface ExperimentState extends State {
  /** The data before the conditions' differences were taken out, and what was known of each condition. */
  conditions?: { experiment: Experiment; plans: Plan[] };
}

/** The rows that the search will keep: those with a condition and every covariate. */
function labelledRows(dataset: Dataset, codes: Float64Array): Dataset {
  const labels = [codes, ...(dataset.context ?? []).map(({ values }) => values)];
  const kept = [...codes.keys()].filter((row) => !labels.some((values) => Number.isNaN(values[row])));
  return kept.length < dataset.rows ? gatherRows(dataset, kept) : dataset;
}

/** Makes the condition a covariate, within whose levels a later stage centres every variable, if the rows allow it. */
export const accountForConditions: Stage<ExperimentState> = {
  applies: ({ dataset }) => Boolean(dataset.design?.condition),
  run(state) {
    const { dataset, nodes, settings } = state;
    const condition = dataset.design?.condition;
    if (!condition) return state;
    const columns = nodes.filter(({ lag }) => lag === 0).map(({ name }) => name);
    const targets = typeof settings.targets === "object" ? settings.targets : undefined;
    const { plans, notices } = planConditions(condition, columns, targets);
    const labelled = labelledRows(dataset, condition.codes);
    const experiment = experimentOf(labelled, labelled.design?.condition?.codes ?? condition.codes, plans);
    const { name, codes: values } = condition;
    const covariate: ContextVariable = { name, values, kind: "categorical", role: "context" };
    return {
      ...state,
      dataset: experiment.isThin ? labelled : { ...dataset, context: [...(dataset.context ?? []), covariate] },
      conditions: { experiment, plans },
      attributes: { ...state.attributes, conditions: reportConditions(experiment, plans) },
      notices: [
        ...state.notices,
        planNotice(name, plans),
        ...notices,
        ...(experiment.isThin ? [thinNotice(name)] : fixedColumnsNotices(experiment)),
      ],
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
  tasks: [profiles, familyShifts, causeShifts],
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
    const weighed = await weigh({
      experiment,
      totals: await askTotals(ask, experiment),
      links: [...links.known.values()].map(({ prior }) => prior),
      knowledge: restrictKnowledge(state.knowledge, kept),
      fixedLinks: state.links !== undefined || typeof settings.test === "function",
      alpha: limitsOf(kept.length, settings).alpha,
      askFamilies: remembering(ask, experiment, familyShifts),
      askCauses: remembering(ask, experiment, causeShifts),
    });
    const reports = reportConditions(experiment, conditions.plans, weighed);
    return {
      ...state,
      ...weighedFindings(state, conditions, links, weighed),
      attributes: { ...state.attributes, conditions: reports },
      notices: [...state.notices, ...targetNotices(reports)],
    };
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
