// A list on the command line: names with commas between them, a repeated flag, or @file with one name a line.
import { InputError } from "@causeflow/core";
import { readText } from "@causeflow/runtime-node";
import { type Flags, flagOf } from "./flags.js";

const LIST_OPTIONS = [
  "columns",
  "exclude",
  "categorical",
  "continuous",
  "keepCodes",
  "causeOnly",
  "given",
  "text",
  "missing",
  "adjust",
  "regulators",
  "around",
  "obs",
];

/** A name in R's or Python's quotes. */
const QUOTED = /"((?:[^"]|"")*)"|'([^']*)'/g;
/** All that stands between such names where a table, a vector or a list was written or printed. */
const BETWEEN_QUOTED = /^(?:c\(|\[\d+\]|[\s,;()[\]])*$/;

export interface List {
  names: string[];
  /** What R writes above a vector, unless it is the name of a column. */
  heading?: string;
}

function parseList(text: string): List {
  const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  const unquote = ([, double, single]: string[]): string => double?.replaceAll('""', '"') ?? single;
  if (lines.length === 0 || !BETWEEN_QUOTED.test(lines.map((line) => line.replace(QUOTED, "")).join(""))) {
    return { names: lines.map((line) => line.replace(/^"([^"]*)"$/, "$1")) };
  }
  const [top, ...rows] = lines.map((line) => [...line.matchAll(QUOTED)].map(unquote));
  const hasRowNames = top.filter(Boolean).length === 1 && rows.length > 0 && rows.every((row) => row.length === 2);
  if (hasRowNames) return { names: rows.map(([, name]) => name) };
  const hasHeading = `${top}` === "x" && rows.length > 0;
  return hasHeading ? { names: rows.flat(), heading: "x" } : { names: [...top, ...rows.flat()] };
}

export async function readList(option: string, typed: string): Promise<List> {
  const list = typed.startsWith("@")
    ? parseList(await readText(typed.slice(1)))
    : { names: typed.split(",").flatMap((name) => name.trim() || []) };
  if (list.names.length === 0) throw new InputError(`${flagOf(option)} ${JSON.stringify(typed)} names nothing.`);
  return list;
}

/** Where the columns are not known, a heading may be one of them. */
export function namesIn({ names, heading }: List, columns?: readonly string[]): string[] {
  return heading !== undefined && (columns?.includes(heading) ?? true) ? [heading, ...names] : names;
}

/** The flags with each list as an array of names, and `tiers` as one such array for each time that it was given. */
export async function expandLists(flags: Flags, columns?: readonly string[]): Promise<Flags> {
  const expanded = { ...flags };
  for (const option of [...LIST_OPTIONS, "tiers"].filter((name) => name in flags)) {
    // A column's own name may hold a comma, or start with "@".
    const expand = async (typed: string): Promise<string[]> =>
      columns?.includes(typed) ? [typed] : namesIn(await readList(option, typed), columns);
    const lists = await Promise.all((flags[option] as string[]).map(expand));
    expanded[option] = option === "tiers" ? lists : lists.flat();
  }
  return expanded;
}

export function isList(option: string): boolean {
  return LIST_OPTIONS.includes(option);
}

/** The files that the lists name. */
export function listFiles(flags: Flags): string[] {
  const typed = [...LIST_OPTIONS, "tiers"].flatMap((option) => (flags[option] as string[] | undefined) ?? []);
  return typed.filter((list) => list.startsWith("@")).map((list) => list.slice(1));
}
