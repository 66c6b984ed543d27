import { InputError, parseOptions, refuseAll, unknownColumn } from "@causeflow/core";
import { namesOf, type Table } from "../table.js";
import { type Content, collect, openContent, type Reading, startsWith } from "./bytes.js";
import { formatOf } from "./format.js";
import { datedGenes } from "./gene-names.js";
import { joinOnDates } from "./join.js";
import { isMatrixName, listKindOf } from "./matrix/ten-x-names.js";
import { checkOrientation } from "./omics.js";
import { type FileInput, type ReadOptions, type ReadSettings, readOptionsSchema } from "./options.js";
import { readParquet } from "./parquet.js";
import { openInput, type Platform, type StoredFile } from "./platform.js";
import { readGrid } from "./read-grid.js";
import { joinSampleSheet } from "./sample-sheet.js";
import { isParquet, openSource } from "./source.js";
import { Watch } from "./watch.js";
import { parseConditions, rowsMeeting, takeRows } from "./where.js";

/** The share of a dense file's reading that goes to fetching its bytes. */
const FETCHING = 0.1;

function isMatrix({ head }: Content): boolean {
  return startsWith(head, "\x89HDF") || startsWith(head, "%%MatrixMarket");
}

function fetching(reading: Reading): Reading {
  return { ...reading, watch: reading.watch.part(0, FETCHING) };
}

async function readDense(
  file: StoredFile,
  content: Content,
  settings: ReadSettings,
  { watch }: Reading,
): Promise<Table> {
  if (isMatrix(content)) {
    await content.close();
    throw new InputError("A single-cell matrix must be the only file.");
  }
  const bytes = await collect(file, content);
  const parsing = watch.part(FETCHING, 1);
  const table =
    isParquet(bytes) && !settings.transpose
      ? await readParquet(bytes, formatOf(settings, settings.decimal ?? "point"), parsing)
      : await readGrid(await openSource(bytes, settings, parsing), settings, parsing);
  if (table.rows === 0 || table.columns.length === 0) throw new InputError("The file has no data rows.");
  if (table.transposed) return table;
  const orientation = settings.transpose === undefined ? checkOrientation(table) : [];
  return table.with({ notices: [...table.notices, ...orientation, ...datedGenes(namesOf(table.columns), false)] });
}

/** One of several files, whose faults must say which it is. */
async function readNamed(name: string, file: StoredFile, settings: ReadSettings, reading: Reading): Promise<Table> {
  const content = await openContent(file, fetching(reading));
  return readDense(file, content, settings, reading).catch((cause: unknown) => {
    throw cause instanceof InputError ? new InputError(`In ${name}: ${cause.message}`, { cause }) : cause;
  });
}

/** The flags that describe the main file's layout do not apply to its sample sheet. */
async function readSampleSheet(
  { sampleSheet, missing, text, dateOrder }: ReadSettings,
  reading: Reading,
): Promise<Table | undefined> {
  if (sampleSheet === undefined) return undefined;
  const [file] = await openInput(sampleSheet, reading.platform);
  const settings = { missing, text, dateOrder, transpose: false };
  return readNamed("the sample sheet", file, settings, { ...reading, watch: reading.watch.part(0, 0) });
}

async function readSeveral(files: StoredFile[], settings: ReadSettings, reading: Reading): Promise<Table> {
  const tables: { name: string; table: Table }[] = [];
  for (const [at, file] of files.entries()) {
    const watch = reading.watch.part(at / files.length, (at + 1) / files.length);
    const table = await readNamed(file.name || `file ${at + 1}`, file, settings, { ...reading, watch });
    tables.push({ name: file.name, table });
  }
  return joinOnDates(tables);
}

/** Each file once, with a matrix before its lists of genes and cells. */
async function openAll(inputs: readonly FileInput[], platform: Platform): Promise<StoredFile[]> {
  const opened: StoredFile[] = [];
  const paths = new Set<string>();
  for (const input of inputs) {
    for (const file of await openInput(input, platform)) {
      if (typeof input !== "string" || !paths.has(file.name)) opened.push(file);
      paths.add(file.name);
    }
  }
  if (opened.length === 0) throw new InputError("There is no file to read: the list is empty.");
  return opened.sort((a, b) => Number(isMatrixName(b.name)) - Number(isMatrixName(a.name)));
}

async function readAll(files: StoredFile[], settings: ReadSettings, reading: Reading): Promise<Table> {
  const sheet = await readSampleSheet(settings, reading);
  const hasLists = isMatrixName(files[0].name) && files.slice(1).every(({ name }) => listKindOf(name));
  const content = files.length === 1 || hasLists ? await openContent(files[0], fetching(reading)) : undefined;
  if (content && isMatrix(content)) {
    return (await import("./matrix/read-matrix.js")).readMatrix(files, content, sheet, settings, reading);
  }
  if (settings.layer ?? settings.obs ?? settings.geneNames) {
    await content?.close();
    throw new InputError("--layer, --obs and --gene-names are for h5ad and 10x files.");
  }
  const main = await (content
    ? readDense(files[0], content, settings, reading)
    : readSeveral(files, settings, reading));
  const table = sheet ? joinSampleSheet(main, sheet) : main;
  const names = namesOf(table.columns);
  const known = [...names, ...table.aliases.keys()];
  refuseAll(settings.text.filter((name) => !known.includes(name)).map((name) => unknownColumn(name, names)));
  return settings.where ? takeRows(table, rowsMeeting(table, parseConditions(settings.where, names))) : table;
}

export async function readInputs(
  inputs: readonly FileInput[],
  options: ReadOptions | undefined,
  platform: Platform,
): Promise<Table> {
  const settings = parseOptions(readOptionsSchema, options);
  const table = await readAll(await openAll(inputs, platform), settings, { platform, watch: Watch.of(settings) });
  settings.signal?.throwIfAborted();
  settings.onProgress?.(1);
  return table;
}
