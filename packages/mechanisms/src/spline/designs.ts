import type { RowSet } from "@causeflow/core";
import { addProduct, copyScaled, crossProduct, gram, multiplyRows, Panel, withPanels } from "@causeflow/numerics";
import { type Entrance, EXOTIC, type InputCost, Regression } from "@causeflow/regression";
import type { ModelColumns } from "./columns.js";
import type { Scale } from "./scales.js";

/** A line, a smooth curve, or a wavy one. */
const SPLINE_STEPS = [1, 4, 8];
/** In nats: the product of two parents is offered to a fit if by itself it would gain this much. */
const PROMISING_PRODUCT = 0.75;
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

/** By the columns that a spline has. */
const STEPS_UP_TO = Array.from({ length: 1 + Math.max(...SPLINE_STEPS) }, (_, available) =>
  [...new Set(SPLINE_STEPS.map((step) => Math.min(step, available)))].filter((step) => step > 0),
);

function stepsUpTo(available: number, categorical: boolean): number[] {
  return categorical && available > 0 ? [available] : STEPS_UP_TO[available];
}

function fill(panel: Panel, columns: readonly Float32Array[], { picked }: RowSet): Panel {
  for (let index = 0; index < panel.columns; index++) panel.set(index, columns[index], picked);
  return panel;
}

/** A spline of each parent on one scale, beside the `fixed` columns. `start` says how each term enters. */
function splinesOf(
  { columns, parents, rows }: Family,
  scale: Scale,
  fixed: readonly Float32Array[],
  spare: number,
  start: (steps: number[]) => Entrance,
): { regression: Regression; panels: Panel[] } {
  const bases = parents.map((parent) => columns.basisOf(parent, scale));
  const capacity = bases.reduce((sum, { length }) => sum + length, fixed.length + spare);
  const regression = new Regression(rows.count, capacity, columns.products);
  const onRows = columns.nameOfRows(rows);
  // The constant, with or without the context, has a name below those of the variables.
  fill(regression.addFixed(fixed.length, -1 - 2 * onRows - Math.sign(fixed.length)), fixed, rows);
  const panels = parents.map((parent, index) => {
    const steps = stepsUpTo(bases[index].length, columns.traitsOf(parent).categorical);
    const name = columns.nameOf(parent, scale, onRows);
    return fill(regression.add([parent], steps, start(steps), name), bases[index], rows);
  });
  return { regression, panels };
}

/** A model of a variable's mean: a spline of each parent, and products of pairs of them. */
export class LocationDesign {
  readonly regression: Regression;
  private readonly lines: { parent: number; line: Panel }[];

  constructor(family: Family) {
    const { columns, parents, scale, keepParents } = family;
    const { trends } = columns.features.context;
    const { regression, panels } = splinesOf(family, scale, trends, parents.length + LINK_COLUMNS, (steps) => ({
      used: steps[1] ?? steps[0] ?? 0,
      kept: keepParents ? (steps[0] ?? 0) : 0,
      exotic: false,
    }));
    this.regression = regression;
    this.lines = panels.flatMap((panel, at) =>
      panel.columns > 0 ? { parent: parents[at], line: panel.slice(0, 1) } : [],
    );
  }

  /** Fits the splines, and then with them the products that go with what they leave. */
  fit(out: Panel, response: Panel, inputCost: InputCost): void {
    this.regression.fit(out, response, inputCost);
    if (this.addProducts(response, out)) this.regression.fit(out, response, inputCost);
  }

  /** Pairs grow as the square of the parents, so only the likeliest get a term. Says whether any did. */
  addProducts(response: Panel, fitted: Panel): boolean {
    const { lines } = this;
    if (lines.length < 2) return false;
    const likeliest = withPanels(() => {
      const both = Panel.allocate(response.rows, 2);
      const [left, product] = [both.slice(0, 1), both.slice(1)];
      copyScaled(left, response);
      addProduct(left, fitted, [-1]);
      const [energy] = gram(left);
      return lines.flatMap((second, at) =>
        lines.slice(0, at).map((first) => {
          multiplyRows(product, first.line, second.line);
          const sums = crossProduct(both, product);
          return { first, second, gain: (response.rows * sums[0] ** 2) / (2 * sums[1] * energy) };
        }),
      );
    })
      .filter(({ gain }) => gain > PROMISING_PRODUCT)
      .sort((a, b) => b.gain - a.gain)
      .slice(0, lines.length);
    for (const { first, second } of likeliest)
      multiplyRows(this.regression.add([first.parent, second.parent], [1]), first.line, second.line);
    return likeliest.length > 0;
  }
}

/** A spline of each parent's ranks, which unlike its values cannot run away in the tails. */
export function scaleDesign(family: Family): Regression {
  return splinesOf(family, "rank", [], LINK_COLUMNS, () => EXOTIC).regression;
}
