// A frame as a data set: its variables, its covariates, and what is known of how its rows came about.

import type { ContextVariable, Dataset, Design, Variable } from "@causeflow/core";
import { type Frame, type KindedColumn, labelled } from "./frame.js";
import type { Layout } from "./layout.js";
import type { PrepareSettings } from "./options.js";
import { spansOf, timelineOf } from "./steps.js";
import { tableTransform } from "./transforms.js";
import { inContentOrder } from "./variable-order.js";

export function toVariable({ name, kind, values, counted, noiseShare, derived, held }: KindedColumn): Variable {
  return {
    name,
    kind,
    values,
    ...(counted && { counted, noiseShare }),
    ...(derived && { derived }),
    ...(held && { held }),
  };
}

function designOf(frame: Frame, layout: Layout, settings: PrepareSettings): Design {
  const [{ columns, sourceRows, steps }, { clock, subjects, isOneRowATime }] = [frame, layout];
  const condition = columns.find(({ role }) => role === "condition");
  const timeline = timelineOf(frame, layout);
  const isTimed = clock && isOneRowATime && !timeline.times.includes(Number.NaN);
  // Conditions come in blocks, and cells by cluster, which would pass for a series.
  const mayBeSeries =
    (!clock || isTimed) &&
    !steps &&
    !condition &&
    !columns.some(({ counted }) => counted) &&
    tableTransform(settings) !== "none";
  const span = isTimed && (steps || mayBeSeries) && spansOf(timeline);
  return {
    ...(clock?.type === "date" && { time: timeline.times }),
    ...(steps && { step: steps }),
    ...(span && { span }),
    ...(subjects && { series: timeline.subjects }),
    ...(condition && { condition: { name: condition.name, ...labelled(condition) } }),
    ...(mayBeSeries && { fileOrder: Float64Array.from(clock ? sourceRows.keys() : sourceRows) }),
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
