import type { RowSet } from "@causeflow/core";
import { multiplyRows, type Panel } from "@causeflow/numerics";
import { Regression } from "@causeflow/regression";
import type { ModelColumns } from "./columns.js";
import type { Scale } from "./scales.js";

/** A line, a smooth curve, or a wavy one. */
const SPLINE_STEPS = [1, 4, 8];
/** Pairs grow as the square of the parents, so only families this small get a product for each. */
const MAX_INTERACTING = 6;
/** Room for a later term in the fitted mean. */
export const LINK_COLUMNS = 4;

/** One variable's possible parents, and the rows and scale on which to fit them. */
export interface Family {
  columns: ModelColumns;
  child: number;
  parents: readonly number[];
  rows: RowSet;
  scale: Scale;
  /** Whether every parent keeps a straight-line term, free of cost. */
  keepParents: boolean;
  /** In nats, for each parent used. */
  parentCost: number;
}

function stepsUpTo(available: number, categorical: boolean): number[] {
  if (available === 0) return [];
  return categorical ? [available] : [...new Set(SPLINE_STEPS.map((step) => Math.min(step, available)))];
}

function fill(panel: Panel, columns: readonly Float32Array[], { picked }: RowSet): Panel {
  for (let index = 0; index < panel.columns; index++) panel.set(index, columns[index], picked);
  return panel;
}

/** A spline of each parent, and products of pairs of them. */
export function locationDesign({ columns, parents, rows, scale, keepParents }: Family): Regression {
  const bases = parents.map((parent) => columns.basisOf(parent, scale));
  const interacting = parents.length <= MAX_INTERACTING;
  const capacity = bases.flat().length + (interacting ? parents.length ** 2 : 0) + LINK_COLUMNS;
  const { trends } = columns.features.context;
  const regression = new Regression(rows.count, capacity + trends.length);
  if (trends.length > 0) fill(regression.addFixed(trends.length), trends, rows);
  const panels = parents.map((parent, index) => {
    const steps = stepsUpTo(bases[index].length, columns.traitsOf(parent).categorical);
    const start = { used: steps[1] ?? steps[0] ?? 0, kept: keepParents ? (steps[0] ?? 0) : 0 };
    return fill(regression.add([parent], steps, start), bases[index], rows);
  });
  for (let second = 1; interacting && second < parents.length; second++) {
    for (let first = 0; first < second; first++) {
      if (panels[first].columns === 0 || panels[second].columns === 0) continue;
      const product = regression.add([parents[first], parents[second]], [1], { exotic: true });
      multiplyRows(product, panels[first].slice(0, 1), panels[second].slice(0, 1));
    }
  }
  return regression;
}

/** A spline of each parent's ranks, which unlike its values cannot run away in the tails. */
export function scaleDesign({ columns, parents, rows }: Family): Regression {
  const bases = parents.map((parent) => columns.basisOf(parent, "rank"));
  const regression = new Regression(rows.count, bases.flat().length + LINK_COLUMNS);
  for (const [index, parent] of parents.entries()) {
    const steps = stepsUpTo(bases[index].length, columns.traitsOf(parent).categorical);
    fill(regression.add([parent], steps, { exotic: true }), bases[index], rows);
  }
  return regression;
}
