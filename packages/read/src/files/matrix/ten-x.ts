// A Matrix Market file with its lists of features and barcodes, as Cell Ranger writes them.
import { counted, InputError, quoted } from "@causeflow/core";
import { refuseMatrix } from "../../limits.js";
import { type Content, collect, openContent, type Reading, readBytes } from "../bytes.js";
import type { ReadSettings } from "../options.js";
import type { Chunks, StoredFile } from "../platform.js";
import { decode } from "../text.js";
import type { Watch } from "../watch.js";
import { marketBlocks, readMarketHeader } from "./market.js";
import { type Matrix, numbered } from "./matrix.js";
import { listKindOf } from "./ten-x-names.js";

async function readList(file: StoredFile | undefined, reading: Reading): Promise<string[][] | undefined> {
  if (!file) return undefined;
  const text = [...decode(await readBytes(file, reading), "utf-8")()].join("");
  const separator = text.includes("\t") || !/\.csv/i.test(file.name) ? "\t" : ",";
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(separator).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")));
}

/** The list without its header, if it has one. */
function fitted(list: string[][] | undefined, size: number, noun: string): string[][] | undefined {
  if (!list || list.length === size) return list;
  const isHeader = /^(x?|.*(gene|feature|barcode|cell|symbol|name|id)s?)$/i.test(list[0][0]);
  if (list.length === size + 1 && isHeader) return list.slice(1);
  throw new InputError(`The matrix has ${counted(size, noun)}, but the list beside it names ${list.length}.`);
}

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
  const [features, barcodes] = await Promise.all(
    ["genes", "cells"].map((kind) =>
      readList(
        lists.find(({ name }) => listKindOf(name) === kind),
        reading,
      ),
    ),
  );
  const fits = (rows: number, columns: number): boolean =>
    [(features?.length ?? rows) - rows, (barcodes?.length ?? columns) - columns].every(
      (more) => more === 0 || more === 1,
    );
  // Cell Ranger puts genes in rows, and kallisto and scanpy put cells there.
  const genesInRows = settings.transpose ?? (fits(header.rows, header.columns) || !fits(header.columns, header.rows));
  const [geneCount, cellCount] = genesInRows ? [header.rows, header.columns] : [header.columns, header.rows];
  refuseMatrix(cellCount, geneCount);
  const genes = fitted(features, geneCount, "gene");
  const geneIds = genes?.map(([id]) => id) ?? numbered("gene", geneCount);
  const message = `No features.tsv lies beside the matrix, so its ${genesInRows ? "rows" : "columns"} are taken for genes, and named by number.`;
  return {
    cellNames: fitted(barcodes, cellCount, "cell")?.map(([name]) => name) ?? numbered("cell", cellCount),
    geneNames: tenXNames(genes?.map(([id, symbol]) => symbol || id) ?? geneIds, geneIds, settings),
    geneIds,
    featureTypes: genes?.map(([, , type]) => type ?? ""),
    annotations: new Map(),
    notices: genes ? [] : [{ code: "unnamed-columns", message, columns: [] }],
    blocks: (watch) => marketBlocks(chunks(watch), header, genesInRows),
  };
}
