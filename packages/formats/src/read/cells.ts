// The cells of a table of edges, and what its titles mean.
import { InputError } from "@causeflow/core";
import { readCells } from "@causeflow/read";
import { CSV_COLUMNS, FORMULA, SEPARATORS } from "../write/csv.js";

const SOURCE_TITLE = /^(?:source|src|from|cause|parent|tail|regulator|regulatory|tf)(?:[ _.]?(?:node|gene|name|id))?$/i;
const TARGET_TITLE = /^(?:target|dst|to|effect|child|head)(?:[ _.]?(?:node|gene|name|id))?$/i;
/** Titles that name two ends without saying which is the cause. */
const END_TITLE = /^#?(?:node|var|variable|vertex|gene|protein)[ _.]?[12ab]$/i;
/** BEELINE's true networks and rankings, in which the first gene is the cause. */
export const BEELINE_HEADER = /(?:^|,)gene1,gene2,(?:type|edgeweight)(?:,|$)/i;
const NETWORKX_ATTRIBUTES = /[ \t,]\{.*\}$/gm;
export const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

export const TABLE_REFUSAL =
  "This is causeflow's table for people, which rounds its figures and cannot be read back. " +
  "Save the result with -o graph.json, and use that.";

export function unguard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

export function typed(cell: string): string | number | boolean {
  if (/^(?:true|false)$/i.test(cell)) return cell.toLowerCase() === "true";
  const number = cell.replace(",", ".");
  return NUMBER.test(number) ? Number(number) : cell;
}

export function endColumns(titles: string[]): { ends: number[]; mark: string } | undefined {
  const ends = [SOURCE_TITLE, TARGET_TITLE].map((pattern) => titles.findIndex((title) => pattern.test(title)));
  if (!ends.includes(-1)) return { ends, mark: "->" };
  const pair = titles.flatMap((title, column) => (END_TITLE.test(title) ? column : []));
  return pair.length === 2 ? { ends: pair, mark: BEELINE_HEADER.test(titles.join()) ? "->" : "--" } : undefined;
}

/** R writes a header one cell short of rows that start with their number. */
export function underTitles(titles: string[], cells: string[]): string[] {
  return cells.length === titles.length + 1 && /^\d+$/.test(cells[0]) ? cells.slice(1) : cells;
}

export function namesIn(row: string[], ends: number[]): string[] {
  const names = ends.map((column) => row[column]);
  if (!names.every(Boolean)) throw new InputError(`The edge list's row "${row.join(",")}" lacks one of its two names.`);
  return names;
}

/** The separator of our own CSV or TSV, if the text is one. */
export function ownSeparator(content: string): string | undefined {
  const [header = ""] = /^source[,\t]target[,\t].*/.exec(content) ?? [];
  return Object.values(SEPARATORS).find((separator) => header.includes(CSV_COLUMNS.join(separator)));
}

/** The lines that are neither blank nor comments. */
export function linesOf(content: string): string[] {
  return content.split(/[\r\n]+/).filter((line) => /[^\s,;]/.test(line) && !line.startsWith("# "));
}

/** Our own files hold names exactly; in any other table, the spaces around a name are not part of it. */
export async function cellsOf(content: string): Promise<string[][]> {
  const delimiter = ownSeparator(content);
  if (!delimiter) {
    return (await readCells(linesOf(content).join("\n").replace(NETWORKX_ATTRIBUTES, ""))).map(({ cells }) => cells);
  }
  const { default: Papa } = await import("papaparse");
  return Papa.parse<string[]>(content, { delimiter, skipEmptyLines: "greedy" }).data.map((row) => row.map(unguard));
}
