// A vector autoregression in reduced form, with resamples of its slopes and of its innovations' covariance.

import { gather, InputError, listed, MIN_ROWS, sequence } from "@causeflow/core";
import {
  createRandom,
  deriveSeed,
  gram,
  multiplyRows,
  Panel,
  standardize,
  variance,
  withPanels,
} from "@causeflow/numerics";
import { leastSquares, startsOf } from "@causeflow/regression";
import { plainTerms } from "../model/family.js";
import type { FittedWorld } from "../model/fitted-world.js";
import { straightTerms } from "../model/straight.js";
import type { Input } from "../model/structure.js";
import type { Work } from "../model/work.js";
import { mapped, spanning } from "../model/work.js";
import type { Members } from "./members.js";

/** How the past of one member acts on another. */
export interface Lead {
  from: number;
  lag: number;
  slope: number;
}

/** The system in one resample, or as it was fitted. Members go by their positions. */
export interface Dynamics {
  /** For each member. */
  leads: Lead[][];
  /** The products of the standardized innovations, row-major. */
  products: Float64Array;
}

export interface Autoregression {
  world: FittedWorld;
  members: number[];
  /** Of each member's innovations. */
  deviations: number[];
  /** For each resample, a sign for each row. */
  signs: Float32Array[];
  best: Dynamics;
  resampled: Dynamics[];
}

function signsOf({ seed, dataset }: FittedWorld, count: number): Float32Array[] {
  const random = createRandom(deriveSeed(seed, "signs"));
  return Array.from({ length: count }, () => new Float32Array(dataset.rows).map(() => 2 * random.below(2) - 1));
}

function fitEquation(
  world: FittedWorld,
  members: number[],
  child: number,
  parents: Input[],
  signs: Float32Array[],
): { leads: Lead[][]; innovations: Float64Array } {
  const family = world.neededFamily({ child, parents, partners: [], instrumented: [], lagged: true });
  const { rows, groups } = family;
  const terms = [...straightTerms(family, parents.length), ...plainTerms(family).slice(parents.length)];
  const values = gather(family.response, rows);
  const [deviation, starts] = [Math.sqrt(variance(values)), startsOf(terms)];
  const fit = leastSquares({ terms, groups, response: standardize(values), resampling: { signs, rows } });
  const leads = [fit.coefficients, ...fit.resampled].map((coefficients) =>
    parents.flatMap(({ variable, lag }, at) =>
      members.includes(variable)
        ? { from: members.indexOf(variable), lag, slope: (coefficients[starts[at]] * deviation) / terms[at].unit }
        : [],
    ),
  );
  const innovations = new Float64Array(family.response.length).fill(Number.NaN);
  for (const [at, row] of rows.entries()) innovations[row] = deviation * fit.residuals[at];
  return { leads, innovations };
}

/** A resample keeps the half of the rows whose sign is positive, which varies as much as the bootstrap's does. */
function productsOf(columns: Float32Array[], rows: Int32Array, signs?: Float32Array): Float64Array {
  return withPanels(() => {
    const panel = Panel.of(columns);
    if (signs)
      multiplyRows(panel, panel, Panel.of([new Float32Array(rows.length).map((_, at) => Number(signs[rows[at]] > 0))]));
    return gram(panel).slice();
  });
}

export function* fitAutoregression(
  world: FittedWorld,
  { members, inputs }: Members,
  resamples: number,
): Work<Autoregression> {
  const signs = signsOf(world, resamples);
  const equations = yield* spanning(
    0,
    0.7,
    mapped(members, (child, at) => fitEquation(world, members, child, inputs[at], signs)),
  );
  const rows = sequence(world.dataset.rows).filter((row) =>
    equations.every(({ innovations }) => !Number.isNaN(innovations[row])),
  );
  if (rows.length < MIN_ROWS) {
    throw new InputError(
      `Too few rows have all of ${listed(members.map((member) => world.dataset.variables[member].name))}, with their pasts.`,
    );
  }
  const innovations = equations.map((equation) => gather(equation.innovations, rows));
  const standard = innovations.map((own) => new Float32Array(standardize(own)));
  const [best, ...resampled] = yield* spanning(
    0.7,
    1,
    mapped([undefined, ...signs], (own, at) => ({
      leads: equations.map(({ leads }) => leads[at]),
      products: productsOf(standard, rows, own),
    })),
  );
  return {
    world,
    members,
    deviations: innovations.map((own) => Math.sqrt(variance(own)) || 1),
    signs,
    best,
    resampled,
  };
}

/** Each member's change in each period, given what is added to it from outside in that period. */
export function propagate(
  { leads }: Dynamics,
  pushes: readonly (Float64Array | undefined)[],
  periods: number,
): Float64Array[] {
  const path: Float64Array[] = [];
  for (let period = 0; period <= periods; period++) {
    const changes = pushes[period]?.slice() ?? new Float64Array(leads.length);
    for (let member = 0; member < leads.length; member++) {
      for (const { from, lag, slope } of leads[member])
        if (lag <= period) changes[member] += slope * path[period - lag][from];
    }
    path.push(changes);
  }
  return path;
}
