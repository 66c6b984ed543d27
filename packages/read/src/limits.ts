import { grouped, InputError } from "@causeflow/core";

/** After gunzip. A pan-cancer expression matrix of 20,000 genes by 5,000 samples fits. */
export const MAX_BYTES = 2 ** 30;
/** Of the XML inside, which is about five times the file: a workbook's reader holds every cell as an object. */
export const MAX_WORKBOOK_BYTES = 2 ** 28;
/** Ten years of minute bars, around the clock, fit. */
const MAX_ROWS = 10_000_000;
/** A methylation array's probes fit. */
const MAX_COLUMNS = 1_000_000;
/** At eight bytes each, 1.2 GB. */
const MAX_CELLS = 150_000_000;

export function refuseBytes(bytes: number, limit: number): void {
  if (bytes > limit) {
    throw new InputError(
      `Unpacked, the file holds more than ${grouped(limit / 2 ** 20)} MB, the limit for its format. Keep only the rows and columns that you need.`,
    );
  }
}

function refusePast(count: number, limit: number, things: string): void {
  if (count > limit) throw new InputError(`The table has more than ${grouped(limit)} ${things}, which is the limit.`);
}

export function refuseOversize(rows: number, columns: number): void {
  refusePast(rows, MAX_ROWS, "rows");
  refusePast(columns, MAX_COLUMNS, "columns");
  refusePast(rows * columns, MAX_CELLS, "cells");
}

/** A matrix that stays in its file is bound only by its lists of names. */
export function refuseMatrix(cells: number, genes: number): void {
  if (cells === 0 || genes === 0) throw new InputError("The matrix is empty.");
  refusePast(cells, MAX_ROWS, "rows");
  refusePast(genes, MAX_COLUMNS, "columns");
}

export function refuseDense(cells: number, genes: number): void {
  if (cells * genes > MAX_CELLS) {
    throw new InputError(
      `${grouped(genes)} genes in ${grouped(cells)} cells are more than ${grouped(MAX_CELLS)} values, which is the limit. ` +
        "Choose genes with --top-variance, --columns or --around, or cells with --where.",
    );
  }
}
