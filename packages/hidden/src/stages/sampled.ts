import type { Stage } from "@causeflow/stage";
import { centredWithin } from "../covariates.js";
import { accountForFactors } from "./factors.js";

/** Counting factors takes a search of the whole graph for each, yet this many variables show any that is broad. */
const SAMPLED_VARIABLES = 400;

/** For a run that searches no graph: the hidden causes that an even sample of a wide table's variables shows. */
export const accountForSampledFactors: Stage = {
  ...accountForFactors,
  async run(state, ask) {
    const { variables, context: known = [] } = state.dataset;
    const stride = Math.ceil(variables.length / SAMPLED_VARIABLES);
    const sample = { ...state.dataset, variables: variables.filter((_, at) => at % stride === 0) };
    const after = await accountForFactors.run({ ...state, dataset: sample }, ask);
    const { context = [] } = after.dataset;
    const groups = context.filter((each) => each.kind === "categorical" && !known.includes(each));
    const dataset = { ...state.dataset, context };
    return {
      ...after,
      dataset:
        groups.length > 0
          ? centredWithin(
              dataset,
              groups.map(({ values }) => values),
            )
          : dataset,
    };
  },
};
