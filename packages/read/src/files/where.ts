// Chooses rows by conditions such as "cell_type=B,NK" or "percent_mito<10".

import { counted, gather, grouped, InputError, listed, quoted, refuseAll, unknownColumn } from "@causeflow/core";
import { parseDate } from "../cells/dates.js";
import { parseDuration } from "../cells/durations.js";
import { parseNumber } from "../cells/numbers.js";
import { type Column, faultsOf, type Table } from "../table.js";
import { rowsWhere } from "../vectors.js";

const COMPARISONS: Record<string, (value: number, bound: number) => boolean> = {
  "<": (value, bound) => value < bound,
  "<=": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  ">=": (value, bound) => value >= bound,
};

export interface Condition {
  name: string;
  operator: string;
  operand: string;
}

export function parseConditions(rules: readonly string[], names: readonly string[]): Condition[] {
  return rules.map((rule) => {
    // A column's own name may hold one of the signs.
    const readings = [...rule.matchAll(/[<>!=]?=|[<>]/g)].map(({ 0: operator, index }) => ({
      name: rule.slice(0, index).trim(),
      operator,
      operand: rule.slice(index + operator.length).trim(),
    }));
    if (readings.length === 0)
      throw new InputError(`--where takes a rule such as type=B or age<40, not ${quoted(rule)}.`);
    const condition = readings.find(({ name }) => names.includes(name));
    if (!condition) throw new InputError(`In --where: ${unknownColumn(readings[0].name, names)}`);
    return condition;
  });
}

function codeOf({ name, type, levels = [] }: Column, text: string): number {
  if (type === "text") {
    const level = [text.normalize(), text.toLowerCase()].find((spelling) => levels.includes(spelling));
    if (level !== undefined) return levels.indexOf(level);
    throw new InputError(`In --where: column ${quoted(name)} has no ${quoted(text)}. It has ${listed(levels)}.`);
  }
  const value =
    type === "date" ? parseDate(text, "ymd") : text.includes(":") ? parseDuration(text) : parseNumber(text, "point");
  if (Number.isNaN(value))
    throw new InputError(`In --where: column ${quoted(name)} holds ${type}s, and ${quoted(text)} is none.`);
  return value;
}

function testOf(column: Column, { operator, operand }: Condition): (row: number) => boolean {
  const { values, levels } = column;
  const compare = COMPARISONS[operator];
  if (compare) {
    if (levels)
      throw new InputError(`In --where: column ${quoted(column.name)} holds labels, which take only = and !=.`);
    const bound = codeOf(column, operand);
    return (row) => compare(values[row], bound);
  }
  // A level may hold a comma, as in "CD4-positive, alpha-beta T cell".
  const texts = levels?.includes(operand) ? [operand] : operand.split(",");
  const codes = new Set(texts.map((text) => codeOf(column, text.trim())));
  return (row) => !Number.isNaN(values[row]) && codes.has(values[row]) === (operator !== "!=");
}

/** The rows that meet all the conditions. A missing cell meets none. */
export function rowsMeeting({ columns, rows }: Table, conditions: readonly Condition[]): Int32Array {
  const tests = conditions.map((condition) => {
    const column = columns.find(({ name }) => name === condition.name);
    if (!column) throw new InputError(`In --where: ${quoted(condition.name)} names the rows, and is no column.`);
    refuseAll(faultsOf([column]));
    return testOf(column, condition);
  });
  const kept = rowsWhere(rows, (row) => tests.every((passes) => passes(row)));
  if (kept.length === 0 && rows > 0) throw new InputError("No row meets the rules of --where.");
  return kept;
}

function takeCells(column: Column, rows: Int32Array): Column {
  const values = gather(column.values, rows);
  const { levels } = column;
  if (!levels) return { ...column, values };
  const used = new Map([...new Set(values)].filter((code) => code >= 0).map((code, position) => [code, position]));
  return {
    ...column,
    values: values.map((code) => used.get(code) ?? Number.NaN),
    levels: [...used.keys()].map((code) => levels[code]),
  };
}

export function takeRows(table: Table, rows: Int32Array): Table {
  if (rows.length === table.rows) return table;
  const { columns, rowNames, notices } = table;
  const message = `Kept the ${grouped(rows.length)} of ${counted(table.rows, "row")} that meet the rules of --where.`;
  return table.with({
    columns: columns.map((column) => takeCells(column, rows)),
    rowNames: rowNames && Array.from(rows, (row) => rowNames[row]),
    notices: [...notices, { code: "where", message, columns: [] }],
  });
}
