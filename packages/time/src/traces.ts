// A hidden factor's past is known only by estimate. Where an effect leans on it, every series that could correct the
// estimate leads the effect a little.
import { normalQuantile, quantile, withPanels } from "@causeflow/numerics";
import type { Equation, Past, Term } from "./past.js";

/** How strong such traces get, as a share of the components' own strength, or of the effect's strongest lead. */
const TRACE_SHARE = 0.2;
const SHARE_OF_STRONGEST = 0.3;
/** This many other series show how much a series with no lead seems to lead. */
const PROBES = 24;
const LEAST_PROBES = 30;

export interface Traces {
  /** How much the effect leans on the components' past. */
  leaning: number;
  /** The p-values of other series' last step, given the leads that are too strong to be traces. */
  probes: number[];
}

export function measureTraces(past: Past, equation: Equation, strengths: readonly number[]): Traces {
  const { variables, components } = past.history;
  if (components.length === 0) return { leaning: 0, probes: [] };
  const { effect, terms, depth } = equation;
  const columns = past.componentsPast(1).flatMap((block) => block.columns);
  const today = past.sharedShocks(effect);
  return withPanels(() => {
    const without = past.baseFit({ ...equation, depth: 0 }).with([today, ...terms.map(past.blockOf)]);
    const { strength } = without.test(past.lagged(columns, 1));
    const leaning = strength / Math.sqrt(1 - strength ** 2);
    const bound = Math.max(TRACE_SHARE * leaning, SHARE_OF_STRONGEST * Math.max(0, ...strengths));
    const strong = terms.filter((_, at) => strengths[at] > bound);
    const fit = past.baseFit({ ...equation, depth }).with([today, ...strong.map(past.blockOf)]);
    const probes = variables
      .map((_, at): Term => ({ source: (effect + 1 + at) % variables.length, lag: 1, curved: false }))
      .filter(({ source }) => variables[source].shocks && !strong.some((term) => term.source === source))
      .slice(0, PROBES);
    return { leaning, probes: probes.map((term) => fit.test(past.blockOf(term)).pValue) };
  });
}

/**
 * How many times more than by chance the typical pair seems to lead, which a few real leads cannot change: the
 * inflation factor of genomic control (Devlin and Roeder, 1999).
 */
export function inflationOf(probes: readonly number[]): number {
  if (probes.length < LEAST_PROBES) return 1;
  return Math.max(1, squareOf(quantile(new Float64Array(probes).sort(), 0.5)) / squareOf(0.5));
}

/** The chi-square of one degree with this p-value; in the far tail, by its asymptote. */
function squareOf(pValue: number): number {
  if (pValue > 1e-10) return normalQuantile(pValue / 2) ** 2;
  const rough = -2 * Math.log(Math.max(pValue, Number.MIN_VALUE));
  return rough - Math.log((Math.PI * rough) / 2);
}
