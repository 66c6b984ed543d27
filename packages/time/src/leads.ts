// Which of an effect's candidate leads stand once its same-day causes are known.
import type { Doubt } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import type { Block, BlockTest, Fit } from "@causeflow/regression";
import { eliminate } from "@causeflow/regression";
import { choiceOf, type LeadSearch } from "./candidates.js";
import { type Equation, isSameLead, type Past, type Term } from "./past.js";
import { findSpreadLeads, type SpreadFeatures } from "./spread.js";
import { measureTraces, type Traces } from "./traces.js";

/** A lead that is no surer than this, given a neighbour whose direction is open, passes through that neighbour. */
const VANISHING_LEVEL = 0.01;
/** A lead that keeps less than this share of its strength, given the same day, may be what a noisy reading lets by. */
const LEAST_SHARE_KEPT = 0.35;
/** So may one that is this much weaker than a lead from the same series. */
const TRACE_SHARE = 0.25;
/** In standard errors: how near a slope must be to the one that memory in the noise implies. */
const ECHO_ERRORS = 3;

export interface Lead {
  source: number;
  lag: number;
  actsOn: "mean" | "spread" | "both";
  pValue: number;
  strength: number;
  sign: number;
  rows: number;
  doubts: Doubt[];
  /** Whether it is weak enough to be the trace of a hidden factor. */
  faint?: boolean;
}

export interface Judged extends Pick<Traces, "probes"> {
  leads: Lead[];
}

export interface LeadQuestion {
  equation: Equation;
  /** The same-day causes, and the other same-day neighbours that may be causes. */
  parents: readonly number[];
  neighbours: readonly number[];
  /** Leads to measure and keep, whatever the data say. */
  required: readonly Omit<Term, "curved">[];
}

export const today = (source: number): Term => ({ source, lag: 0, curved: true });

/**
 * If the effect's noise has memory a, a cause with slope b leaves an echo of slope -ab one step later. That is no
 * further lead: it is the common factor of Hendry and Mizon (1978).
 */
function isEcho(past: Past, base: Fit, terms: readonly Term[], term: Term, effect: number, test: BlockTest): boolean {
  const trio = [term, { source: effect, lag: 1 }, { source: term.source, lag: term.lag - 1 }];
  const isInTrio = (other: Term): boolean => trio.some((member) => isSameLead(member, other));
  const isKnown = trio.every((member) => terms.some((other) => isSameLead(member, other)));
  const isSingle = trio.every(({ source }) => past.history.variables[source].responses.length === 1);
  if (!isKnown || !isSingle || term.source === effect) return false;
  const lines = trio.map((member) => past.blockOf({ ...member, curved: false }));
  const others = terms.filter((other) => !isInTrio(other)).map(past.blockOf);
  const [echo, memory, slope] = withPanels(() => base.with(others).coefficients(lines));
  const error = Math.abs(echo) / Math.sqrt(2 * test.surprise);
  return Math.abs(echo + memory * slope) < Math.min(ECHO_ERRORS * error, Math.abs(echo) / 2);
}

/** One response's leads in the mean and, with `spread`, in the spread. */
export function judgeLeads(past: Past, question: LeadQuestion, search: LeadSearch, spread?: SpreadFeatures): Judged {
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
    const open = neighbours.map((source) => past.blockOf(today(source)));
    const leads = terms.flatMap((term): Lead[] => {
      const others = terms.filter((other) => other !== term).map(past.blockOf);
      const testIn = (fit: Fit, more: Block[] = []): BlockTest =>
        withPanels(() => fit.with([...others, ...more]).test(past.blockOf(term)));
      const test = testIn(base);
      const wary = open.length > 0 && term.source !== effect ? testIn(base, open) : test;
      const isSpurious =
        wary.pValue > Math.max(VANISHING_LEVEL, levelOf(term)) ||
        isEcho(past, before, [...present, ...terms], term, effect, test);
      if (isSpurious && !isRequired(term)) return [];
      const faded = wary.strength < LEAST_SHARE_KEPT * testIn(before).strength || wary.pValue > levelOf(term);
      const { source, lag } = term;
      const { pValue, strength, sign } = test;
      const doubts: Doubt[] = faded && source !== effect ? ["indirect"] : [];
      return [{ source, lag, actsOn: "mean", pValue, strength, sign, rows: base.rows.length, doubts }];
    });
    const strengths = terms.map((term) => leads.find((lead) => isSameLead(lead, term))?.strength ?? 0);
    const { bound, probes } = measureTraces(past, { ...equation, terms }, strengths);
    for (const lead of leads) {
      if (lead.strength <= bound) lead.faint = true;
      const strongest = Math.max(...leads.filter(({ source }) => source === lead.source).map((each) => each.strength));
      if (lead.strength < TRACE_SHARE * strongest) lead.doubts = ["indirect"];
    }
    if (!spread || past.history.variables[effect].nature !== "smooth") return { leads, probes };
    const residuals = base.with(terms.map(past.blockOf)).residuals();
    const inSpread = findSpreadLeads(spread, effect, residuals, parents, search);
    for (const { surprise, ...lead } of inSpread) leads.push({ ...lead, actsOn: "spread", doubts: [] });
    return { leads, probes };
  });
}

/** One lead for each cause and lag, from those of an effect's responses, in the mean and in the spread. */
export function mergeLeads(leads: readonly Lead[]): Lead[] {
  const merged: Lead[] = [];
  for (const lead of leads.toSorted((a, b) => a.pValue - b.pValue)) {
    const same = merged.find((other) => isSameLead(lead, other));
    if (!same) merged.push({ ...lead });
    else if (same.actsOn !== lead.actsOn) same.actsOn = "both";
  }
  return merged;
}

/** How a lead in the other direction would fare, given the rest of its cause's equation. */
export function testReverse(past: Past, equation: Equation, lead: Omit<Term, "curved">): BlockTest {
  const others = equation.terms.filter(({ source }) => source !== lead.source).map(past.blockOf);
  return withPanels(() =>
    past
      .baseFit(equation)
      .with(others)
      .test(past.blockOf({ ...lead, curved: false })),
  );
}
