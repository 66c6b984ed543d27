// Cell Ranger's HDF5 matrix: one group, "matrix" from version 3 and the genome's name before that.
import { InputError, listed } from "@causeflow/core";
import type { File, Group } from "h5wasm";
import type { ReadSettings } from "../options.js";
import { childOf, compressedBlocks, datasetIn, groupIn, textsOf } from "./hdf5.js";
import type { Matrix } from "./matrix.js";
import { tenXNames } from "./ten-x.js";

export function openTenXHdf5(file: File, settings: ReadSettings): Matrix {
  const names = file
    .keys()
    .filter((name) => childOf(groupIn(file, name), "barcodes") && childOf(groupIn(file, name), "indptr"));
  if (names.length === 0) {
    throw new InputError(
      "The file is HDF5, but neither h5ad nor a 10x matrix. Save the table as h5ad, CSV or Parquet.",
    );
  }
  const name = settings.layer ?? (names.length === 1 ? names[0] : "");
  if (!names.includes(name)) throw new InputError(`Choose one of the file's matrices with --layer: ${listed(names)}.`);
  const group = groupIn(file, name) as Group;
  const features = groupIn(group, "features");
  const geneIds = textsOf(features ? datasetIn(features, "id") : datasetIn(group, "genes"));
  const symbols = textsOf(features ? datasetIn(features, "name") : datasetIn(group, "gene_names"));
  const cellNames = textsOf(datasetIn(group, "barcodes"));
  const about = (name: string): string[] | undefined =>
    features && childOf(features, name) && textsOf(datasetIn(features, name));
  return {
    cellNames,
    geneNames: tenXNames(symbols, geneIds, settings),
    geneIds,
    featureTypes: about("feature_type"),
    guideTargets: about("target_gene_name"),
    annotations: new Map(),
    notices: [],
    blocks: (watch) => compressedBlocks(group, [cellNames.length, geneIds.length], true, watch),
  };
}
