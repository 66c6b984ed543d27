import type { ContextVariable, Dataset } from "@causeflow/core";
import type { TimedState } from "@causeflow/time";
import { Past } from "@causeflow/time";
import type { Covariate } from "./model/readings.js";

/** The row of `observed` that each row of `searched` was made from. Stages drop rows. */
function originsOf(searched: Dataset, observed: Dataset): number[] {
  for (const key of ["fileOrder", "step"] as const) {
    const [theirs, ours] = [searched.design?.[key], observed.design?.[key]];
    if (!theirs || !ours) continue;
    const rows = new Map(Array.from(ours, (place, row) => [place, row]));
    return Array.from(theirs, (place) => rows.get(place) ?? -1);
  }
  const rows = Array.from({ length: observed.rows }, (_, row) => row);
  if (searched.rows === observed.rows) return rows;
  return rows.filter((row) => !observed.context?.some(({ values }) => Number.isNaN(values[row])));
}

/** What a stage found in the rows of `searched`, on those of `observed`. */
export function onObservedRows(
  found: readonly ContextVariable[],
  { observed, dataset: searched }: TimedState,
): ContextVariable[] {
  const origins = found.length > 0 ? originsOf(searched, observed) : [];
  return found.map((variable) => {
    const values = new Float64Array(observed.rows).fill(Number.NaN);
    for (const [row, origin] of origins.entries()) if (origin >= 0) values[origin] = variable.values[row];
    return { ...variable, values };
  });
}

export function withContext(dataset: Dataset, more: readonly ContextVariable[]): Dataset {
  return more.length > 0 ? { ...dataset, context: [...(dataset.context ?? []), ...more] } : dataset;
}

/** The trends and seasons that any of the series has. */
function calendarOf({ time }: TimedState): Covariate[] {
  if (!time?.history.patterns.length) return [];
  const { patterns } = new Past(time.history);
  const covariate = { kind: "continuous", role: "context", straight: true } as const;
  return time.history.patterns.flatMap((pattern) => {
    const { cycle, columns } = patterns[pattern];
    const bent = cycle === "trend" && columns.length > 1;
    return columns.map((column) => ({ ...covariate, name: cycle, bent, values: new Float64Array(column) }));
  });
}

/** The observed values, beside all else that the stages so far have found to move them. */
export function withFoundContext(state: TimedState): Dataset {
  const { context = [], design } = state.observed;
  const known = new Set([design?.condition?.name, ...context.map(({ name }) => name)]);
  const found = (state.dataset.context ?? []).filter(({ name, role }) => role === "factor" || !known.has(name));
  return withContext(state.observed, [...onObservedRows(found, state), ...calendarOf(state)]);
}
