// The names and values in a question, checked against the data.
import {
  InputError,
  listed,
  type Notice,
  noticeAbout,
  present,
  quoted,
  toDigits,
  unknownColumn,
} from "@causeflow/core";
import { sourceOf } from "./graph.js";
import type { Input } from "./model/structure.js";
import type { Value } from "./questions.js";
import type { EffectStudy } from "./study.js";

export const short = (value: number): number => toDigits(value, 4);

export function inputNamed({ positions, columns, timed, unsearched, table }: EffectStudy, name: string): Input {
  const source = sourceOf(name, (column) => positions.has(column));
  if (!source || (source.lag > 0 && !timed)) {
    const inData = table.columns.some((column) => column.name === name);
    throw new InputError(inData ? `Column ${quoted(name)} is not a node of the graph.` : unknownColumn(name, columns));
  }
  if (unsearched.has(source.column)) {
    throw new InputError(
      `The search set ${quoted(source.column)} aside as a constant, a copy or a total, so the graph does not say how it acts.`,
    );
  }
  return { variable: positions.get(source.column) ?? -1, lag: source.lag };
}

/** The variable's values in the caller's units, ascending. */
export function seenValues({ units }: EffectStudy, variable: number): Float64Array {
  return present(units[variable].own).sort();
}

/** A number's text where the variable is a text column, or else the number. */
export function shownValue({ levels, dataset }: EffectStudy, variable: number, value: number): number | string {
  return levels.get(dataset.variables[variable].name)?.texts?.get(value) ?? value;
}

/** A value from a question, as the number that stands for it. */
export function numberFor(study: EffectStudy, variable: number, value: Value): number {
  const { name } = study.dataset.variables[variable];
  const { texts, numbers, ordered } = study.levels.get(name) ?? {};
  const text = `${value}`;
  const number = typeof value === "string" && value.trim() === "" ? Number.NaN : Number(value);
  if (numbers && (texts || !ordered)) {
    const known = [...numbers.values()].sort((a, b) => a - b);
    const labels = known.map((level) => `${shownValue(study, variable, level)}`);
    const level =
      known[labels.indexOf(text)] ??
      known[labels.findIndex((label) => label.toLowerCase() === text.toLowerCase())] ??
      known.find((each) => each === number && (ordered || !texts));
    if (level !== undefined) return level;
    throw new InputError(`Column ${quoted(name)} has no level ${quoted(text)}. Its levels are ${listed(labels)}.`);
  }
  if (!Number.isFinite(number))
    throw new InputError(`Column ${quoted(name)} holds numbers, so it cannot be ${quoted(`${value}`)}.`);
  if (Number.isFinite(study.units[variable].toAnalysed(number, 0))) return number;
  throw new InputError(`Column ${quoted(name)} was analysed in logarithms, so it cannot be ${number}.`);
}

/** `describe` names the values that lie outside the variable's range. */
export function rangeNotices(
  study: EffectStudy,
  variable: number,
  values: Iterable<number>,
  describe: (outside: number[]) => string,
): Notice[] {
  const seen = seenValues(study, variable);
  const [least, most] = [seen[0], seen[seen.length - 1]];
  const outside = [...values].filter((value) => value < least || value > most);
  if (outside.length === 0) return [];
  const { name } = study.dataset.variables[variable];
  const message = `${quoted(name)} runs from ${short(least)} to ${short(most)} in the data. ${describe(outside)} the fitted curves are carried on beyond anything that the data can check.`;
  return [{ code: "out-of-range", message, columns: [name] }];
}

export function unitNotices({ units, dataset }: EffectStudy, variables: Iterable<number>): Notice[] {
  const names = [...new Set(variables)]
    .filter((variable) => !units[variable].asGiven)
    .map((variable) => dataset.variables[variable].name);
  return noticeAbout("analysed-units", "These are asked and answered as they were analysed, such as in returns", names);
}

export function wildNotices({ worlds: [{ readings }], dataset }: EffectStudy, variables: Iterable<number>): Notice[] {
  const isTamed = (variable: number): boolean =>
    readings.values({ variable, lag: 0 }) !== dataset.variables[variable].values;
  const names = [...new Set(variables)].filter(isTamed).map((variable) => dataset.variables[variable].name);
  return noticeAbout("wild-values", "Values far beyond all the others were taken as missing", names);
}
