// Apache Arrow tables, known by their shape so that no version of the library is needed.

import { refuseOversize } from "../limits.js";
import type { ArrowType } from "./arrow-types.js";
import { meaningsOf } from "./arrow-types.js";
import { frequencyIn } from "./periods.js";

interface ArrowField {
  name: string;
  /** A dictionary's values have a type of their own. */
  type: ArrowType & { dictionary?: ArrowType };
  metadata?: ReadonlyMap<string, string>;
}

export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly ArrowField[] };
  getChildAt(position: number): Iterable<unknown> | null;
}

export function isArrowTable(data: object): data is ArrowTable {
  const { schema, getChildAt } = data as Partial<ArrowTable>;
  return typeof getChildAt === "function" && Array.isArray(schema?.fields);
}

export function arrowColumns(table: ArrowTable): [name: string, values: unknown[]][] {
  refuseOversize(table.numRows, table.schema.fields.length);
  return table.schema.fields.map(({ name, type, metadata }, position) => {
    const { typeId, scale, unit, timezone } = type.dictionary ?? type;
    const values = Array.from(table.getChildAt(position) ?? []);
    return [name, meaningsOf(values, { typeId, scale, unit, timezone, frequency: frequencyIn(metadata) })];
  });
}
