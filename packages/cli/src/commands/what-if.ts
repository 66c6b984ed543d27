import { readGraph } from "@causeflow/causeflow";
import { InputError, quoted, unknownColumn } from "@causeflow/core";
import type { Counterfactuals, EffectModel, WhatIfQuestion } from "@causeflow/effects";
import type { Column, Table } from "@causeflow/read";
import { aligned, figure, toJson, toText } from "../answer.js";
import type { Invocation } from "../catalogue/entry.js";
import { deliver } from "../deliver.js";
import { csvLines, openModel } from "../effect-model.js";
import { whatIfOutputShape, whatIfShape } from "../effect-options.js";
import { EXIT } from "../exit-codes.js";
import { destinationsOf } from "../files.js";
import { pick } from "../flags.js";
import { inputFiles, logNotice } from "../input.js";

/** A large table would not fit in one string, so it is written in pieces of this many rows. */
const PIECE_ROWS = 1000;

const OPERATORS: Record<string, (value: number, by: number) => number> = {
  "*": (value, by) => value * by,
  "/": (value, by) => value / by,
  "+": (value, by) => value + by,
  "-": (value, by) => value - by,
};

type Cell = string | number | null;
type Setting = WhatIfQuestion["set"][string];

/** A name may itself hold "=", or end as CD4+ does, so the columns decide where it stops. */
export function parseChange(typed: string, columns: readonly string[]): [string, Setting] {
  const splits = [...typed.matchAll(/=/g)].map(({ index }) => [
    typed.slice(0, index).trim(),
    typed.slice(index + 1).trim(),
  ]);
  if (splits.length === 0)
    throw new InputError(`--set ${quoted(typed)} has no value. Write it as x=1, or as 'x*=0.5'.`);
  for (const [left, right] of splits.toReversed()) {
    if (columns.includes(left)) return [left, right];
    const [name, operate, by] = [
      left.slice(0, -1).trim(),
      OPERATORS[left.slice(-1)],
      right === "" ? Number.NaN : Number(right),
    ];
    if (!operate || !columns.includes(name)) continue;
    if (!Number.isFinite(operate(1, by)))
      throw new InputError(`--set ${quoted(typed)} needs a number that gives finite values.`);
    return [name, (value) => operate(value, by)];
  }
  throw new InputError(unknownColumn(splits[0][0].replace(/\s*[*/+-]$/, ""), columns));
}

function cellOf({ type, values, levels }: Column, row: number): Cell {
  if (Number.isNaN(values[row])) return null;
  if (type === "date") return new Date(values[row]).toISOString().replace("T00:00:00.000Z", "");
  return levels?.[values[row]] ?? values[row];
}

/** The graph's columns, among those of the table that name, date or group its rows. */
function* toCsv({ columns, levels, rows }: Counterfactuals, table: Table, { notices }: EffectModel): Iterable<string> {
  const labels = new Set(
    notices.flatMap(({ code, columns: names }) => (code === "identifier" || code === "dates" ? names : [])),
  );
  const isPivoted = rows.length < table.rows;
  const cells = new Map<string, (row: number) => Cell>();
  const { rowNames } = table;
  if (rowNames && !isPivoted) cells.set("", (row) => rowNames[row]);
  for (const column of table.columns) {
    const { name, type, fault } = column;
    const isLabel = !fault && (type === "date" || labels.has(name) || (type === "text" && !isPivoted));
    if (isLabel || Object.hasOwn(columns, name)) cells.set(name, (row) => cellOf(column, rows[row]));
  }
  for (const [name, values] of Object.entries(columns)) {
    const texts = Object.hasOwn(levels, name) ? levels[name] : undefined;
    cells.set(name, (row) => (Number.isNaN(values[row]) ? null : (texts?.[values[row]] ?? values[row])));
  }
  const readers = [...cells.values()];
  yield csvLines([[...cells.keys()]]);
  for (let first = 0; first < rows.length; first += PIECE_ROWS) {
    const length = Math.min(PIECE_ROWS, rows.length - first);
    yield csvLines(Array.from({ length }, (_, offset) => readers.map((read) => read(first + offset))));
  }
}

async function describe({ means, identified }: Counterfactuals): Promise<string> {
  const rows = means.map(({ column, before, after }) => [column, ...[before, after, after - before].map(figure)]);
  return toText([
    ...(await aligned([["mean of", "as it was", "what if", "change"], ...rows])),
    !identified && "Not identified: the graph leaves other answers open. causeflow effect gives their range.",
  ]);
}

export async function run({ args, flags, log }: Invocation): Promise<number> {
  const { output, format: shown = output ? "table" : "csv" } = pick(whatIfOutputShape, flags);
  const files = destinationsOf(output, ["csv", "json", "table"], inputFiles(args, flags));
  const { model, table } = await openModel(await readGraph(args[0]), args.slice(1), flags, log);
  const names = [...new Set([...model.columns, ...table.columns.map(({ name }) => name)])];
  const changes = pick(whatIfShape, flags).set.map((typed) => parseChange(typed, names));
  const twice = changes.find(([name], at) => changes.findIndex(([other]) => other === name) < at);
  if (twice) throw new InputError(`--set names ${quoted(twice[0])} twice.`);
  const result = model.whatIf({ set: Object.fromEntries(changes) });
  for (const notice of result.notices) logNotice(notice, log);
  await deliver(
    (format) => {
      if (format === "table") return describe(result);
      if (format === "csv") return toCsv(result, table, model);
      return toJson({
        ...result,
        rows: [...result.rows],
        columns: Object.fromEntries(Object.entries(result.columns).map(([name, values]) => [name, [...values]])),
      });
    },
    { files, shown, log },
  );
  return EXIT.done;
}
