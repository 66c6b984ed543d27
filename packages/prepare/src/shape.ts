// The steps that every analysis shares: choose rows and columns, transform them, give them kinds, and respect time.
import { counted, InputError, MIN_ROWS, type Notice, noticeAbout, quoted, sequence } from "@causeflow/core";
import { allDistinct, type Column, namesOf, type Table } from "@causeflow/read";
import { DEPTH_NAME, depthCovariate } from "./counts.js";
import { byName, type Frame, filterRows, type KindedColumn, takeRows, variablesOf, withoutEmptyRows } from "./frame.js";
import { assignKinds } from "./kinds.js";
import { type Layout, layoutOf } from "./layout.js";
import { measure, ownTransforms } from "./measurements.js";
import type { PrepareSettings } from "./options.js";
import { withoutRepeats } from "./repeats.js";
import { type Roles, rolesOf } from "./roles.js";
import { withoutSentinels } from "./sentinels.js";
import { toSeries } from "./series.js";
import { needsTimeOrder } from "./transforms.js";

export interface Shaped {
  frame: Frame;
  layout: Layout;
  notices: Notice[];
}

function refuseShortTable({ rows, columns, transposed }: Table): void {
  if (rows >= MIN_ROWS) return;
  const mayBeSideways = !transposed && columns.length > MIN_ROWS;
  throw new InputError(
    `Too few rows: the table has ${counted(rows, "sample")} of ${counted(columns.length, "column")}, and at least ${MIN_ROWS} samples are needed.` +
      (mayBeSideways ? " If its variables are in rows and its samples in columns, pass --transpose." : ""),
  );
}

export function refuseFewRows(rows: number): void {
  if (rows >= MIN_ROWS) return;
  throw new InputError(
    `Too few rows: ${Math.max(0, rows)} remain of the period, without empty rows and those that returns and lags use up, and at least ${MIN_ROWS} are needed.`,
  );
}

function columnsOf(roles: Roles, layout: Layout, settings: PrepareSettings, notices: Notice[]): KindedColumn[] {
  const { columns, matrix } = measure(roles, layout, settings, notices);
  const isGene = ({ name }: Column): boolean => matrix?.genes.has(name) ?? false;
  const genes = columns
    .filter(isGene)
    .map((column): KindedColumn => ({ ...column, kind: "continuous", counted: true, fixed: true }));
  const variables = [
    ...genes,
    ...assignKinds(
      columns.filter((column) => !isGene(column)),
      roles.overrides,
      notices,
    ),
  ].sort(byName);
  const cleaned = withoutSentinels(
    roles.covariates,
    layout.choose([...(settings.keepCodes ?? [])]),
    notices,
  ) as KindedColumn[];
  const covariates = cleaned.map(ownTransforms(layout, settings)) as KindedColumn[];
  return [
    ...variables,
    // A count of days that is adjusted for is a trend, and no level to take the changes of.
    ...covariates.map((column) => ({ ...column, fixed: layout.clock?.parts.includes(column.name) })),
    ...(matrix ? depthCovariate(matrix, notices) : []),
    ...(roles.condition
      ? [{ ...roles.condition, transform: undefined, kind: "categorical", role: "condition" } as const]
      : []),
  ];
}

/** Repeats are looked for in all that is known of a row, and again in what is analysed of it. Labels do not count. */
function unrepeatedRows(columns: KindedColumn[], roles: Roles, layout: Layout, notices: Notice[]): Int32Array {
  const { clock, rows } = layout;
  const beside = [...columns.filter(({ role }) => role), ...(clock ? [clock] : [])];
  const offered = roles.offered.filter(({ type, values }) => type !== "text" || !allDistinct(values));
  const variables = variablesOf({ columns });
  const isPart = variables.length < offered.length && !variables.some(({ counted }) => counted);
  const kept = [offered, ...(isPart ? [variables] : [])].reduce(
    (left, part) =>
      withoutRepeats(
        [...part, ...beside].map(({ values }) => values),
        left,
      ),
    rows,
  );
  const message = `Left out ${counted(rows.length - kept.length, "row")} that repeat others more often than chance explains, so that each counts once (--keep-repeats keeps them).`;
  if (kept.length < rows.length) notices.push({ code: "repeated-rows", message, columns: [] });
  return kept;
}

/** Without the rows that have no condition, or no counts at all. */
function withoutBlanks(frame: Frame, notices: Notice[]): Frame {
  return frame.columns
    .filter(({ role, name }) => role === "condition" || (role && name === DEPTH_NAME))
    .reduce((before, { name, role }) => {
      const { values } = before.columns.find((column) => column.role === role && column.name === name) as KindedColumn;
      const after = filterRows(before, (row) => !Number.isNaN(values[row]));
      const lost = counted(values.length - after.sourceRows.length, "row");
      const message = `Left out ${lost} with no ${role === "condition" ? `value of ${quoted(name)}` : "counts at all"}.`;
      if (after !== before)
        notices.push({ code: "dropped-rows", message, columns: role === "condition" ? [name] : [] });
      return after;
    }, frame);
}

/** The columns to analyse, variables first and in name order. Rows are in series order if they have one. */
export function shape(table: Table, settings: PrepareSettings, chooseColumns?: (layout: Layout) => string[]): Shaped {
  refuseShortTable(table);
  const notices = [...table.notices];
  const layout = layoutOf(table, settings, notices);
  const own = chooseColumns ? { ...settings, columns: chooseColumns(layout), topVariance: undefined } : settings;
  const roles = rolesOf(layout, own, notices);
  const columns = columnsOf(roles, layout, own, notices);
  const { length } = layout.columns[0].values;
  const whole = { columns, sourceRows: sequence(length) };
  if (variablesOf(whole).length === 0) return { frame: whole, layout, notices };
  const mayRepeat = !settings.keepRepeats && !layout.isOneRowATime && !needsTimeOrder(settings);
  const rows = mayRepeat ? unrepeatedRows(columns, roles, layout, notices) : layout.rows;
  const chosen = withoutEmptyRows(withoutBlanks(rows.length < length ? takeRows(whole, rows) : whole, notices));
  refuseFewRows(chosen.sourceRows.length);
  const frame = withoutEmptyRows(toSeries(chosen, layout, settings, notices));
  refuseFewRows(frame.sourceRows.length);
  const gapped = namesOf(variablesOf(frame).filter(({ values }) => values.includes(Number.NaN)));
  notices.push(
    ...noticeAbout("missing", "Some cells are missing or infinite, so each test uses the rows that it has", gapped),
  );
  return { frame, layout, notices };
}
