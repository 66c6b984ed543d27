import { type ContextVariable, counted, listed } from "@causeflow/core";
import type { Ask, State } from "@causeflow/stage";
import { continuousVariables } from "../correlations.js";
import { LEAST_LOADED } from "../count.js";
import { centredWithin } from "../covariates.js";
import { findGroups } from "../tasks.js";

/** The state with a draw of each row's hidden group in its context, if the table has such groups. */
export async function withGroups<Own extends State>(state: Own, ask: Ask): Promise<Own> {
  const { dataset, settings } = state;
  // In a series, rows that are alike are a spell of time, which its past accounts for.
  if (settings.factors !== "auto" || dataset.design?.step || continuousVariables(dataset).length < LEAST_LOADED)
    return state;
  const [{ codes, groups }] = await ask.tasks(dataset, findGroups, [{}]);
  if (groups.length < 2) return state;
  const values = new Float64Array(codes);
  const drawn: ContextVariable = { name: "hidden group", kind: "categorical", role: "factor", values };
  const columns = [...new Set(groups.flatMap(({ shifts }) => Object.keys(shifts)))].sort();
  const message =
    `Accounted for ${counted(groups.length, "hidden group")} of rows, such as cell types or sites, which differ in ` +
    `${listed(columns)}. The links are those within the groups (--factors 0 turns this off).`;
  return {
    ...state,
    dataset: centredWithin({ ...dataset, context: [...(dataset.context ?? []), drawn] }, [values]),
    attributes: { ...state.attributes, groups },
    notices: [...state.notices, { code: "hidden-groups", message, columns }],
  };
}
