import { readFile } from "node:fs/promises";
import { InputError, listed, type Notice, quoted } from "@causeflow/core";
import { parseTargets } from "@causeflow/experiments";
import type { AnyGraph } from "@causeflow/formats";
import { namesInRules } from "@causeflow/graph";
import { describeTable, type PreparedColumns, prepareColumns, prepareOptionsShape } from "@causeflow/prepare";
import { readOptionsShape, type Table } from "@causeflow/read";
import { filesAt, readTableLeniently } from "@causeflow/runtime-node";
import { type Flags, pick } from "./flags.js";
import { expandLists, listFiles } from "./lists.js";
import { choiceOf, readingProgress } from "./reading.js";
import { describeRecalled, recalledDesign, recalledReading, recordOf } from "./recall.js";
import type { Log } from "./terminal.js";
import { say } from "./terminal.js";

/** Every file that a command reads: its own `paths`, and those that its flags name. */
export function inputFiles(paths: string[], flags: Flags): string[] {
  const named = [flags.sampleSheet, flags.knowledge, flags.targets, flags.data].filter(
    (path) => typeof path === "string",
  );
  return [...[...paths, ...named].flatMap(filesAt), ...listFiles(flags)];
}

/** A fault in the file of targets is the run's to report. */
async function targetGenes({ topVariance, targets, condition }: Flags): Promise<string[]> {
  if (!topVariance || typeof targets !== "string") return [];
  const parsed = readFile(targets, "utf8").then((text) => parseTargets(text, targets, `${condition}`));
  return Object.values(await parsed.catch(() => ({}))).flat();
}

function linkedGenes({ topVariance, instruments, require }: Flags): string[] {
  const rules = topVariance ? ([instruments ?? [], require ?? []].flat() as string[]) : [];
  return namesInRules(rules).filter((name) => name !== "*");
}

export interface OpenedTable {
  table: Table;
  /** The flags that do not concern reading, with their lists expanded. */
  options: Flags;
  /** For a result's `reading`. */
  reading?: Flags;
}

/**
 * Reads a table, and expands the flags' lists against its columns. Bad cells matter only in columns that are used.
 * A command that `needs` only some variables names them, so that no other genes of a large matrix are kept.
 * Given a graph in their place, it reads the columns that the graph rests on, in the way that the graph records.
 */
export async function openTable(
  paths: string | readonly string[],
  flags: Flags,
  needs?: string[] | AnyGraph,
  signal?: AbortSignal,
): Promise<OpenedTable> {
  const [first] = [paths].flat();
  const [variables, result] = Array.isArray(needs) ? [needs] : [needs?.nodes(), needs];
  const recalled = result ? recalledReading(result, first, flags) : {};
  if (Object.keys(recalled).length > 0 && !flags.quiet) say(`note: ${describeRecalled(recalled)}`);
  const reading = { ...recalled, ...(await expandLists(pick(readOptionsShape, flags))) };
  const choice = await choiceOf(flags);
  const { given = [], ...genes } = choice.options;
  const needed = variables && {
    columns: [...variables, ...given, ...(genes.columns ?? [])].map((name) => name.replace(/_lag\d+$/, "")),
    topVariance: undefined,
    around: undefined,
  };
  const progress = readingProgress(process.stderr.isTTY && !flags.quiet);
  const options = {
    ...pick(readOptionsShape, reading),
    ...(result && recalledDesign(result)),
    ...genes,
    ...needed,
    keep: [...(await targetGenes(flags)), ...linkedGenes(flags)],
    signal,
    onProgress: progress.show,
  };
  const table = await readTableLeniently(paths, options)
    .catch((error: unknown) => Promise.reject(error instanceof InputError ? (choice.fault ?? error) : error))
    .finally(progress.close);
  const columns = table.columns.map(({ name }) => name);
  const chosen = choice.settle(columns);
  // Columns of obs that were asked for stay variables, whichever genes are chosen.
  if (chosen.columns && reading.obs) chosen.columns = [chosen.columns, reading.obs].flat();
  const rest = Object.fromEntries(Object.entries(flags).filter(([name]) => !(name in reading || name in chosen)));
  return { table, options: { ...(await expandLists(rest, columns)), ...chosen }, reading: recordOf(reading, first) };
}

export function logNotice({ message }: Notice, log: Log): void {
  log(`note: ${message}`);
}

/** A few columns as a search would see them. Says what was read. */
export function takeColumns(table: Table, names: string[], options: Flags, log: Log): PreparedColumns {
  const repeated = names.filter((name, at) => names.indexOf(name) !== at);
  if (repeated.length > 0) throw new InputError(`Name each column once, and not ${listed(repeated)} twice.`);
  const prepared = prepareColumns(table, names, pick(prepareOptionsShape, options));
  log(describeTable(prepared.sourceRows.length, names));
  for (const notice of prepared.notices) logNotice(notice, log);
  return prepared;
}

/** Curves are fitted to quantities: the codes of categories have no order, and a constant has no spread. */
export function requireQuantities({ variables }: PreparedColumns): void {
  for (const { name, kind, values } of variables) {
    const first = values.find((value) => !Number.isNaN(value));
    if (values.every((value) => value === first || Number.isNaN(value))) {
      throw new InputError(`Column ${quoted(name)} is constant, so no curve can be fitted to it.`);
    }
    if (kind === "categorical") {
      throw new InputError(
        `Column ${quoted(name)} holds categories, and this command fits curves to quantities. ` +
          "If its values are ordered numbers, name it in --continuous. Otherwise use discover, which takes categories.",
      );
    }
  }
}
