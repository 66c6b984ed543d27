import { gather, InputError, quoted } from "@causeflow/core";
import { laggedName } from "@causeflow/graph";
import { refuseOversize } from "@causeflow/read";
import { type Frame, filterRows, variablesOf } from "./frame.js";
import { rowsBefore } from "./steps.js";

/** The names of each variable's copies from 1 to `count` steps back, with their lags. */
export function lagsOf(names: readonly string[], count: number): Map<string, number> {
  const lags = new Map<string, number>();
  for (const name of names) for (let lag = 1; lag <= count; lag++) lags.set(laggedName(name, lag), lag);
  const taken = names.find((name) => lags.has(name));
  if (taken !== undefined) {
    throw new InputError(
      `--lags would add a column ${quoted(taken)}, which the table has. Leave it out with --exclude.`,
    );
  }
  return lags;
}

/** Adds each variable as it was 1 to `count` steps earlier, and drops the rows that have no such past. */
export function addLags(frame: Frame, count: number): Frame {
  const { steps } = frame;
  if (count === 0 || !steps) return frame;
  refuseOversize(steps.length, frame.columns.length * (count + 1));
  const pasts = Array.from({ length: count }, (_, at) => rowsBefore(steps, at + 1));
  const copies = variablesOf(frame).flatMap((column) =>
    pasts.map((rows, at) => ({
      ...column,
      name: laggedName(column.name, at + 1),
      values: gather(column.values, rows),
    })),
  );
  return filterRows({ ...frame, columns: [...frame.columns, ...copies] }, (row) =>
    pasts.every((rows) => rows[row] >= 0),
  );
}
