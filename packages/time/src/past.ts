// The regressions of a series on the past.

import { MIN_ROWS, present, remembered } from "@causeflow/core";
import { fitSpline, subtract, withPanels } from "@causeflow/numerics";
import { amongMissing, type Block, type Column, Fit, times, zeroFilled } from "@causeflow/regression";
import { type Pattern, patternsOf, spanPattern } from "./calendar.js";
import { type History, timesOf } from "./history.js";
import { Timeline } from "./timeline.js";

/** A variable as it was `lag` steps ago. */
export interface Lagged {
  source: number;
  lag: number;
}

/** The same, along a line or along a curve. */
export interface Term extends Lagged {
  curved: boolean;
}

/** What foretells one of a variable's responses. */
export interface Equation {
  effect: number;
  response: number;
  terms: readonly Term[];
  /** The deepest lag that was looked at, to which the components are given too. */
  depth: number;
}

/** A natural spline with four inner knots follows a parabola, a threshold or a turn and a half of a wave. */
const CURVE_COLUMNS = 5;
/** The components' lags may use up one degree of freedom in this many rows. */
const ROWS_PER_COMPONENT_LAG = 20;

export const isSameLead = (a: Lagged, b: Lagged): boolean => a.source === b.source && a.lag === b.lag;

/** The histories of one run share their design and their series. */
const calendarOf = remembered((design: History["design"]): Pattern[] => {
  const { time, dated } = timesOf(design);
  return [...patternsOf(time, dated), ...(design.span ? [spanPattern(design.span)] : [])];
});

const timelineOf = remembered((step: Float64Array) => new Timeline(step));
const curvesOf = remembered((values: Float64Array): Column[] =>
  fitSpline(present(values), CURVE_COLUMNS).columns.map((column) => new Float32Array(amongMissing(values, column))),
);

/** One thread's view of a history. */
export class Past {
  readonly timeline: Timeline;

  constructor(readonly history: History) {
    this.timeline = timelineOf(history.design.step);
  }

  get patterns(): Pattern[] {
    return calendarOf(this.history.design);
  }

  lagged(columns: readonly Column[], lag: number): Block {
    return lag === 0 ? { columns } : { columns, at: this.timeline.back(lag) };
  }

  curveOf(source: number): readonly Column[] {
    const { kind, responses } = this.history.variables[source];
    return kind === "categorical" ? responses : curvesOf(responses[0]);
  }

  readonly blockOf = ({ source, lag, curved }: Term): Block =>
    this.lagged(curved ? this.curveOf(source) : this.history.variables[source].responses, lag);

  /** What is accounted for in every series: patterns, covariates, and the components' past. */
  background(depth: number): Block[] {
    const { covariates, patterns } = this.history;
    const known = [0, 1].map((lag) => this.lagged(covariates, lag));
    return [...patterns.map((pattern) => this.patterns[pattern]), ...known, ...this.componentsPast(depth)];
  }

  componentsPast(depth: number): Block[] {
    const { components, rows } = this.history;
    const deepest = Math.min(depth, Math.ceil(rows / ROWS_PER_COMPONENT_LAG / components.length));
    const shared = components.flatMap(({ levels, shocks }) => [levels, shocks]);
    return Array.from({ length: deepest }, (_, at) => this.lagged(shared, at + 1));
  }

  /** A series' own past is all that makes its rows alike, so a row that lacks it is not used. */
  ownBlocks({ effect, terms }: Equation): Block[] {
    return terms.filter(({ source }) => source === effect).map(this.blockOf);
  }

  /** Over a longer step a series forgets more: its last value, times functions of the step's length. */
  private fadingOf({ effect, response, terms }: Equation): Block[] {
    const spans = this.patterns.find(({ cycle }) => cycle === "span");
    if (!spans || !terms.some(({ source }) => source === effect)) return [];
    const last = this.timeline.shifted(this.history.variables[effect].responses[response], 1);
    return [spans, { columns: spans.columns.map((curve) => last.map((value, row) => value * curve[row])) }];
  }

  /** The fit without the equation's terms. It uses the rows that have the `needed` blocks. */
  baseFit(equation: Equation, needed: readonly Block[] = this.ownBlocks(equation)): Fit {
    const { responses, weights } = this.history.variables[equation.effect];
    const blocks = [{ columns: this.history.kept }, ...this.background(equation.depth), ...this.fadingOf(equation)];
    return Fit.of(responses[equation.response], weights, needed).with(blocks);
  }

  /** The same on the rows that have all of `terms`, unless that leaves too few to tell. */
  completeFit(equation: Equation, terms: readonly Term[]): Fit {
    const blocks = terms.map(this.blockOf);
    const complete = this.baseFit(equation, [...this.ownBlocks(equation), ...blocks]);
    const left = complete.freedom - blocks.flatMap((block) => block.columns).length;
    const isEnough = (beside: number): boolean => left >= Math.max(MIN_ROWS, beside / 4);
    const loose = isEnough(this.history.rows) ? complete : this.baseFit(equation);
    return isEnough(loose.freedom) ? complete : loose;
  }

  shocksOf(equation: Equation): Float64Array {
    return withPanels(() => this.baseFit(equation).with(equation.terms.map(this.blockOf)).residuals());
  }

  /**
   * Today's shocks to the components, from the other series alone. The past cannot foretell shocks, so to be given
   * them makes no lead; it only takes away noise.
   */
  sharedShocks(effect: number): Block {
    const { components, variables } = this.history;
    const { shocks } = variables[effect];
    if (!shocks) return { columns: components.map((component) => component.shocks) };
    const own = zeroFilled(shocks);
    return {
      columns: components.map(({ shocks, loadings }) => {
        const others = shocks.slice();
        subtract(others, loadings[effect], own);
        return others;
      }),
    };
  }

  /** The column without the spells of its series' volatility. */
  calmed(variable: number, values: Float64Array): Float64Array {
    return times(values, this.history.variables[variable].weights);
  }
}
