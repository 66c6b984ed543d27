import { InputError } from "@causeflow/core";
import type { FileMetaData, SchemaTree } from "hyparquet";
import { meaningsOf } from "../cells/arrow-types.js";
import { type Cell, type CellFormat, toCell } from "../cells/cell.js";
import { columnOfValues } from "../data.js";
import { refuseOversize } from "../limits.js";
import { type Column, markDuplicates, Table } from "../table.js";
import { type Bytes, joinBytes } from "./bytes.js";
import { pandasNotes, typesOf } from "./parquet-types.js";
import type { Source } from "./source.js";
import { withRowLabels } from "./upright.js";
import type { Watch } from "./watch.js";

/** pandas stores an index that has no name under such a one. */
const UNNAMED_INDEX = /^__index_level_\d+__$/;

interface Field<Kept> {
  name: string;
  kept: Kept;
  /** A range with no name is only what pandas numbers the rows by. */
  role: "index" | "numbering" | "data";
}

function flatten(tree: SchemaTree): SchemaTree[] {
  return [tree, ...tree.children.flatMap(flatten)];
}

/**
 * The metadata of a file with only one of the columns. The library finds columns by name, in time that grows with
 * their number, and of two with one name it finds the first.
 */
function* eachColumn(metadata: FileMetaData, root: SchemaTree): Iterable<FileMetaData> {
  let start = 0;
  for (const child of root.children) {
    const nodes = flatten(child);
    const end = start + nodes.filter(({ children }) => children.length === 0).length;
    yield {
      ...metadata,
      schema: [{ ...root.element, num_children: 1 }, ...nodes.map(({ element }) => element)],
      row_groups: metadata.row_groups.map((group) => ({ ...group, columns: group.columns.slice(start, end) })),
    };
    start = end;
  }
}

/** Index first. Decodes one column at a time, so that only one is ever held as an array of objects. */
async function readFields<Kept>(
  bytes: Bytes,
  watch: Watch,
  keep: (name: string, values: unknown[]) => Kept,
): Promise<Field<Kept>[]> {
  const [{ parquetMetadata, parquetRead, parquetSchema }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  const file = joinBytes(bytes).buffer;
  try {
    const whole = parquetMetadata(file);
    const root = parquetSchema(whole);
    const rows = Number(whole.num_rows);
    refuseOversize(rows, root.children.length);
    const indexes = pandasNotes(whole).index_columns;
    const types = typesOf(
      whole,
      root.children.map(({ element }) => element),
    );
    const fields = indexes.flatMap((range): Field<Kept>[] => {
      if (typeof range === "string") return [];
      const name = `${range.name ?? ""}`;
      const values = Array.from({ length: rows }, (_, row) => range.start + row * range.step);
      return [{ name, kept: keep(name, values), role: name || range.start > 1 ? "index" : "numbering" }];
    });
    let position = 0;
    for (const metadata of eachColumn(whole, root)) {
      const values = new Array<unknown>(rows);
      await parquetRead({
        file,
        metadata,
        compressors,
        onChunk({ columnData, rowStart }) {
          for (let row = 0; row < columnData.length; row++) values[rowStart + row] = columnData[row];
        },
      });
      const stored = metadata.schema[1].name;
      const name = UNNAMED_INDEX.test(stored) ? "" : stored;
      const kept = keep(name, meaningsOf(values, types[position++]));
      fields.push({ name, kept, role: !name || indexes.includes(stored) ? "index" : "data" });
      await watch.reach(fields.length / root.children.length);
    }
    return fields.sort((a, b) => Number(a.role === "data") - Number(b.role === "data"));
  } catch (cause) {
    watch.signal?.throwIfAborted();
    if (cause instanceof InputError) throw cause;
    throw new InputError(`The Parquet file cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

function cellsOf(values: unknown[]): Cell[] {
  return values.map((value) => toCell(value) ?? "");
}

export async function readParquet(bytes: Bytes, format: CellFormat, watch: Watch): Promise<Table> {
  const keep = (name: string, values: unknown[]): Column | Cell[] =>
    name ? columnOfValues(name, values, format) : cellsOf(values);
  const fields = (await readFields(bytes, watch, keep)).filter(({ role }) => role !== "numbering");
  // The first index with no name labels the rows, as a CSV file's first column does.
  const labels = fields.map(({ kept }) => kept).find(Array.isArray);
  const columns = markDuplicates(
    fields.flatMap(({ kept }, position) => {
      if (!Array.isArray(kept)) return kept;
      return kept === labels ? [] : columnOfValues(`V${position + 1}`, kept, format);
    }),
  );
  if (!labels) return new Table(columns);
  const table = withRowLabels(labels, columns, format, (row) => `row ${row + 1}`);
  return new Table(table.columns, [], table.rowNames);
}

/** The file as rows below a header, for a transposed reading: the variables' names come first. */
export async function parquetSource(bytes: Bytes, watch: Watch): Promise<Source> {
  const fields = await readFields(bytes, watch.part(0, 0.5), (name, values) => [name, ...cellsOf(values)]);
  const labels =
    fields.find(({ role }) => role === "index") ??
    fields.find(({ kept: [, first] }) => typeof first === "string" && first) ??
    fields.find(({ name }) => /^(.*[_ .])?(gene|id|entrez|symbol|probe)s?([_ .]?id)?$/i.test(name)) ??
    fields[0];
  if (!labels) throw new InputError("The Parquet file has no columns.");
  const ordered = [labels, ...fields.filter((field) => field !== labels && field.role !== "numbering")];
  const lines = labels.kept.length;
  return {
    *grid() {
      for (let row = 0; row < lines; row++) yield { cells: ordered.map(({ kept }) => kept[row]), line: row + 1 };
    },
    lines,
    headerLine: 1,
    notices: [],
  };
}
