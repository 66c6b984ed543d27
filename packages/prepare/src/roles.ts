// What each column is for: a variable, a covariate, the condition, or nothing but a date or an identifier.

import { InputError, type Notice, noticeAbout, quoted, refuseAll } from "@causeflow/core";
import { ranks } from "@causeflow/numerics";
import { type Column, countDistinct, countPresent, faultsOf, namesOf } from "@causeflow/read";
import { onObserved } from "@causeflow/regression";
import { findBatches } from "./batches.js";
import { byName, type KindedColumn } from "./frame.js";
import { countFollowers, findIdentifiers, isPlainCount } from "./identifiers.js";
import { asCovariate, isNamedCode, type KindOverrides } from "./kinds.js";
import { columnNamed, type Layout } from "./layout.js";
import type { PrepareSettings } from "./options.js";

const KEEP_HINT = " (--continuous NAME makes it a variable)";
/** A covariate that nobody asked for may cost this share of the rows, by its levels or its missing cells. */
const MAX_SHEET_COST = 1 / 3;

export interface Roles {
  /** The columns that could be variables, whether or not they are chosen. */
  offered: Column[];
  /** Those that are chosen. */
  wanted: Column[];
  covariates: KindedColumn[];
  condition?: Column;
  overrides: KindOverrides;
}

/** The rows that adjusting for a column uses up. */
function costOf({ kind, values }: KindedColumn): number {
  return kind === "categorical" ? countDistinct(values) : values.length - countPresent(values);
}

function askedCovariates(columns: readonly Column[], overrides: KindOverrides): KindedColumn[] {
  refuseAll(faultsOf(columns));
  const covariates = columns.map((column) => asCovariate(column, overrides));
  refuseAll(
    covariates
      .filter(
        (column) =>
          column.kind === "categorical" &&
          column.values.length - costOf(column) < column.values.length * MAX_SHEET_COST,
      )
      .map(
        ({ name }) =>
          `Column ${quoted(name)} has a value of its own in most rows, so adjusting for it would leave nothing to analyse.`,
      ),
  );
  return covariates;
}

/** A batch that is dropped links all the genes that it shifts, so a sample sheet's columns that are not chosen are adjusted for. */
function sheetCovariates(columns: readonly Column[], overrides: KindOverrides, notices: Notice[]): KindedColumn[] {
  const varying = columns
    .filter(({ values }) => countDistinct(values, 2) > 1)
    .map((column) => asCovariate(column, overrides));
  const usable = varying.filter((column) => !column.fault && costOf(column) <= MAX_SHEET_COST * column.values.length);
  const others = varying.filter((column) => !usable.includes(column));
  notices.push(
    ...noticeAbout(
      "adjusted",
      "The sample sheet's other columns are adjusted for (name one in --columns to make it a variable, or in --exclude to ignore it)",
      namesOf(usable),
    ),
    ...noticeAbout(
      "not-adjusted",
      "The sample sheet's columns with too many levels, gaps or faults are left out (--adjust insists)",
      namesOf(others),
    ),
  );
  return usable;
}

/**
 * Sets aside the columns that date or number the rows. To drop one that others follow would link those, so a plain count
 * stays a variable, as does one that is asked for by name, and a record number is `followed`, to be adjusted for.
 */
function setAside(
  columns: Column[],
  layout: Layout,
  asked: Set<string>,
  notices: Notice[],
): { aside: Set<string>; followed: Column[] } {
  const { clock, isOneRowATime } = layout;
  const times = columns.filter(({ name, type }) => type === "date" || clock?.parts.includes(name));
  const others = columns.filter((column) => !times.includes(column));
  const found = findIdentifiers(others, isOneRowATime);
  const rest = others.filter((column) => !found.has(column));
  const identifiers = [...found]
    .filter(({ name }) => !asked.has(name))
    .map((column) => ({ column, followers: isOneRowATime ? 0 : countFollowers(column, rest) }))
    .filter(({ column, followers }) => followers < 2 || !isPlainCount(column));
  const names = identifiers.map(({ column }) => column.name);
  const followed = identifiers.filter(({ followers }) => followers > 1).map(({ column }) => column);
  notices.push(
    ...noticeAbout(
      "dates",
      `Set aside as dates${times.some(({ type }) => type === "number") ? KEEP_HINT : ""}`,
      namesOf(times),
    ),
    ...noticeAbout("identifier", `Set aside as row or record numbers${KEEP_HINT}`, names),
    ...noticeAbout(
      "adjusted",
      "Adjusted for, since several columns go with their order (--exclude ignores one)",
      namesOf(followed),
    ),
  );
  return { aside: new Set([...namesOf(times), ...names]), followed };
}

export function rolesOf(layout: Layout, settings: PrepareSettings, notices: Notice[]): Roles {
  const { choose, subjects } = layout;
  const columns = layout.columns.toSorted(byName);
  const [excluded, categorical, continuous, adjusted] = [
    settings.exclude,
    settings.categorical,
    settings.continuous,
    settings.adjust ?? [],
  ].map((patterns) => choose(patterns));
  const overrides = { categorical, continuous };
  const chosen = settings.columns && choose(settings.columns);
  const condition = settings.condition === undefined ? undefined : columnNamed(columns, settings.condition);
  if (condition && adjusted.has(condition.name)) {
    throw new InputError(`Name ${quoted(condition.name)} in --condition or in --adjust, not in both.`);
  }
  const free = columns.filter(
    ({ name }) => !excluded.has(name) && !adjusted.has(name) && name !== condition?.name && name !== subjects?.name,
  );
  const untyped = free.filter(({ name }) => !categorical.has(name) && !continuous.has(name));
  const { aside, followed } = setAside(untyped, layout, new Set(settings.columns), notices);
  const offered = free.filter(({ name }) => !aside.has(name));
  const isChosen = ({ name }: Column): boolean => chosen?.has(name) ?? true;
  const labels = untyped.filter(
    (column) => !aside.has(column.name) && isChosen(column) && (column.type === "text" || isNamedCode(column)),
  );
  const batches = findBatches(labels, offered.filter(isChosen)).filter(({ name }) => !settings.columns?.includes(name));
  const isWanted = (column: Column): boolean => isChosen(column) && !batches.includes(column);
  const hint =
    "Adjusted for, since they shift the variables and have too many levels to be nodes (--exclude ignores one)";
  notices.push(...noticeAbout("adjusted", hint, namesOf(batches)));
  const asked = askedCovariates(
    columns.filter(({ name }) => adjusted.has(name)),
    overrides,
  );
  const lead = "Adjusted for, and so no nodes";
  notices.push(...noticeAbout("adjusted", lead, namesOf(asked)));
  const unchosen = offered.filter((column) => column.fromSampleSheet && !isChosen(column));
  return {
    offered,
    wanted: offered.filter(isWanted),
    covariates: [
      ...asked,
      ...batches.map((column) => asCovariate(column, overrides)),
      // Ranks give no record away.
      ...followed.map(
        (column): KindedColumn => ({
          ...column,
          values: onObserved(column.values, ranks),
          role: "context",
          kind: "continuous",
          fixed: true,
        }),
      ),
      ...sheetCovariates(unchosen, overrides, notices),
    ],
    condition,
    overrides,
  };
}
