import {
  counted,
  type Dataset,
  gather,
  InputError,
  listed,
  type NodeAttributes,
  type Notice,
  parseOptions,
  quoted,
  refuseAll,
  unknownColumn,
  type Variable,
} from "@causeflow/core";
import { laggedName } from "@causeflow/graph";
import { type Data, namesOf, toTable } from "@causeflow/read";
import { withSortedRows } from "./canonical.js";
import { datasetOf } from "./design.js";
import type { KindedColumn } from "./frame.js";
import { variablesOf } from "./frame.js";
import { withoutAverages } from "./indexes.js";
import { addLags, lagsOf } from "./lags.js";
import { type Layout, layoutOf } from "./layout.js";
import { deepestLag, type PrepareOptions, prepareOptionsSchema } from "./options.js";
import { informativeColumns } from "./redundancy.js";
import { refuseFewRows, type Shaped, shape } from "./shape.js";
import { inContentOrder } from "./variable-order.js";

/** With fewer samples than this, chance links swamp true ones once variables outnumber the samples squared. */
const SMALL_STUDY = 50;
const DESCRIBED_NAMES = 5;

export interface Prepared {
  /** Its variables are sorted by their content. It holds no lagged copies. */
  dataset: Dataset;
  /** Every variable in name order, with the lagged copies, constants and derived columns that `dataset` leaves out. */
  nodes: string[];
  notices: Notice[];
  /** How many steps back each lagged copy is. */
  lags: Map<string, number>;
  /** What the result should say of a node, such as its transform. */
  nodeAttributes?: ReadonlyMap<string, NodeAttributes>;
  /** Each dataset row's row in the caller's table; the first of them, where it was made from several. */
  sourceRows: Int32Array;
}

export interface PreparedColumns {
  /** In the order asked for, with their rows in canonical order. */
  variables: (Variable & { transform?: string })[];
  /** What a test of them should be given as well, such as the depth of counts. */
  context: readonly Variable[];
  notices: Notice[];
  /** Each row's row in the caller's table. */
  sourceRows: Int32Array;
}

function refuseHopeless({ frame, notices }: Shaped): void {
  const [columns, { sourceRows }] = [variablesOf(frame), frame];
  if (columns.length < 2) {
    const found = columns.length === 0 ? "none" : `only ${listed(namesOf(columns))}`;
    const reasons = notices.map(({ message }) => message);
    throw new InputError([`A graph needs at least two variables, and the table has ${found}.`, ...reasons].join("\n"));
  }
  if (sourceRows.length < SMALL_STUDY && columns.length > sourceRows.length ** 2) {
    throw new InputError(
      `${counted(sourceRows.length, "sample")} cannot give a graph of ${counted(columns.length, "variable")}. ` +
        "Choose fewer with --top-variance or --columns. If the variables are in rows, pass --transpose.",
    );
  }
}

function tableRows(rows: Int32Array, { origins }: Layout): Int32Array {
  return origins ? rows.map((row) => origins[row]) : rows;
}

/** The values that transformed columns had in the table, in the cells that they still have. */
function asMeasured(columns: readonly KindedColumn[], layout: Layout, rows: Int32Array): Map<string, Float64Array> {
  const sources = new Map(layout.columns.map(({ name, values }) => [name, values]));
  return new Map(
    columns.flatMap(({ name, values, applied, counted }) => {
      // Counts and shares are scaled by a whole, which frees them from its identity.
      const source = applied && applied !== "amounts" && !counted && sources.get(name);
      return source ? [[name, values.map((value, row) => (Number.isNaN(value) ? value : source[rows[row]]))]] : [];
    }),
  );
}

/**
 * Turns a table into the dataset of a graph search. The order and the names of its columns make no difference.
 * `topVariance` keeps the `named` columns as well, where the table has them.
 */
export function prepare(data: Data, options?: PrepareOptions, named: readonly string[] = []): Prepared {
  const settings = parseOptions(prepareOptionsSchema, options);
  const shaped = shape(toTable(data), { ...settings, named });
  refuseHopeless(shaped);
  const { frame, layout, notices } = shaped;
  const names = namesOf(variablesOf(frame));
  const lags = lagsOf(names, deepestLag(settings));
  refuseFewRows(frame.sourceRows.length - deepestLag(settings));
  const columns = inContentOrder(variablesOf(frame));
  const whole = withSortedRows(datasetOf(frame, columns, layout, settings));
  // The search for copies and totals probes rows by position, so it too needs them in canonical order.
  const sorted = columns.map((column, at) => ({
    ...column,
    values:
      column.kind === "continuous" || column.type === "text"
        ? whole.dataset.variables[at].values
        : gather(column.values, whole.order),
  }));
  const sourceRows = whole.order.map((row) => frame.sourceRows[row]);
  const kept = informativeColumns(sorted, whole.dataset.context ?? [], asMeasured(sorted, layout, sourceRows), notices);
  const derivations = new Map(kept.map(({ name, derived }) => [name, derived]));
  const informative = (): typeof columns =>
    inContentOrder(columns.filter(({ name }) => derivations.has(name))).map((column) => ({
      ...column,
      derived: derivations.get(column.name),
    }));
  const isWhole = kept.length === columns.length && !kept.some(({ derived }) => derived);
  const { dataset, order } = isWhole ? whole : withSortedRows(datasetOf(frame, informative(), layout, settings));
  return {
    dataset: withoutAverages(dataset, notices),
    nodes: [...names, ...lags.keys()].sort(),
    notices,
    lags,
    nodeAttributes: new Map(columns.flatMap(({ name, applied }) => (applied ? [[name, { transform: applied }]] : []))),
    sourceRows: tableRows(
      order.map((row) => frame.sourceRows[row]),
      layout,
    ),
  };
}

/** The names that a table's columns have in an analysis: its own, unless it is long and is pivoted. */
export function columnNames(data: Data, options?: PrepareOptions): string[] {
  return namesOf(layoutOf(toTable(data), parseOptions(prepareOptionsSchema, options), []).columns);
}

/** Prepares a few named columns as `prepare` would, but keeps constants, copies and totals. Lagged names count. */
export function prepareColumns(data: Data, names: readonly string[], options?: PrepareOptions): PreparedColumns {
  const settings = parseOptions(prepareOptionsSchema, options);
  const lags = Array.from({ length: deepestLag(settings) + 1 }, (_, lag) => lag);
  const {
    frame: plain,
    layout,
    notices,
  } = shape(toTable(data), settings, ({ columns }) => {
    const known = namesOf(columns);
    const sources = names.map((name) => known.find((source) => lags.some((lag) => laggedName(source, lag) === name)));
    refuseAll(names.filter((_, index) => sources[index] === undefined).map((name) => unknownColumn(name, known)));
    return sources as string[];
  });
  const frame = addLags(plain, deepestLag(settings));
  refuseFewRows(frame.sourceRows.length);
  const columns = variablesOf(frame).filter(({ name }) => names.includes(name));
  refuseAll(
    names
      .filter((name) => !namesOf(columns).includes(name))
      .map(
        (name) =>
          `Column ${quoted(name)} is excluded, or holds dates or identifiers. --continuous makes dates a variable.`,
      ),
  );
  const { dataset, order } = withSortedRows(datasetOf(frame, inContentOrder(columns), layout, settings));
  return {
    variables: names
      .flatMap((name) => dataset.variables.filter((variable) => variable.name === name))
      .map((variable) => ({ ...variable, transform: columns.find(({ name }) => name === variable.name)?.applied })),
    context: dataset.context ?? [],
    notices,
    sourceRows: tableRows(
      order.map((row) => frame.sourceRows[row]),
      layout,
    ),
  };
}

/** "853 samples x 11 variables (raf, mek, ...)". */
export function describeTable(rows: number, names: readonly string[]): string {
  const shown = names.length > DESCRIBED_NAMES ? [...names.slice(0, DESCRIBED_NAMES), "..."] : names;
  return `${counted(rows, "sample")} x ${counted(names.length, "variable")} (${shown.join(", ")})`;
}
