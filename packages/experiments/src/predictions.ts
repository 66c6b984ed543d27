// Holds the finished graph against the experiments: each condition's targets are set where it put them, and the
// arrows carry that to the other variables.

import type { ConditionReport } from "@causeflow/core";
import { type Arrow, ascending, type Edge, isDirected, topologicalOrder } from "@causeflow/graph";
import type { Experiment, ExperimentColumns } from "./experiment.js";
import { sumBy } from "./profile.js";
import type { Totals } from "./totals.js";

const twoPlaces = (value: number): number => Number(value.toFixed(2)) || 0;

/** Each variable's parents, among those whose shifts were measured. */
export function parentsIn(edges: readonly Edge[], { variables }: Experiment, { profiles }: Totals): number[][] {
  const positions = new Map(variables.flatMap(({ name }, at) => (profiles[at] ? [[name, at] as const] : [])));
  const parents = variables.map((): number[] => []);
  for (const edge of edges.filter(isDirected)) {
    const [source, target] = [positions.get(edge.source), positions.get(edge.target)];
    if (source !== undefined && target !== undefined) parents[target].push(source);
  }
  return parents.map(ascending);
}

/** The child's slope on each parent, outside the levels that are named for it. */
export function slopesOf(columns: ExperimentColumns, child: number, parents: readonly number[]): number[] {
  const { codes, namedIn } = columns.experiment;
  const response = columns
    .adjusted(child)
    .map((value, row) => (namedIn[child].includes(codes[row]) ? Number.NaN : value));
  return columns.slopes(
    response,
    parents.map((parent) => columns.adjusted(parent)),
  );
}

export interface LinearGraph {
  parents: readonly (readonly number[])[];
  slopes: readonly (readonly number[])[];
}

/** Gives a level's measured and predicted shifts, where either is clear, and the share of them that was foreseen. */
export function predictor(
  { variables }: Experiment,
  totals: Totals,
  { parents, slopes }: LinearGraph,
): (level: number, targets: readonly string[]) => Pick<ConditionReport, "shifts" | "explained"> {
  const arrows = parents.flatMap((own, child) => own.map((parent): Arrow => [parent, child]));
  const order = [...topologicalOrder(variables.length, arrows)];
  return (level, targets) => {
    const moves = new Float64Array(variables.length);
    const shifts = order.flatMap((variable) => {
      const [{ name }, total] = [variables[variable], totals.within([level], variable)];
      const spread = totals.profiles[variable]?.spread ?? 1;
      moves[variable] = targets.includes(name)
        ? spread * (total?.shift ?? 0)
        : parents[variable].reduce((sum, parent, at) => sum + slopes[variable][at] * moves[parent], 0);
      const predicted = moves[variable] / spread;
      if (!total || targets.includes(name)) return [];
      const isClear = Math.max(Math.abs(total.score), Math.abs(predicted) / total.error) > totals.clear;
      return isClear ? [{ variable: name, measured: twoPlaces(total.shift), predicted: twoPlaces(predicted) }] : [];
    });
    if (shifts.length === 0) return {};
    const missed = sumBy(shifts, ({ measured, predicted }) => (measured - predicted) ** 2);
    const explained = twoPlaces(Math.max(0, 1 - missed / sumBy(shifts, ({ measured }) => measured ** 2)));
    return { shifts: shifts.sort((a, b) => (a.variable < b.variable ? -1 : 1)), explained };
  };
}
