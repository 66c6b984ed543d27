// Decides whether a column holds quantities or categories.

import { extent, InputError, type Notice, noticeAbout, quoted, sum, type Variable } from "@causeflow/core";
import { allWhole, type Column, countDistinct, countPresent, namesOf, tally } from "@causeflow/read";
import { type KindedColumn, wordsOf } from "./frame.js";
import { hasIdentifierName, hasSteppedName } from "./identifiers.js";
import type { Probe, Shift } from "./shifts.js";
import { probesOf, shiftsBy } from "./shifts.js";
import { wordsAsNumbers } from "./words.js";

/** Up to this many values may be codes or a scale; more are nearly always doses, grades or counts. */
export const FEW_VALUES = 5;
/** Text with no more levels than this is used as it is. */
const FEW_LEVELS = 10;
/** Among many levels, one with fewer rows than this tells a test nothing. */
const MIN_LEVEL_ROWS = 5;
/** Each level costs every test that it enters a feature. */
export const MAX_LEVELS = 60;

const CODE_NAME =
  /(^| )(batch|plate|lane|site|cent(er|re)|region|state|country|origin|race|ethnicity|religion|occupation|sector|industry|type|category|cluster|code|zip|zipcode|donor|operator|machine)( (no|nr|num|number|#))?$/;
/** In standard errors: a step against the order that chance does not explain. */
const PLAIN_STEP = 3;
/** Levels in no order turn in two thirds of the columns that they shift, and a dose in few. */
const TURNING_SHARE = 0.25;

export interface KindOverrides {
  categorical: ReadonlySet<string>;
  continuous: ReadonlySet<string>;
}

/** The values with their rare levels merged into one; undefined if most rows would be merged. */
function poolRareLevels(values: Float64Array): Float64Array | undefined {
  if (countDistinct(values, FEW_LEVELS + 1) <= FEW_LEVELS) return values;
  const counts = tally(values);
  // Levels of equal size share their fate, so that their names cannot matter.
  const sizes = [...counts.values()].sort((a, b) => b - a);
  const least = Math.max(MIN_LEVEL_ROWS, (sizes[MAX_LEVELS] ?? 0) + 1);
  const rare = sizes.filter((size) => size < least);
  if (rare.length <= 1) return values;
  if (2 * sum(rare) > countPresent(values)) return undefined;
  return values.map((value) => ((counts.get(value) ?? least) < least ? Number.POSITIVE_INFINITY : value));
}

/** Whether the values are 0, 1, 2... or 1, 2, 3..., as codes are given out, but for `spare` that are skipped. */
function isNumbered(values: Float64Array, distinct: number, spare = 0): boolean {
  const [least, most] = extent(values);
  return (least === 0 || least === 1) && most - least < distinct + spare && allWhole(values);
}

export function isNamedCode(column: Column): boolean {
  const { name, values } = column;
  if (hasIdentifierName(column)) return true;
  return CODE_NAME.test(wordsOf(name)) && allWhole(values) && 2 * countDistinct(values) <= values.length;
}

function overriddenKind({ name, type, levels }: Column, overrides: KindOverrides): Variable["kind"] | undefined {
  if (!overrides.continuous.has(name)) return overrides.categorical.has(name) ? "categorical" : undefined;
  if (overrides.categorical.has(name)) {
    throw new InputError(`Column ${quoted(name)} cannot be both categorical and continuous.`);
  }
  if (type !== "text") return "continuous";
  throw new InputError(
    `Column ${quoted(name)} holds text, such as ${quoted(levels?.[0] ?? "")}, so it cannot be continuous.`,
  );
}

/** Whether a column both plainly rises and plainly falls from one level to a later one. */
function turns({ means, errors }: Shift): boolean {
  const steps = means.flatMap((mean, to) =>
    means.slice(0, to).map((earlier, from) => (mean - earlier) / Math.hypot(errors[to], errors[from])),
  );
  return Math.max(...steps) > PLAIN_STEP && Math.min(...steps) < -PLAIN_STEP;
}

/** Three or four numbered values are as often codes as grades, and a test of categories is valid for both. */
function variableKind(column: Column): Variable["kind"] {
  const { type, values } = column;
  const distinct = countDistinct(values, FEW_VALUES + 1);
  if (type === "text" || distinct <= 2 || isNamedCode(column)) return "categorical";
  return distinct >= FEW_VALUES || !isNumbered(values, distinct) ? "continuous" : "categorical";
}

/** Their effects are counted in their order, as those of genotypes are, unless what they shift says otherwise. */
function isInOrder(column: Column, probes: () => Probe[]): boolean {
  if (isNamedCode(column)) return false;
  const shifts = shiftsBy(
    column.values,
    probes().filter(({ name }) => name !== column.name),
  );
  return shifts.filter(turns).length <= TURNING_SHARE * shifts.length;
}

/** A mean for each level accounts for a quantity too, so numbers that could be batches are taken for batches. */
function covariateKind(column: Column): Variable["kind"] {
  const { name, type, values } = column;
  const distinct = countDistinct(values);
  if (type === "text" || distinct <= FEW_VALUES || isNamedCode(column)) return "categorical";
  const couldBeBatches = type === "date" || (isNumbered(values, distinct, distinct) && !hasSteppedName(name));
  return couldBeBatches && distinct * MIN_LEVEL_ROWS <= values.length ? "categorical" : "continuous";
}

/** A column to adjust for, with its kind. Its levels are never pooled: that would leave their differences in. */
export function asCovariate(column: Column, overrides: KindOverrides): KindedColumn {
  return { ...column, role: "context", kind: overriddenKind(column, overrides) ?? covariateKind(column) };
}

/** Gives each column its kind, pools rare levels, and sets aside text that names rows and does not group them. */
export function assignKinds(columns: readonly Column[], overrides: KindOverrides, notices: Notice[]): KindedColumn[] {
  const kinded: KindedColumn[] = [];
  let probed: Probe[] | undefined;
  const probes = (): Probe[] => {
    probed ??= probesOf(columns);
    return probed;
  };
  const [identifiers, pooled, scales]: string[][] = [[], [], []];
  for (const source of columns) {
    const column = overrides.categorical.has(source.name) ? source : (wordsAsNumbers(source) ?? source);
    const isScale = column !== source && countDistinct(column.values, 3) > 2;
    if (isScale) scales.push(column.name);
    const kind = overriddenKind(column, overrides) ?? (isScale ? "continuous" : variableKind(column));
    const values = kind === "categorical" ? poolRareLevels(column.values) : column.values;
    if (values === undefined && overrides.categorical.has(column.name)) {
      throw new InputError(`Column ${quoted(column.name)} has too many distinct values to be categorical.`);
    }
    if (values === undefined) identifiers.push(column.name);
    else if (values === column.values) kinded.push({ ...column, kind });
    else {
      pooled.push(column.name);
      kinded.push({ ...column, type: "text", kind, values });
    }
  }
  const guessed = (wanted: Variable["kind"], most: number): string[] =>
    namesOf(
      kinded.filter(({ type, kind, values }) => {
        const distinct = countDistinct(values, FEW_VALUES + 1);
        return type === "number" && kind === wanted && distinct > 2 && distinct <= most;
      }),
    ).filter((name) => !overrides[wanted].has(name) && !scales.includes(name));
  const codes = new Set(guessed("categorical", Number.POSITIVE_INFINITY));
  const graded = namesOf(kinded.filter((column) => codes.has(column.name) && isInOrder(column, probes)));
  for (const name of graded) codes.delete(name);
  notices.push(
    ...noticeAbout("identifier", "Set aside as identifiers, with too many distinct values to compare", identifiers),
    ...noticeAbout("pooled-levels", "Rare levels were pooled into one", pooled),
    ...noticeAbout(
      "few-values",
      "Numbers that look like codes are taken as categories (--continuous keeps their order)",
      [...codes],
    ),
    ...noticeAbout(
      "ordered",
      "Numbers with few values are taken in their order (--categorical makes them categories)",
      [...guessed("continuous", FEW_VALUES), ...graded],
    ),
    ...noticeAbout(
      "scale",
      "The words of a scale are taken in their order, as 1, 2, 3... (--categorical makes them categories)",
      scales,
    ),
  );
  return kinded;
}
