import * as z from "zod";

const names = z.array(z.string());

export const readOptionsShape = {
  transpose: z
    .boolean()
    .optional()
    .describe("Variables (genes) are in rows and samples in columns; GEO, GCT and featureCounts files need no flag"),
  sampleSheet: z.string().optional().describe("A second table, with one row a sample, joined by sample name"),
  sheet: z.string().optional().describe("The worksheet of an xlsx file, by name or by number from 1"),
  header: z.int().min(0).optional().describe("The line that holds the column names, or 0 for none (default: found)"),
  separator: z.string().min(1).optional().describe('A character, "tab" or "space" (default: found)'),
  decimal: z.enum(["point", "comma"]).optional().describe("The decimal mark (default: found)"),
  encoding: z.string().optional().describe("The text encoding, such as utf-8 or windows-1252 (default: found)"),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional().describe("How to read a date like 01/02/03 (default: found)"),
  missing: names.default([]).describe("Further spellings of a missing cell, such as n.d. or -1"),
  text: names.default([]).describe("Columns to read as text, even where their cells look like numbers or dates"),
  where: names.optional().describe("Keep the rows or cells that meet a rule: type=B,NK, batch!=3, mito<10; repeatable"),
  layer: z
    .string()
    .min(1)
    .optional()
    .describe("The matrix of an h5ad file: X, raw or a layer (default: the counts, or X)"),
  obs: names.optional().describe("Columns of an h5ad file's obs to analyse beside the genes"),
  geneNames: z.string().min(1).optional().describe('The column of var that names the genes, or "id" for a 10x file'),
};

/** The options of a search that say what to keep of an h5ad or 10x matrix. Other files are read whole. */
export const choiceOptionsShape = {
  columns: names.optional(),
  exclude: names.optional(),
  topVariance: z.int().min(1).optional(),
  transform: z.union([z.string(), names, z.record(z.string(), z.string())]).optional(),
  regulators: names.optional(),
  around: names.optional(),
  adjust: names.optional(),
  condition: z.string().optional(),
  series: z.string().optional(),
};

export const fileInputSchema = z.union(
  [z.string(), z.instanceof(Uint8Array), z.instanceof(ArrayBuffer), z.instanceof(Blob)],
  "Expected a path, bytes, a File or a Blob",
);

export const readOptionsSchema = z.strictObject({
  ...readOptionsShape,
  ...choiceOptionsShape,
  sampleSheet: z.custom<FileInput>((input) => fileInputSchema.safeParse(input).success, "Expected a file").optional(),
  /** Genes of a matrix that `topVariance` keeps as well, such as the targets of an experiment. */
  keep: names.optional(),
  signal: z.instanceof(AbortSignal).optional(),
  /** Hears the share of the reading that is done, which only rises. */
  onProgress: z.custom<(share: number) => void>((hear) => typeof hear === "function", "Expected a function").optional(),
});

/** A path (in Node; "-" is standard input), a file's bytes, or a `File` or `Blob`. */
export type FileInput = string | Uint8Array | ArrayBuffer | Blob;
export type ReadOptions = z.input<typeof readOptionsSchema>;
export type ReadSettings = Omit<z.output<typeof readOptionsSchema>, "transform"> & { transform?: unknown };
