import { counted, InputError, listed, MIN_ROWS } from "@causeflow/core";
import type { Stage } from "@causeflow/stage";
import { withCovariates } from "../covariates.js";

export const accountForCovariates: Stage = {
  applies: ({ dataset }) => Boolean(dataset.context?.length),
  run(state) {
    const dataset = withCovariates(state.dataset);
    const columns = (dataset.context ?? []).map(({ name }) => name);
    if (dataset.rows - (dataset.spentDegrees ?? 0) < MIN_ROWS) {
      throw new InputError(
        `Accounting for ${listed(columns)} leaves too few rows to test: each level uses one up, and so does each missing cell.`,
      );
    }
    const lost = state.dataset.rows - dataset.rows;
    const message = `Left out ${counted(lost, "row")} with no value of ${listed(columns)}.`;
    const notices = lost > 0 ? [...state.notices, { code: "dropped-rows" as const, message, columns }] : state.notices;
    return { ...state, dataset, notices };
  },
};
