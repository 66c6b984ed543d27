// The data set that the tasks about time work on.
import { type Dataset, type Design, present, type Variable } from "@causeflow/core";
import { COARSE_SHARE, commonestShare, evened, sortOrder, standardize, subtractLevelMeans } from "@causeflow/numerics";
import { indicatorsOf, onObserved } from "@causeflow/regression";
import { areDates, clockTeller } from "./calendar.js";
import { addLevelErrors, historiesAmong } from "./subject-levels.js";

/** Rarer levels of a categorical series are modelled as one. */
const MAX_INDICATORS = 4;
/** The same for a known covariate, or the experimental condition. */
const MAX_CONTROL_INDICATORS = 24;
/** With more values than this, a spike amid them, such as days without a trade, leaves a column continuous enough. */
const FEW_VALUES = 30;

/** One variable's course over time. */
export interface Course extends Variable {
  /** A `clock` only restates the date, or is held through a period. A `tied` column would not survive having a prediction subtracted. */
  readonly nature: "smooth" | "tied" | "clock";
  /** What is regressed: the standardized values, or an indicator for each level. */
  readonly responses: readonly Float64Array[];
  /** What the past did not foretell. */
  readonly shocks?: Float64Array;
  /** One over the shocks' size as the past foretold it, where that varies. */
  readonly weights?: Float64Array;
}

/** A principal component that moves many series at once. */
export interface Component {
  /** One for each variable. */
  readonly loadings: readonly number[];
  readonly levels: Float64Array;
  readonly shocks: Float64Array;
}

export interface History extends Dataset {
  readonly variables: readonly Course[];
  readonly design: Design & { readonly step: Float64Array };
  /** Known covariates: in every regression, and taken out with the past. */
  readonly covariates: readonly Float64Array[];
  /** Clocks and experimental conditions: in every regression, but left in the data for the search to find. */
  readonly kept: readonly Float64Array[];
  /** The patterns that any series has, by position in `patternsOf`. */
  readonly patterns: readonly number[];
  readonly components: readonly Component[];
  /** The mean size of all series' shocks, where any of them comes in calm and wild spells. */
  readonly turbulence?: Float64Array;
}

function isTied({ kind, values }: Variable): boolean {
  if (kind === "categorical") return true;
  const sorted = present(values).sort();
  if (!(commonestShare(sorted) > COARSE_SHARE)) return false;
  const reach = Math.floor(COARSE_SHARE * sorted.length);
  return sorted[0] === sorted[reach] || sorted.at(-1) === sorted.at(-1 - reach) || new Set(sorted).size <= FEW_VALUES;
}

/** The groups whose levels are taken out, and among them any subjects. */
interface Levels {
  groupings: readonly Float64Array[];
  histories: readonly number[][];
}

function columnsOf({ kind, values }: Variable, most: number, { groupings, histories }: Levels): Float64Array[] {
  const columns = kind === "categorical" ? indicatorsOf(values, most) : [onObserved(values, evened)];
  for (const column of columns) {
    subtractLevelMeans(column, groupings);
    addLevelErrors(column, histories);
  }
  return columns.map((column) => onObserved(column, standardize));
}

/** The codes of the categorical covariates. A missing cell is one more level. */
export function groupingsIn(context: readonly Variable[]): Float64Array[] {
  return context
    .filter(({ kind }) => kind === "categorical")
    .map(({ values }) => values.map((code) => (Number.isNaN(code) ? 0 : code + 1)));
}

/** The time of each row; without dates, its step. */
export function timesOf({ time, step }: History["design"]): { time: Float64Array; dated: boolean } {
  return time && !time.includes(Number.NaN) ? { time, dated: areDates(time) } : { time: step, dated: false };
}

/** The series of a data set, centred within the levels of its categorical covariates. */
export function historyOf({ rows, variables, context = [], design: given }: Dataset, step: Float64Array): History {
  const design = { ...given, step };
  const { time, dated } = timesOf(design);
  const isClock = clockTeller(time, dated, sortOrder(time));
  const groupings = groupingsIn(context);
  const levels = { groupings, histories: historiesAmong(groupings, design) };
  const courses = variables.map((variable): Course => {
    const nature = variable.held || isClock(variable.values) ? "clock" : isTied(variable) ? "tied" : "smooth";
    const most = nature === "clock" ? MAX_CONTROL_INDICATORS : MAX_INDICATORS;
    return { ...variable, nature, responses: columnsOf(variable, most, levels) };
  });
  const conditions = design.condition ? indicatorsOf(design.condition.codes, MAX_CONTROL_INDICATORS) : [];
  return {
    rows,
    design,
    variables: courses,
    covariates: context.filter(({ kind }) => kind === "continuous").flatMap((each) => columnsOf(each, 1, levels)),
    kept: [...courses.filter(({ nature }) => nature === "clock").flatMap(({ responses }) => responses), ...conditions],
    patterns: [],
    components: [],
  };
}
