// The variables' values: missing codes out, counts recognized, the most variable chosen, and each on its scale.

import { InputError, type Notice, noticeAbout, present, quoted, refuseAll } from "@causeflow/core";
import { variance } from "@causeflow/numerics";
import { type Column, faultsOf, namesOf, overdispersionOf } from "@causeflow/read";
import { type CountMatrix, findCounts } from "./counts.js";
import { amountsOf, type Rescaled, refuseNegatives, rescalerOf, toLogs, withNoise } from "./expression.js";
import type { Layout } from "./layout.js";
import type { ColumnTransform, PrepareSettings } from "./options.js";
import type { Roles } from "./roles.js";
import { keepTop } from "./select.js";
import { withoutSentinels } from "./sentinels.js";
import { columnTransforms, orderOf, tableTransform } from "./transforms.js";

/** Gives a function that sets a column's own transform: the user's, or under `auto` the one that its file declares. */
export function ownTransforms({ choose }: Layout, settings: PrepareSettings): (column: Column) => Rescaled {
  const asked = new Map<string, ColumnTransform>();
  for (const [pattern, kind] of columnTransforms(settings)) for (const name of choose([pattern])) asked.set(name, kind);
  const obeysFile = tableTransform(settings).startsWith("auto");
  return (column) => {
    const transform = asked.get(column.name) ?? (obeysFile ? column.transform : undefined);
    if (column.type !== "number" && (transform === "log" || orderOf(transform) > 0)) {
      throw new InputError(`Column ${quoted(column.name)} holds no numbers, so it cannot be turned into ${transform}.`);
    }
    if (transform === "log") refuseNegatives([column], "log");
    return { ...(transform === "log" ? toLogs(column) : column), transform };
  };
}

export function measure(
  { offered, wanted, overrides, condition, covariates }: Roles,
  layout: Layout,
  settings: PrepareSettings,
  notices: Notice[],
): { columns: Rescaled[]; matrix?: CountMatrix } {
  const overall = tableTransform(settings);
  const isNumeric = ({ type, fromSampleSheet }: Column): boolean => type === "number" && !fromSampleSheet;
  const isMeasured = (column: Column): boolean => isNumeric(column) && !overrides.categorical.has(column.name);
  const measured = offered.filter(isMeasured);
  const isPerMillion = overall.endsWith("cpm");
  const mayBeCounts = overall === "auto" || overall === "log" || isPerMillion;
  const isSeries = layout.isOneRowATime && layout.clock?.type === "date";
  const groupings = [...(condition ? [condition] : []), ...covariates.filter(({ kind }) => kind === "categorical")];
  const counting = {
    known: layout.depth,
    isDeclared: isPerMillion,
    isSeries,
    chosen: new Set(namesOf(wanted)),
    groupings,
  };
  const matrix = mayBeCounts ? findCounts(measured, counting) : undefined;
  refuseAll(faultsOf(isPerMillion ? [...wanted, ...measured] : wanted));
  const keptCodes = new Set([...layout.choose(settings.keepCodes ?? []), ...(matrix?.genes ?? [])]);
  const cleaned = withoutSentinels(isPerMillion ? offered : wanted, keptCodes, notices);
  const names = new Set(namesOf(wanted));
  const columns = cleaned.filter(({ name }) => names.has(name)).map(ownTransforms(layout, settings));
  const isOpen = (column: Column): boolean => isMeasured(column) && !column.transform;
  if (overall === "log" || isPerMillion) refuseNegatives((isPerMillion ? cleaned : columns).filter(isOpen), overall);
  const rescaler =
    rescalerOf(isPerMillion ? cleaned.filter(isMeasured) : measured, overall, matrix, layout.depth?.totals, notices) ??
    (overall === "auto" && !layout.clock ? amountsOf(measured, notices) : undefined);
  const rescaled = (column: Rescaled): Rescaled => {
    if (!rescaler || !isOpen(column)) return column;
    return matrix?.genes.has(column.name) ? withNoise(column, rescaler) : rescaler(column);
  };
  const ownLogs = namesOf(columns.filter(({ applied }) => applied));
  notices.push(...noticeAbout("log", "Turned into logarithms to base 2, of 1 more where there are zeros", ownLogs));
  if (!settings.topVariance) return { columns: columns.map(rescaled), matrix };
  // Text and sample-sheet columns do not compete, and beside counts no other column does.
  const competes = (column: Column): boolean => (matrix ? matrix.genes.has(column.name) : isNumeric(column));
  const rivals = columns.filter(competes);
  const scores = matrix
    ? overdispersionOf(
        rivals.map(({ values }) => values),
        matrix.totals,
      )
    : rivals.map((column) => variance(present(rescaled(column).values)));
  const how = matrix ? " beyond what their mean and the depth explain" : "";
  const kept = new Set(keepTop(rivals, settings.topVariance, scores, how, notices));
  const named = layout.choose(
    [...(settings.named ?? []), ...(condition?.levels ?? []).filter((level) => !level.includes("*"))],
    true,
  );
  return {
    columns: columns.filter((column) => kept.has(column) || named.has(column.name) || !competes(column)).map(rescaled),
    matrix,
  };
}
