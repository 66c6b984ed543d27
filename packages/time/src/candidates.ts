// The other series' past that helps to foretell a series: a sparse vector autoregression, one equation at a time.

import { sum } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import { type Choice, eliminate, Fit, selectForward } from "@causeflow/regression";
import { CURVE_SHARE } from "./own-past.js";
import { type Equation, isSameLead, type Lagged, type Past, type Term } from "./past.js";
import { LeadScreen, unitColumns } from "./screen.js";

const SHORTLIST = 8;
const MAX_SCREENINGS = 5;
/** An equation has one term for this many rows at the most, and never more than `MAX_TERMS`. */
const ROWS_PER_TERM = 15;
const MAX_TERMS = 24;
/** A curve has five times a line's columns, so it is tried only where the screen gives its bends this chi-square. */
const PROMISING_BEND = 7;

export interface LeadSearch {
  depth: number;
  /** The level of a line at lag 1. */
  level: number;
  /** Whether deeper lags need more evidence, as they do where nobody chose the depth. */
  tapered: boolean;
  /** Whether to look for curves, and for leads in the spread. */
  nonlinear: boolean;
}

export function choiceOf(past: Past, { level, tapered }: LeadSearch): Choice<Term> {
  return {
    blockOf: past.blockOf,
    levelOf: ({ lag, curved }) => (level * (curved ? CURVE_SHARE : 1)) / (tapered ? lag : 1),
  };
}

/** For each variable, what it has beyond the calendar and the components. */
export function screeningFeatures(past: Past): Float32Array[][] {
  const { variables, components } = past.history;
  const patterns = past.history.patterns.map((pattern) => past.patterns[pattern]);
  const shared = { columns: components.map(({ levels }) => levels) };
  return variables.map(({ nature, kind, responses, shocks }, source) => {
    if (nature === "clock") return [];
    const own = responses.map((values) =>
      withPanels(() =>
        Fit.of(values)
          .with([...patterns, shared])
          .residuals(),
      ),
    );
    const bends = kind === "categorical" ? [] : past.curveOf(source).slice(1);
    return unitColumns([
      ...[...own, ...(shocks ? [shocks] : [])].map((values) => past.calmed(source, values)),
      ...bends,
    ]);
  });
}

/** The screen's best leads, and those beside the `latest` terms: it underrates what resembles a term already chosen. */
function leadsToTry(ranked: readonly Lagged[], latest: readonly Lagged[], depth: number): Lagged[] {
  const near = latest.flatMap(({ source, lag }) => [lag - 1, lag, lag + 1].map((lag) => ({ source, lag })));
  return [...ranked, ...near].filter(
    (lead, at, all) => lead.lag >= 1 && lead.lag <= depth && all.findIndex((other) => isSameLead(lead, other)) === at,
  );
}

/** Extends an equation by forward selection, and then drops what later terms have made needless. */
export function findCandidates(
  past: Past,
  features: readonly (readonly Float32Array[])[],
  start: Equation,
  search: LeadSearch,
): Equation {
  const equation = { ...start, depth: search.depth };
  const choice = choiceOf(past, search);
  const formsOf = (lead: Lagged, screen: LeadScreen): Term[] => {
    const mayBend = search.nonlinear && past.history.variables[lead.source].kind === "continuous";
    const bends = mayBend ? past.curveOf(lead.source).length - 1 : 0;
    const isBent = bends > 0 && sum(screen.squaresOf(lead).slice(-bends)) > PROMISING_BEND;
    return (isBent ? [false, true] : [false]).map((curved) => ({ ...lead, curved }));
  };
  return withPanels(() => {
    const base = past.baseFit(equation).with([past.sharedShocks(equation.effect)]);
    const most = Math.min(MAX_TERMS, Math.ceil(base.rows.length / ROWS_PER_TERM));
    const kept = eliminate(base, start.terms, choice);
    let [fit, terms, latest] = [base, kept, kept];
    const isNew = (form: Term): boolean =>
      !terms.some((term) => isSameLead(term, form) && (term.curved || !form.curved));
    for (let round = 0; round < MAX_SCREENINGS; round++) {
      fit = fit.with(latest.map(past.blockOf));
      const screen = new LeadScreen(past, fit.weightedResiduals(), features, search.depth);
      const forms = leadsToTry(screen.best(SHORTLIST), latest, search.depth)
        .flatMap((lead) => formsOf(lead, screen))
        .filter(isNew);
      latest = selectForward(fit, forms, choice, most - terms.length);
      if (latest.length === 0) break;
      terms = [...terms, ...latest];
    }
    return { ...equation, terms: terms === kept ? kept : eliminate(base, terms, choice) };
  });
}
