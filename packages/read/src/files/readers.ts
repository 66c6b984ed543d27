// The readers' front door. Their code and their libraries load only when a file is read.
import { refuseAll } from "@causeflow/core";
import { faultsOf, type Table } from "../table.js";
import type { FileInput, ReadOptions } from "./options.js";
import type { Platform } from "./platform.js";

export interface Readers {
  /**
   * Reads delimited text, xlsx, Parquet, GEO, GCT, h5ad or 10x files, gzipped or not.
   * Several dated tables are joined on the date.
   */
  readTable(input: FileInput | readonly FileInput[], options?: ReadOptions): Promise<Table>;
  /** As `readTable`, but a column's bad cells are reported only when that column is analysed. */
  readTableLeniently(input: FileInput | readonly FileInput[], options?: ReadOptions): Promise<Table>;
  /** The text of a file, gzipped or not, in any usual encoding, with "\n" for line ends. */
  readText(input: FileInput, encoding?: string): Promise<string>;
}

export function readersOn(platform: Platform): Readers {
  const readTableLeniently: Readers["readTable"] = async (input, options) =>
    (await import("./read-table.js")).readInputs([input].flat(), options, platform);
  return {
    readTableLeniently,
    async readTable(input, options) {
      const table = await readTableLeniently(input, options);
      refuseAll(faultsOf(table.columns));
      return table;
    },
    readText: async (input, encoding) => (await import("./text.js")).readText(input, encoding, platform),
  };
}

/** The rows of a small delimited text, such as an edge list: trimmed cells, with blank lines left out. */
export async function readCells(text: string): Promise<{ cells: string[]; line: number }[]> {
  return (await import("./delimited.js")).splitCells(text);
}
