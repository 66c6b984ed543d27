// Columns as a page carries them.
import { present } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import type { Levels } from "@causeflow/stage";
import { presentAscending } from "../plots/axis.js";
import type { PackedColumn } from "./payload.js";

/** Categories more numerous than this may be subjects or samples, so they are numbered, not named. */
const MAX_NAMED_LEVELS = 12;
/** Below this ratio of spread to size, 32-bit floats would keep fewer than four digits of the spread. */
const BUNCHED = 1e-3;

/** Values bunched far from zero, such as 1,000,000.001, keep their digits in 32 bits if measured from their middle. */
export function pack(name: string, values: Float64Array): PackedColumn {
  const sorted = presentAscending(values);
  const middle = quantile(sorted, 0.5);
  const offset = quantile(sorted, 0.75) - quantile(sorted, 0.25) < BUNCHED * Math.abs(middle) ? middle : 0;
  const floats = Float32Array.from(values, (value) => value - offset);
  const bytes = Array.from(new Uint8Array(floats.buffer), (byte) => String.fromCharCode(byte));
  return { name, offset, values: btoa(bytes.join("")) };
}

/** Preparation renumbers categories; their names, and their natural order, come from the caller's own cells. */
export function packCategories(name: string, codes: Float64Array, own?: Levels): PackedColumn {
  const cellOf = (code: number): string => {
    const number = own?.numbers.get(code);
    return number === undefined ? `#${code + 1}` : (own?.texts?.get(number) ?? String(number));
  };
  const cells = Array.from(new Set(present(codes)), (code) => ({ code, cell: cellOf(code) }));
  const named = cells.length <= MAX_NAMED_LEVELS;
  const collator = new Intl.Collator("en", { numeric: true });
  if (named)
    cells.sort(
      (first, second) => Number(first.cell) - Number(second.cell) || collator.compare(first.cell, second.cell),
    );
  const places = new Map(cells.map(({ code }, place) => [code, place]));
  const values = codes.map((code) => places.get(code) ?? Number.NaN);
  return { ...pack(name, values), levels: cells.map(({ cell }, place) => (named ? cell : `#${place + 1}`)) };
}
