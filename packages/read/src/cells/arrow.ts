// Apache Arrow tables, known by their shape so that no version of the library is needed.
import { refuseOversize } from "../limits.js";

/** The format's numbers for the types whose values do not come as what they mean. */
const TYPE = { decimal: 7, date: 8, timestamp: 10 };

export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { name: string; type: { typeId: number; scale?: number } }[] };
  getChildAt(position: number): Iterable<unknown> | null;
}

export function isArrowTable(data: object): data is ArrowTable {
  const { schema, getChildAt } = data as Partial<ArrowTable>;
  return typeof getChildAt === "function" && Array.isArray(schema?.fields);
}

export function arrowColumns(table: ArrowTable): [name: string, values: unknown[]][] {
  refuseOversize(table.numRows, table.schema.fields.length);
  return table.schema.fields.map(({ name, type: { typeId, scale = 0 } }, position) => {
    const meaning = (value: unknown): unknown => {
      if (value === null) return value;
      if (typeId === TYPE.date || typeId === TYPE.timestamp) return new Date(Number(value));
      // A decimal prints as its digits, with no point.
      return typeId === TYPE.decimal && typeof value !== "number" ? Number(`${value}e${-scale}`) : value;
    };
    return [name, Array.from(table.getChildAt(position) ?? [], meaning)];
  });
}
