import { InputError } from "@causeflow/core";
import type { Table } from "../../table.js";
import { type Content, collect, type Reading, startsWith } from "../bytes.js";
import type { ReadSettings } from "../options.js";
import type { StoredFile } from "../platform.js";
import { isAnnData, openAnnData } from "./anndata.js";
import { type OpenHdf5, openInMemory, supplyLzf } from "./hdf5.js";
import { openTenX } from "./ten-x.js";
import { openTenXHdf5 } from "./ten-x-hdf5.js";
import { matrixTable } from "./to-table.js";

async function openHdf5(stored: StoredFile, content: Content): Promise<OpenHdf5> {
  if (!stored.openHdf5 || content.isGzipped) return openInMemory(await collect(stored, content));
  await content.close();
  return stored.openHdf5();
}

/** Reads an HDF5 file, or a Matrix Market file with its `lists` of genes and cells. */
export async function readMatrix(
  [stored, ...lists]: StoredFile[],
  content: Content,
  sheet: Table | undefined,
  settings: ReadSettings,
  reading: Reading,
): Promise<Table> {
  const { watch } = reading;
  if (startsWith(content.head, "%")) {
    const matrix = await openTenX(stored, content, lists, settings, { ...reading, watch: watch.part(0, 0) });
    return matrixTable(matrix, sheet, settings, watch);
  }
  let opened: OpenHdf5 | undefined;
  try {
    opened = await openHdf5(stored, content);
    supplyLzf(opened);
    const { file } = opened;
    return await matrixTable((isAnnData(file) ? openAnnData : openTenXHdf5)(file, settings), sheet, settings, watch);
  } catch (cause) {
    if (!(cause instanceof Error && cause.message.includes("HDF5-DIAG"))) throw cause;
    const reason = /unable to lock/.test(cause.message)
      ? "another program has it open for writing"
      : "it is damaged, as after an unfinished download";
    throw new InputError(`The HDF5 file cannot be read: ${reason}.`, { cause });
  } finally {
    opened?.close();
  }
}
