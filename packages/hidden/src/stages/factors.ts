import { counted, type Dataset, type Factor, InputError, listed } from "@causeflow/core";
import type { Ask, Stage, State } from "@causeflow/stage";
import { continuousVariables, parentsOfAll } from "../correlations.js";
import { LEAST_LOADED } from "../count.js";
import { withCovariates } from "../covariates.js";
import { asContext } from "../draw.js";
import type { PlainModel, Treatment } from "../pathways.js";
import { countFactors, drawFactors, dropPathways, findGroups } from "../tasks.js";
import { withGroups } from "./groups.js";

/** Hidden factors that a run has found. */
export interface Hidden {
  /** The data set without them. */
  bare: Dataset;
  reach: number[][];
  /** How many draws have been made. */
  round: number;
}

export interface FactorState extends State {
  hidden?: Hidden;
}

async function withDraw(state: FactorState, hidden: Hidden, parents: number[][], ask: Ask): Promise<FactorState> {
  const { bare, reach, round } = hidden;
  const [{ draw, factors }] = await ask.tasks(bare, drawFactors, [
    { start: reach, parents, round, describe: !state.subsample },
  ]);
  return {
    ...state,
    hidden: { ...hidden, round: round + 1 },
    dataset: { ...bare, context: [...(bare.context ?? []), ...asContext(draw)] },
    attributes: { ...state.attributes, factors },
    notices: [...state.notices.filter(({ code }) => code !== "hidden-common-cause"), factorNotice(factors)],
  };
}

function factorNotice(factors: readonly Factor[]): State["notices"][number] {
  const columns = [...new Set(factors.flatMap(({ loadings }) => Object.keys(loadings)))].sort();
  const share = Math.round(100 * factors.reduce((sum, factor) => sum + factor.share, 0));
  const message =
    `Accounted for ${counted(factors.length, "hidden factor")}, such as a market or a batch, behind ${share}% of the ` +
    `variance, in ${listed(columns)}. The links are those that remain (--factors 0 turns this off).`;
  return { code: "hidden-common-cause", message, columns };
}

/** The reach of the model's factors, less those that the experiments' named targets drive. */
async function undriven(model: PlainModel, { dataset, observed, attributes }: State, ask: Ask): Promise<number[][]> {
  const positions = new Map(observed.variables.map(({ name }, at) => [name, at]));
  const treatments = new Map<string, Treatment>();
  for (const condition of attributes.conditions ?? []) {
    const targets = condition.targets.flatMap((name) => positions.get(name) ?? []).sort((a, b) => a - b);
    const level = observed.design?.condition?.levels.indexOf(condition.level) ?? -1;
    if (targets.length === 0 || level < 0) continue;
    treatments.set(`${targets}`, { targets, levels: [...(treatments.get(`${targets}`)?.levels ?? []), level] });
  }
  const members = model.members.flatMap((member) => positions.get(dataset.variables[member].name) ?? []);
  if (model.reach.length === 0 || treatments.size === 0 || members.length < model.members.length) return model.reach;
  const input = { model: { ...model, members }, treatments: [...treatments.values()] };
  return (await ask.tasks(withCovariates(observed), dropPathways, [input]))[0];
}

export const accountForFactors: Stage<FactorState> = {
  name: "factors",
  tasks: [findGroups, countFactors, dropPathways, drawFactors],
  // A caller's own test sees the caller's own data, which a factor of ours is not in.
  applies: ({ dataset, observed, settings: { factors, test } }) =>
    typeof test !== "function" &&
    (factors === "auto" ? continuousVariables(dataset).length >= (observed.hasFactor ? 1 : LEAST_LOADED) : factors > 0),
  async run(before, ask) {
    const state = await withGroups(before, ask);
    const wanted = state.settings.factors;
    const { dataset } = state;
    const columns = continuousVariables(dataset).length;
    if (wanted !== "auto" && 2 * wanted >= columns) {
      throw new InputError(
        `--factors ${wanted} needs more than ${2 * wanted} continuous columns, and there are ${columns}.`,
      );
    }
    const onlyBroad = Boolean(state.knowledge.causes) || dataset.variables.some((variable) => variable.counted);
    const least = Number(Boolean(state.observed.hasFactor));
    const [model] = await ask.tasks(dataset, countFactors, [{ wanted, least, onlyBroad }]);
    const reach = wanted === "auto" ? await undriven(model, state, ask) : model.reach;
    const parents = parentsOfAll(dataset, model.members, model.equations);
    return reach.length > 0 ? withDraw(state, { bare: dataset, reach, round: 0 }, parents, ask) : state;
  },
};

/** The hidden causes drawn afresh, given the parents that a search has found for each variable. */
export async function redrawn(state: FactorState, parents: number[][], ask: Ask): Promise<FactorState> {
  const { hidden } = state;
  // A search of one neighbourhood lacks the rest of the graph.
  return hidden?.bare.variables.length === parents.length ? withDraw(state, hidden, parents, ask) : state;
}
