// Leads in the spread: a cause that tells how far the effect will move, but not which way.

import { normalScores, withPanels } from "@causeflow/numerics";
import {
  type Block,
  type BlockTest,
  type Choice,
  eliminate,
  Fit,
  onObserved,
  selectForward,
  testEach,
} from "@causeflow/regression";
import type { LeadSearch } from "./candidates.js";
import { isSameLead, type Lagged, type Past } from "./past.js";
import { LeadScreen, unitColumns } from "./screen.js";
import { logAverage, sizesOf } from "./volatility.js";

const SHORTLIST = 6;
/** Leads in the spread are rarer than in the mean, and get this share of the level. */
const SPREAD_SHARE = 0.25;
/** Short and long spells of volatility, in steps. */
const HALF_LIVES = [3, 20];
/** How clearly a cause's past must tell more than its future. */
const ASYMMETRY_LEVEL = 0.002;

const sizeScores = (values: Float64Array): Float64Array =>
  onObserved(values, (observed) => normalScores(observed.map(Math.abs)));

/** Each variable's size and its signed value, since a fall may stir more than a rise. */
export class SpreadFeatures {
  readonly columns: (readonly Float64Array[])[];
  readonly units: Float32Array[][];
  /** The volatility that all series share, near each row and at each lag. */
  private readonly spells: Block;
  private readonly shared: Float64Array[];

  constructor(readonly past: Past) {
    const { variables, turbulence, components } = past.history;
    const both = (values: Float64Array): Float64Array[] => {
      const scores = onObserved(values, normalScores);
      return [sizeScores(scores), scores];
    };
    this.columns = variables.map(({ nature, kind, responses }) =>
      nature === "clock" ? [] : kind === "categorical" ? responses : both(responses[0]),
    );
    this.units = this.columns.map(unitColumns);
    const averages = turbulence ? HALF_LIVES.map((life) => logAverage(past.timeline, turbulence, life, "both")) : [];
    this.spells = { columns: averages };
    this.shared = components.flatMap(({ levels }) => both(levels));
    if (turbulence && components.length > 0) this.shared.push(onObserved(turbulence, normalScores));
  }

  readonly blockOf = ({ source, lag }: Lagged): Block => this.past.lagged(this.columns[source], lag);

  /** The fit of the residuals' sizes on all that is not a lead. */
  baseFit(effect: number, residuals: Float64Array, depth: number): Fit {
    const { timeline, history, patterns } = this.past;
    const blocks: Block[] = [{ columns: history.kept }, { columns: history.covariates }];
    if (history.variables[effect].weights) {
      const own = HALF_LIVES.map((life) => logAverage(timeline, sizesOf(residuals), life, "before"));
      blocks.push(this.spells, { columns: own }, ...history.patterns.map((pattern) => patterns[pattern]));
      for (let lag = 1; lag <= depth; lag++) blocks.push(this.past.lagged(this.shared, lag));
    }
    return Fit.of(sizeScores(residuals)).with(blocks);
  }

  /** Volatility that two series share shows in the cause's future as it does in its past, and a lead does not. */
  runsOneWay(fit: Fit, { source, lag }: Lagged): boolean {
    const { timeline } = this.past;
    const [before, after] = [lag, -lag].map((by) => this.columns[source].map((column) => timeline.shifted(column, by)));
    const sums = before.map((column, at) => column.map((value, row) => (value || 0) + (after[at][row] || 0)));
    const contrast = withPanels(() => fit.with([{ columns: sums }]).test({ columns: before }));
    const [past, future] = [before, after].map((columns) => fit.test({ columns }).surprise);
    return contrast.pValue < ASYMMETRY_LEVEL && past > future;
  }
}

/** The leads that foretell the size of an effect's `residuals`, given its same-day parents. */
export function findSpreadLeads(
  features: SpreadFeatures,
  effect: number,
  residuals: Float64Array,
  parents: readonly number[],
  { depth, level, tapered }: LeadSearch,
): (Lagged & BlockTest & { rows: number })[] {
  const { past } = features;
  const { variables } = past.history;
  const choice: Choice<Lagged> = {
    blockOf: features.blockOf,
    levelOf: ({ lag }) => (SPREAD_SHARE * level) / (tapered ? lag : 1),
  };
  return withPanels(() => {
    const today = parents.map((source) => features.blockOf({ source, lag: 0 }));
    const base = features.baseFit(effect, residuals, depth).with(today);
    const ranked = new LeadScreen(past, base.weightedResiduals(), features.units, depth).best(SHORTLIST);
    const own = { source: effect, lag: 1 };
    const candidates = ranked.some((lead) => isSameLead(lead, own)) ? ranked : [...ranked, own];
    const leads = eliminate(base, selectForward(base, candidates, choice, SHORTLIST), choice);
    const isLead = (lead: Lagged): boolean => {
      if (lead.source === effect || !variables[effect].weights || !variables[lead.source].weights) return true;
      const others = leads.filter((other) => other !== lead).map(features.blockOf);
      return withPanels(() => features.runsOneWay(base.with(others), lead));
    };
    return testEach(base, leads.map(features.blockOf))
      .map((test, at) => ({ ...leads[at], ...test, rows: base.rows.length }))
      .filter((_, at) => isLead(leads[at]));
  });
}
