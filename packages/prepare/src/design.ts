// A frame as a data set: its variables, its covariates, and what is known of how its rows came about.
import { type ContextVariable, type Dataset, type Design, gather, type Variable } from "@causeflow/core";
import { type Frame, type KindedColumn, labelled } from "./frame.js";
import type { Layout } from "./layout.js";
import type { PrepareSettings } from "./options.js";
import { tableTransform } from "./transforms.js";
import { inContentOrder } from "./variable-order.js";

export function toVariable({ name, kind, values, counted, noiseShare }: KindedColumn): Variable {
  return counted ? { name, kind, values, counted, noiseShare } : { name, kind, values };
}

function designOf(
  { columns, sourceRows, steps }: Frame,
  { clock, subjects }: Layout,
  settings: PrepareSettings,
): Design {
  const condition = columns.find(({ role }) => role === "condition");
  // Conditions come in blocks, and cells by cluster, which would pass for a series.
  const mayBeSeries =
    !clock && !steps && !condition && !columns.some(({ counted }) => counted) && tableTransform(settings) !== "none";
  return {
    ...(clock?.type === "date" && { time: gather(clock.values, sourceRows) }),
    ...(steps && { step: steps }),
    ...(subjects && { series: gather(subjects.values, sourceRows) }),
    ...(condition && { condition: { name: condition.name, ...labelled(condition) } }),
    ...(mayBeSeries && { fileOrder: Float64Array.from(sourceRows) }),
  };
}

/** With these variables, and its rows still in the frame's order. */
export function datasetOf(
  frame: Frame,
  variables: readonly KindedColumn[],
  layout: Layout,
  settings: PrepareSettings,
): Dataset {
  const covariates = frame.columns.filter(({ role }) => role === "context");
  const context = inContentOrder(covariates).map(
    (column): ContextVariable => ({ ...toVariable(column), role: "context" }),
  );
  return {
    rows: frame.sourceRows.length,
    variables: variables.map(toVariable),
    ...(context.length > 0 && { context }),
    design: designOf(frame, layout, settings),
  };
}
