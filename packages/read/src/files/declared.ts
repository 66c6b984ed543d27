// What a file says about its own columns.
import { InputError, quoted } from "@causeflow/core";
import { DECLARED_TRANSFORMS, type Table } from "../table.js";
import type { Layout } from "./layout.js";
import type { Row } from "./rows.js";

const ABOUT_MISSING = /missing|no[ _-]?data|not available|fill[ _]?value/i;
/** A negative number or a run of nines, and not a range such as 1990-1999 or a count such as "999 rows". */
const CODE = /(?<=^|[\s=:("'/])(-\d+|9{3,})(\.\d+)?(?![\d%-]|[.,]\d|\s+(?:rows|values|cells|missing|obs|cases))/g;
const TRANSFORM_LABEL = /^(transform(ation)?s?|t-?codes?):?$/i;

/** The codes in notes such as Kenneth French's "Missing data are indicated by -99.99 or -999." */
export function declaredMissing(notes: readonly Row[]): string[] {
  const sentences = notes.flatMap(({ cells }) => cells.join(" ").split(/\.\s+(?=\p{Lu})/u));
  return [...new Set(sentences.filter((text) => ABOUT_MISSING.test(text)).flatMap((text) => text.match(CODE) ?? []))];
}

/** FRED-MD's row of transform codes, and FRED-QD's row that marks the series used for its factors. */
export function isCodeRow({ cells: [label, ...codes] }: Row): boolean {
  const isLabel = TRANSFORM_LABEL.test(`${label}`) || label === "factors";
  return isLabel && codes.some((code) => code !== "") && codes.every((code) => /^(\d+(\.0+)?)?$/.test(`${code}`));
}

export function withDeclaredTransforms(table: Table, above: readonly Row[], { names, namesEnd }: Layout): Table {
  const row = above.find((row) => row.line > namesEnd && isCodeRow(row) && TRANSFORM_LABEL.test(`${row.cells[0]}`));
  if (!row || !names) return table;
  const codes = new Map(names.map((name, position) => [name, position > 0 ? (row.cells[position] ?? "") : ""]));
  const columns = table.columns.map((column) => {
    const code = codes.get(column.name) ?? "";
    if (code === "") return column;
    const transform = DECLARED_TRANSFORMS[Number(code) - 1];
    if (transform) return { ...column, transform };
    throw new InputError(
      `Line ${row.line} gives ${quoted(column.name)} the transform code ${code}, but the codes run from 1 to 7.`,
    );
  });
  return table.with({ columns });
}
