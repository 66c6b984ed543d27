// Parquet's own types have no time zone, duration or period. Writers keep those in an Arrow schema, or in pandas' notes.

import { decodeBase64 } from "@causeflow/numerics";
import type { FileMetaData, SchemaElement } from "hyparquet";
import * as z from "zod";
import type { ArrowType } from "../cells/arrow-types.js";
import { TYPE } from "../cells/arrow-types.js";
import { frequencyIn } from "../cells/periods.js";

/** The places of the fields that we read in the tables of Arrow's Message.fbs and Schema.fbs. */
const SLOT = { header: 2, fields: 1, typeId: 2, type: 3, metadata: 6, unit: 0, timezone: 1, key: 0, value: 1 };
const UNITS = ["SECONDS", "MILLIS", "MICROS", "NANOS"];

const pandasSchema = z.object({
  // An index is a stored column, or a range that only the metadata holds.
  index_columns: z
    .array(z.union([z.string(), z.object({ name: z.unknown(), start: z.number(), step: z.number() })]))
    .catch([]),
  columns: z
    .array(
      z.object({
        field_name: z.unknown().optional(),
        metadata: z.object({ timezone: z.string() }).optional().catch(undefined),
      }),
    )
    .catch([]),
});

function noteOf({ key_value_metadata: notes }: FileMetaData, name: string): string | undefined {
  return notes?.find(({ key }) => key === name)?.value;
}

export function pandasNotes(metadata: FileMetaData): z.output<typeof pandasSchema> {
  // Python writes NaN into its JSON.
  return pandasSchema.parse(JSON.parse((noteOf(metadata, "pandas") ?? "{}").replace(/: NaN\b/g, ": null")));
}

/** The types of a serialized schema's fields. Arrow's library would be a large download for these few FlatBuffers. */
function arrowTypes(base64: string): ArrowType[] {
  const bytes = decodeBase64(base64);
  const view = new DataView(bytes.buffer);
  const follow = (at: number): number => at + view.getUint32(at, true);
  const read = <Value>(table: number, slot: number, value: (at: number) => Value): Value | undefined => {
    const index = table - view.getInt32(table, true);
    const offset = 4 + 2 * slot < view.getUint16(index, true) ? view.getUint16(index + 4 + 2 * slot, true) : 0;
    return offset === 0 ? undefined : value(table + offset);
  };
  const contents = (at: number): [start: number, length: number] => [follow(at) + 4, view.getUint32(follow(at), true)];
  const text = (at: number): string => new TextDecoder().decode(new Uint8Array(bytes.buffer, ...contents(at)));
  const tables = (at: number): number[] => {
    const [start, length] = contents(at);
    return Array.from(bytes.subarray(0, length), (_, item) => follow(start + 4 * item));
  };
  // The message follows its length, and since Arrow 0.15 a marker before that.
  const schema = read(follow(view.getInt32(0) === -1 ? 8 : 4), SLOT.header, follow) ?? 0;
  return (read(schema, SLOT.fields, tables) ?? []).map((field) => {
    const typeId = read(field, SLOT.typeId, (at) => bytes[at]);
    const type = read(field, SLOT.type, follow) ?? 0;
    if (typeId === TYPE.timestamp) return { typeId, timezone: read(type, SLOT.timezone, text) };
    if (typeId === TYPE.duration) return { typeId, unit: read(type, SLOT.unit, (at) => bytes[at]) };
    const notes = (read(field, SLOT.metadata, tables) ?? []).map((pair): [string, string] => [
      read(pair, SLOT.key, text) ?? "",
      read(pair, SLOT.value, text) ?? "",
    ]);
    return { frequency: frequencyIn(new Map(notes)) };
  });
}

function timeUnitOf({ logical_type: logical, converted_type: converted }: SchemaElement): number {
  return UNITS.indexOf(logical?.type === "TIME" ? logical.unit : (converted?.replace(/^TIME_/, "") ?? ""));
}

/** For each of the file's columns, what its decoded values have yet to be told. */
export function typesOf(metadata: FileMetaData, columns: SchemaElement[]): ArrowType[] {
  const schema = noteOf(metadata, "ARROW:schema");
  const stored = schema === undefined ? [] : arrowTypes(schema);
  const zones = new Map(pandasNotes(metadata).columns.map((column) => [column.field_name, column.metadata?.timezone]));
  return columns.map((column, position) => {
    const [unit, timezone] = [timeUnitOf(column), zones.get(column.name)];
    if (unit >= 0) return { typeId: TYPE.time, unit };
    // A program that rewrote the file may have kept the schema of other columns.
    if (stored.length === columns.length) return stored[position];
    return timezone ? { typeId: TYPE.timestamp, timezone } : {};
  });
}
