// In a panel, what sets a subject apart, and what befalls all subjects on one date, is a cause of every column.
import { type ContextVariable, type Dataset, present, type Variable } from "@causeflow/core";
import { chiSquareTail, normalScores, subtractLevelMeans } from "@causeflow/numerics";
import { codesOf, energyOf, indicatorsOf, isFixedWithin, onObserved } from "@causeflow/regression";

/** With fewer subjects on a date, their mean would take too much of each one's own shock with it. */
const LEAST_SUBJECTS_PER_DATE = 5;

export interface PanelAccount {
  dataset: Dataset;
  /** The columns that differ between subjects, and between dates. */
  bySubject: string[];
  byDate: string[];
  /** The columns that never change within a subject, and so were left out. */
  fixed: string[];
}

/** An analysis of variance of the normal scores, after the `earlier` groupings. */
function differs(variable: Variable, codes: Float64Array, earlier: Float64Array[], level: number): boolean {
  const { kind, values } = variable;
  const columns = kind === "categorical" ? indicatorsOf(values, 2) : [onObserved(values, normalScores)];
  const groups = new Set(codes.filter((_, row) => !Number.isNaN(values[row]))).size;
  return columns.some((column) => {
    subtractLevelMeans(column, earlier.length > 0 ? earlier : [new Float64Array(codes.length)]);
    const before = present(column);
    subtractLevelMeans(column, [codes]);
    const within = energyOf(present(column));
    const freedom = before.length - groups - earlier.reduce((sum, other) => sum + new Set(other).size, 0);
    // Bartlett's form of the likelihood ratio, which holds for groups of few rows.
    const statistic = (freedom + (groups - 3) / 2) * Math.log(energyOf(before) / within);
    return groups > 1 && freedom > 0 && chiSquareTail(statistic || 0, groups - 1) < level;
  });
}

/** Makes the subject and the date covariates, each where some column differs by it. */
export function accountForPanel(dataset: Dataset, level: number): PanelAccount {
  const { series, time } = dataset.design ?? {};
  if (!series) return { dataset, bySubject: [], byDate: [], fixed: [] };
  const [subjects, dates] = [codesOf(series), time && codesOf(time)];
  const namesOf = (variables: readonly Variable[]): string[] => variables.map(({ name }) => name);
  const fixed = dataset.variables.filter(({ values }) => isFixedWithin(values, subjects));
  const changing = dataset.variables.filter((variable) => !fixed.includes(variable));
  const bySubject = changing.filter((variable) => differs(variable, subjects, [], level));
  // A column that is the same for all subjects, such as an interest rate, would vanish with the dates' means.
  const sharesDates =
    dates &&
    dataset.rows >= LEAST_SUBJECTS_PER_DATE * new Set(dates).size &&
    !changing.some(({ values }) => isFixedWithin(values, dates));
  const byDate = sharesDates ? changing.filter((variable) => differs(variable, dates, [subjects], level)) : [];
  const covariate = (name: string, values: Float64Array): ContextVariable[] =>
    dataset.context?.some((known) => isFixedWithin(values, known.values) && known.kind === "categorical")
      ? []
      : [{ name, values, kind: "categorical", role: "context" }];
  const context = [
    ...(dataset.context ?? []),
    ...(bySubject.length > 0 ? covariate("the subject", subjects) : []),
    ...(dates && byDate.length > 0 ? covariate("the date", dates) : []),
  ];
  const absorbed = bySubject.length > 0;
  return {
    dataset: { ...dataset, variables: absorbed ? changing : dataset.variables, context },
    bySubject: namesOf(bySubject),
    byDate: namesOf(byDate),
    fixed: absorbed ? namesOf(fixed) : [],
  };
}
