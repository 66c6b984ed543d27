import { InputError } from "@causeflow/core";
import type { Column } from "./table.js";

/**
 * A column that a function takes as an argument. Its types are taken at their word, as a file's cells cannot be:
 * numbers are quantities, and anything else is a label. NaN, null and undefined are missing.
 */
export function argumentColumn(name: string, cells: ArrayLike<unknown>, rows = cells?.length): Column {
  if (!(Array.isArray(cells) || (ArrayBuffer.isView(cells) && "length" in cells))) {
    throw new InputError(`${name} must be an array or a typed array.`);
  }
  if (cells.length !== rows) {
    throw new InputError(
      `${name} has ${cells.length} values, and the first column has ${rows}. They must pair up row by row.`,
    );
  }
  const codes = new Map<unknown, number>();
  const values = new Float64Array(rows);
  let numbers = 0;
  for (let row = 0; row < rows; row++) {
    const cell: unknown = cells[row] ?? Number.NaN;
    if (typeof cell === "number" || typeof cell === "bigint") {
      values[row] = Number(cell);
      if (Math.abs(values[row]) === Number.POSITIVE_INFINITY) {
        throw new InputError(`${name}[${row}] is ${cell}. Give a finite number, or null or NaN for a missing value.`);
      }
      if (!Number.isNaN(cell)) numbers++;
    } else if (typeof cell === "boolean") values[row] = Number(cell);
    else {
      values[row] = codes.get(cell) ?? codes.size;
      codes.set(cell, values[row]);
    }
  }
  const levels = [...codes.keys()].map(String);
  if (numbers > 0 && levels.length > 0)
    throw new InputError(`${name} mixes numbers with labels such as ${JSON.stringify(levels[0])}.`);
  return levels.length > 0 ? { name, type: "text", values, levels } : { name, type: "number", values };
}
