// Which of an effect's candidate leads stand once its same-day causes are known.

import { withPanels } from "@causeflow/numerics";
import { type BlockTest, eliminate, type Fit, testEach } from "@causeflow/regression";
import type { Measures } from "@causeflow/stage";
import { surpriseIn } from "@causeflow/stage";
import { choiceOf, type LeadSearch } from "./candidates.js";
import { type Equation, isSameLead, type Lagged, type Past, type Term } from "./past.js";
import { LeadScreen } from "./screen.js";
import { findSpreadLeads, type SpreadFeatures } from "./spread.js";
import { measureTraces, type Traces } from "./traces.js";

/** Beside the chosen leads, this many of the next best are measured too, if they pass this level. */
const NEAR_MISSES = 2;
const NEAR_LEVEL = 0.02;
const SCREENED = 5;

export interface Lead {
  source: number;
  lag: number;
  actsOn: "mean" | "spread" | "both";
  pValue: number;
  strength: number;
  sign: number;
  rows: number;
  /** True where it fell short of the level. */
  missed: boolean;
  measures: Measures;
}

export interface MeasuredLeads extends Pick<Traces, "probes"> {
  leads: Lead[];
}

export interface LeadQuestion {
  equation: Equation;
  /** The same-day causes, and the other same-day neighbours that may be causes. */
  parents: readonly number[];
  neighbours: readonly number[];
  /** Leads to measure and keep, whatever the data say. */
  required: readonly Lagged[];
}

export const today = (source: number): Term => ({ source, lag: 0, curved: true });

/**
 * If the effect's noise has memory a, a cause with slope b leaves an echo of slope -ab one step later. That is no
 * further lead: it is the common factor of Hendry and Mizon (1978). This is 1 at just that slope.
 */
function echoOf(past: Past, base: Fit, terms: readonly Term[], term: Term, effect: number, test: BlockTest): number {
  const trio = [term, { source: effect, lag: 1 }, { source: term.source, lag: term.lag - 1 }];
  const isInTrio = (other: Term): boolean => trio.some((member) => isSameLead(member, other));
  const isKnown = trio.every((member) => terms.some((other) => isSameLead(member, other)));
  const isSingle = trio.every(({ source }) => past.history.variables[source].responses.length === 1);
  if (!isKnown || !isSingle || term.source === effect) return 0;
  const lines = trio.map((member) => past.blockOf({ ...member, curved: false }));
  const others = terms.filter((other) => !isInTrio(other)).map(past.blockOf);
  const [echo, memory, slope] = withPanels(() => base.with(others).coefficients(lines));
  const error = Math.abs(echo) / Math.sqrt(2 * test.surprise);
  return Math.exp(-(((echo + memory * slope) / (error + Math.abs(echo) / 4)) ** 2) / 2) || 0;
}

/** What more a search for leads needs, where it may look beyond the candidates. */
export interface LeadTools {
  features: readonly (readonly Float32Array[])[];
  spread?: SpreadFeatures;
}

/** The best of the leads that the fit lacks. */
function nearMisses(
  past: Past,
  fit: Fit,
  known: readonly Term[],
  dropped: readonly Term[],
  { features }: LeadTools,
  depth: number,
): Term[] {
  const screened = new LeadScreen(past, fit.weightedResiduals(), features, depth).best(SCREENED);
  return [...dropped, ...screened.map((lead) => ({ ...lead, curved: false }))]
    .filter((term, at, all) => ![...known, ...all.slice(0, at)].some((other) => isSameLead(term, other)))
    .map((term) => ({ term, pValue: fit.test(past.blockOf(term)).pValue }))
    .filter(({ pValue }) => pValue < NEAR_LEVEL)
    .sort((a, b) => a.pValue - b.pValue)
    .slice(0, NEAR_MISSES)
    .map(({ term }) => term);
}

/** One response's leads in the mean and, with `tools.spread`, in the spread. */
export function measureLeads(past: Past, question: LeadQuestion, search: LeadSearch, tools: LeadTools): MeasuredLeads {
  const { equation, parents, neighbours, required } = question;
  const { effect } = equation;
  const isRequired = (term: Term): boolean => required.some((lead) => isSameLead(lead, term));
  const untried = required.filter((lead) => !equation.terms.some((term) => isSameLead(lead, term)));
  const candidates = [...equation.terms, ...untried.map((lead) => ({ ...lead, curved: false }))];
  const { levelOf } = choiceOf(past, search);
  return withPanels(() => {
    const present = parents.map(today);
    const before = past.completeFit(equation, [...present, ...candidates]).with([past.sharedShocks(effect)]);
    const base = before.with(present.map(past.blockOf));
    const terms = eliminate(base, candidates, {
      blockOf: past.blockOf,
      levelOf: (term) => (isRequired(term) ? 1 : levelOf(term)),
    });
    const whole = base.with(terms.map(past.blockOf));
    const misses = nearMisses(past, whole, terms, candidates, tools, search.depth).filter(
      ({ source }) => source !== effect,
    );
    const open = neighbours.map((source) => past.blockOf(today(source)));
    // A lead is tested beside the others, and a near miss beside all of them.
    const testsIn = (fit: Fit): BlockTest[] =>
      withPanels(() => {
        const blocks = terms.map(past.blockOf);
        const all = misses.length > 0 ? fit.with(blocks) : fit;
        return [...testEach(fit, blocks), ...misses.map((miss) => all.test(past.blockOf(miss)))];
      });
    const tests = testsIn(base);
    const waries = open.length > 0 ? testsIn(base.with(open)) : tests;
    const alones = present.length > 0 ? testsIn(before) : tests;
    const leads = [...terms, ...misses].map((term, at): Lead => {
      const [test, wary, alone] = [tests[at], waries[at], alones[at]];
      const measures = {
        wary: surpriseIn(wary.pValue),
        faded: Math.max(0, 1 - wary.strength / alone.strength) || 0,
        raised: Math.max(0, 1 - alone.strength / test.strength) || 0,
        echo: echoOf(
          past,
          before,
          [...present, ...terms, ...misses.filter((miss) => miss === term)],
          term,
          effect,
          test,
        ),
        curved: Number(term.curved),
      };
      const { pValue, strength, sign } = test;
      const { source, lag } = term;
      return {
        source,
        lag,
        actsOn: "mean",
        pValue,
        strength,
        sign,
        rows: base.rows.length,
        missed: !terms.includes(term),
        measures,
      };
    });
    const { leaning, probes } = measureTraces(
      past,
      { ...equation, terms },
      leads.slice(0, terms.length).map(({ strength }) => strength),
    );
    for (const { measures, strength } of leads) measures.leaning = Math.log1p(leaning / strength) || 0;
    if (!tools.spread || past.history.variables[effect].nature !== "smooth") return { leads, probes };
    for (const { surprise, ...lead } of findSpreadLeads(tools.spread, effect, whole.residuals(), parents, search)) {
      leads.push({ ...lead, actsOn: "spread", missed: false, measures: { spread: 1 } });
    }
    return { leads, probes };
  });
}

/** One lead for each cause and lag, from those of an effect's responses, in the mean and in the spread. */
export function mergeLeads(leads: readonly Lead[]): Lead[] {
  const merged: Lead[] = [];
  for (const lead of leads.toSorted((a, b) => a.pValue - b.pValue)) {
    const same = merged.find((other) => isSameLead(lead, other));
    if (!same) merged.push({ ...lead });
    else if (same.actsOn !== lead.actsOn && !lead.missed) same.actsOn = "both";
  }
  return merged;
}

/** How each lead would fare by itself, given the rest of an equation but nothing else of that series. */
export function testAlone(past: Past, equation: Equation, leads: readonly Lagged[]): BlockTest[] {
  const blocks = equation.terms.map(past.blockOf);
  return withPanels(() => {
    const base = past.baseFit(equation).holding(blocks);
    const whole = base.with(blocks);
    return leads.map((lead) =>
      withPanels(() => {
        const others = blocks.filter((_, at) => equation.terms[at].source !== lead.source);
        return (others.length < blocks.length ? base.with(others) : whole).test(
          past.blockOf({ ...lead, curved: false }),
        );
      }),
    );
  });
}
