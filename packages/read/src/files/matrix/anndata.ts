// AnnData's on-disk format, from version 0.7: anndata.readthedocs.io/en/stable/fileformat-prose.html
import { InputError, listed, type Notice, quoted } from "@causeflow/core";
import type { Dataset, File, Group } from "h5wasm";
import { columnOfValues } from "../../data.js";
import type { Column } from "../../table.js";
import { formatOf } from "../format.js";
import type { ReadSettings } from "../options.js";
import { attributeOf, childOf, compressedBlocks, datasetIn, denseBlocks, groupIn, isGroup, sliceOf } from "./hdf5.js";
import type { Matrix } from "./matrix.js";

/** Enough values to tell counts from what was made of them. */
const PROBED_VALUES = 10_000;
const COUNT_LAYER = /^((raw|umi)[_.]?)?(counts?|umis?)([_.]?raw)?$|^raw$/i;
const ID_COLUMN = /^(gene|feature|ensembl)[_.]?ids?$/i;
const SYMBOL_COLUMN = /^((gene|feature)[_.]?(name|symbol)|symbol)s?$/i;
const TYPE_COLUMNS = ["feature_types", "feature_type", "modality"];

interface Layer {
  /** The group that holds it, and its name there. */
  parent: Group;
  key: string;
  /** The group whose `var` lists its genes. */
  owner: Group;
}

function arrayOf(dataset: Dataset): unknown[] {
  const values = Array.from(dataset.value as ArrayLike<unknown>);
  // h5py writes booleans as an enumeration.
  return dataset.metadata.enum_type ? values.map(Boolean) : values;
}

/** A data frame's column, be it plain, categorical or nullable. */
function valuesIn(frame: Group, name: string): unknown[] {
  const group = groupIn(frame, name);
  if (group && childOf(group, "mask")) {
    const mask = arrayOf(datasetIn(group, "mask"));
    return valuesIn(group, "values").map((value, row) => (mask[row] ? null : value));
  }
  const older = groupIn(frame, "__categories");
  if (!group && !childOf(older, name)) return arrayOf(datasetIn(frame, name));
  const categories = group ? valuesIn(group, "categories") : valuesIn(older as Group, name);
  const codes = arrayOf(group ? datasetIn(group, "codes") : datasetIn(frame, name));
  return codes.map((code) => categories[Number(code)] ?? null);
}

function textsIn(frame: Group, name: string): string[] {
  return valuesIn(frame, name).map((value) => `${value ?? ""}`);
}

function frameIn(owner: Group, name: string): { frame: Group; index: string[]; columns: string[] } {
  const frame = groupIn(owner, name);
  if (!frame) {
    throw new InputError("The h5ad file is older than anndata 0.7. Read it with anndata, and write it again.");
  }
  const index = `${attributeOf(frame, "_index") ?? "_index"}`;
  const ordered = attributeOf(frame, "column-order");
  const columns = Array.isArray(ordered)
    ? ordered.map(String).sort()
    : frame.keys().filter((key) => key !== index && key !== "__categories");
  return { frame, index: textsIn(frame, index), columns };
}

function layersOf(file: File): Map<string, Layer> {
  const [stored, raw] = [groupIn(file, "layers"), groupIn(file, "raw")];
  const layers = new Map<string, Layer>();
  if (childOf(file, "X")) layers.set("X", { parent: file, key: "X", owner: file });
  for (const key of stored?.keys() ?? []) layers.set(key, { parent: stored as Group, key, owner: file });
  if (raw && childOf(raw, "X")) layers.set(layers.has("raw") ? "raw.X" : "raw", { parent: raw, key: "X", owner: raw });
  return layers;
}

function startsWithCounts({ parent, key }: Layer): boolean {
  const sparse = groupIn(parent, key);
  const dataset = sparse ? datasetIn(sparse, "data") : datasetIn(parent, key);
  const [rows, width = 1] = dataset.shape ?? [0];
  const probed = rows > 0 ? sliceOf(dataset, 0, Math.min(rows, Math.ceil(PROBED_VALUES / width))) : [];
  return Array.from(probed).every((value) => value >= 0 && Number.isInteger(value));
}

/** Depth can be accounted for only in counts, so they come before an X that was normalized. */
function chooseLayer(layers: Map<string, Layer>, wanted: string | undefined, notices: Notice[]): Layer {
  const names = [...layers.keys()];
  if (names.length === 0) throw new InputError("The h5ad file holds no matrix.");
  const likely = names.filter((name) => name === "X" || name === "raw.X" || COUNT_LAYER.test(name));
  const name = wanted ?? likely.find((name) => startsWithCounts(layers.get(name) as Layer)) ?? names[0];
  const layer = layers.get(name);
  if (!layer) throw new InputError(`There is no layer ${quoted(name)}. The file has ${listed(names)}.`);
  if (wanted === undefined && names.length > 1) {
    const why = name !== names[0] ? ", which holds the counts" : "";
    const message = `Read the matrix ${quoted(name)}${why}; --layer chooses among ${listed(names)}.`;
    notices.push({ code: "layer", message, columns: [] });
  }
  return layer;
}

export function isAnnData(file: File): boolean {
  return childOf(file, "obs") !== undefined && childOf(file, "var") !== undefined;
}

export function openAnnData(file: File, settings: ReadSettings): Matrix {
  const notices: Notice[] = [];
  const obs = frameIn(file, "obs");
  const { parent, key, owner } = chooseLayer(layersOf(file), settings.layer, notices);
  const { frame, index, columns } = frameIn(owner, "var");
  const { geneNames } = settings;
  if (geneNames !== undefined && !columns.includes(geneNames)) {
    throw new InputError(`--gene-names must name a column of var, which has ${listed(columns) || "none"}.`);
  }
  const symbols = columns.find((name) => SYMBOL_COLUMN.test(name));
  if (geneNames === undefined && symbols && index[0]?.startsWith("ENS")) {
    const message = `The genes are named by their ids; --gene-names ${symbols} names them by their symbols.`;
    notices.push({ code: "gene-ids", message, columns: [] });
  }
  const column = (name: string | undefined): string[] | undefined =>
    name === undefined ? undefined : textsIn(frame, name);
  const annotation = (name: string): Column => {
    const values = valuesIn(obs.frame, name);
    // Clusters 0, 1, 2... are labels, where anndata says so.
    const isLabel = childOf(groupIn(obs.frame, name), "codes") || childOf(groupIn(obs.frame, "__categories"), name);
    const format = formatOf({ ...settings, text: isLabel ? [name] : settings.text }, "point");
    return { ...columnOfValues(name, values, format), fromSampleSheet: true };
  };
  const shape = [obs.index.length, index.length];
  const stored = childOf(parent, key);
  return {
    cellNames: obs.index,
    geneNames: column(geneNames)?.map((name, gene) => name || index[gene]) ?? index,
    geneIds: geneNames === undefined ? column(columns.find((name) => ID_COLUMN.test(name))) : index,
    featureTypes: column(TYPE_COLUMNS.find((name) => columns.includes(name))),
    annotations: new Map(obs.columns.map((name) => [name, () => annotation(name)])),
    notices,
    blocks(watch) {
      if (!isGroup(stored)) return denseBlocks(datasetIn(parent, key), shape, watch);
      const encoding = attributeOf(stored, "encoding-type") ?? attributeOf(stored, "h5sparse_format");
      return compressedBlocks(stored, shape, `${encoding}`.startsWith("csr"), watch);
    },
  };
}
