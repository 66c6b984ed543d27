// A Matrix Market file with its lists of features and barcodes, as Cell Ranger writes them.

import { InputError, quoted } from "@causeflow/core";
import { refuseMatrix } from "../../limits.js";
import { type Content, collect, openContent, type Reading } from "../bytes.js";
import type { ReadSettings } from "../options.js";
import type { Chunks, StoredFile } from "../platform.js";
import type { Watch } from "../watch.js";
import { marketBlocks, readMarketHeader } from "./market.js";
import { sidesOf } from "./market-lists.js";
import { type Matrix, numbered } from "./matrix.js";

/** 10x files have two names for each gene, and `--gene-names id` chooses the other. */
export function tenXNames(symbols: string[], ids: string[], { geneNames }: ReadSettings): string[] {
  if (geneNames === undefined || geneNames === "name") return symbols;
  if (geneNames === "id") return ids;
  throw new InputError(`For a 10x file, --gene-names is "name" or "id", and not ${quoted(geneNames)}.`);
}

export async function openTenX(
  file: StoredFile,
  content: Content,
  lists: StoredFile[],
  settings: ReadSettings,
  reading: Reading,
): Promise<Matrix> {
  if (settings.layer !== undefined) throw new InputError("--layer is for h5ad files.");
  // A pipe cannot be read again for each pass.
  const held = file.size === undefined ? await collect(file, content) : undefined;
  async function* chunks(watch: Watch): Chunks {
    if (!held) return yield* (await openContent(file, { ...reading, watch })).chunks;
    for (const [index, chunk] of held.entries()) {
      await watch.reach(index / held.length);
      yield chunk;
    }
  }
  const header = await readMarketHeader(held ? chunks(reading.watch) : content.chunks);
  const { genesInRows, genes, cells } = await sidesOf(header, lists, settings.transpose, reading);
  const [geneCount, cellCount] = genesInRows ? [header.rows, header.columns] : [header.columns, header.rows];
  refuseMatrix(cellCount, geneCount);
  const geneIds = genes?.map(([id]) => id) ?? numbered("gene", geneCount);
  const message = `No list of genes, such as features.tsv, lies beside the matrix, so its ${genesInRows ? "rows" : "columns"} are taken for genes, and named by number.`;
  return {
    cellNames: cells?.map(([name]) => name) ?? numbered("cell", cellCount),
    geneNames: tenXNames(genes?.map(([id, symbol]) => symbol || id) ?? geneIds, geneIds, settings),
    geneIds,
    featureTypes: genes?.map(([, , type]) => type ?? ""),
    annotations: new Map(),
    notices: genes ? [] : [{ code: "unnamed-columns", message, columns: [] }],
    blocks: (watch) => marketBlocks(chunks(watch), header, genesInRows),
  };
}
