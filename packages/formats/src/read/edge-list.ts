import { InputError } from "@causeflow/core";
import type { GivenEdge } from "@causeflow/graph";
import type { AnyGraph } from "../edges.js";
import { unflatten } from "../flat.js";
import { INTERACTIONS } from "../write/sif.js";
import { parseArrows } from "./arrows.js";
import {
  BEELINE_HEADER,
  cellsOf,
  endColumns,
  linesOf,
  NUMBER,
  namesIn,
  ownSeparator,
  TABLE_REFUSAL,
  typed,
  underTitles,
  unguard,
} from "./cells.js";
import { graphOf, linkOf } from "./links.js";

const KIND_TITLE = /^(?:directed|undirected|type|edge|interaction|arrow)$/i;
/** Columns of our own CSV that hold numbers or flags. Any other cell stays text. */
const TYPED_TITLES = new Set([
  ...["decided", "provisional", "confidence", "strength", "pValue", "rows", "weight", "lag", "sign", "loading"],
  ...["linkStability", "directionStability", "effect", "effectLow", "effectHigh", "factorShare"],
  ...["probability", "linkProbability", "feedback"],
]);
const MARK = /^(?:[<o-]?-[>o-]?|-\?>|~>)$/;
const SIGNS = new Map(Object.entries({ "+": "1", "-": "-1" }));

/** The mark that a cell gives its edge, as `directed` = false, `Type` = Undirected or `edge` = `--` do. */
function markIn(title: string, cell: string): string | undefined {
  if (!KIND_TITLE.test(title)) return undefined;
  if (MARK.test(cell)) return cell;
  if (/^(?:un)?directed$/i.test(cell)) return /^un/i.test(cell) ? "--" : "->";
  if (!/directed$/i.test(title) || cell === "") return undefined;
  return /^(?:true|t|yes|1)$/i.test(cell) === /^un/i.test(title) ? "--" : "->";
}

/** A column of pluses and minuses gives signs, where a minus alone would be the mark of an undirected edge. */
function signColumn(titles: string[], rows: string[][]): number {
  const isBeeline = BEELINE_HEADER.test(titles.join());
  return titles.findIndex(
    (title, column) =>
      /^sign$/i.test(title) || (KIND_TITLE.test(title) && (isBeeline || rows.some((row) => row[column] === "+"))),
  );
}

function titledLinks(titles: string[], lines: string[][], ends: number[], usualMark: string): GivenEdge[] {
  const rows = lines.map((cells) => underTitles(titles, cells));
  const signs = signColumn(titles, rows);
  return rows.map((row) => {
    const [source, target] = namesIn(row, ends);
    const filled = titles.flatMap((title, column): [string, string][] => {
      if (ends.includes(column) || !title || !row[column]) return [];
      const sign = column === signs && SIGNS.get(row[column]);
      return [sign ? ["sign", sign] : [/^lag$/i.test(title) ? "lag" : title, row[column]]];
    });
    const values = filled
      .filter(([title, cell]) => !markIn(title, cell))
      .map(([title, cell]) => [title, TYPED_TITLES.has(title) ? typed(cell) : cell]);
    const attributes = unflatten(Object.fromEntries(values));
    const mark = filled.map(([title, cell]) => markIn(title, cell)).find(Boolean) ?? usualMark;
    return linkOf(source, attributes.hiddenCause === "pair" ? "<->" : mark, target, attributes);
  });
}

/** Two names, with a mark between them, or a weight after them. */
function bareLink(row: string[]): GivenEdge {
  const [first, second, third] = row;
  if (row.length === 3 && MARK.test(second)) return linkOf(first, second, third);
  const weighted = row.length === 3 && NUMBER.test(third);
  if (first && second && (row.length === 2 || weighted)) {
    return linkOf(first, "->", second, weighted ? { weight: Number(third) } : {});
  }
  throw new InputError(
    `"${row.join(" ").slice(0, 80)}" is not an edge. A graph is graphology JSON, DOT, Tetrad's graph text, ` +
      'or an edge list: lines such as "a -> b" and "a -- b", or a table with the columns source and target.',
  );
}

/** Our own SIF; undefined if the lines are something else. */
function parseSif(lines: string[]): AnyGraph | undefined {
  const rows = lines.map((line) => line.split("\t").map(unguard));
  const links = rows.flatMap(([source, interaction, target, extra]) => {
    const { mark, ...attributes } = INTERACTIONS.get(interaction) ?? {};
    if (!mark || !target || extra) return [];
    return linkOf(source, mark, target, interaction === "provisional" ? { provisional: true } : attributes);
  });
  const unlinked = rows.filter((row) => row.length === 1).map(([name]): [string, object] => [name, {}]);
  return links.length > 0 && links.length + unlinked.length === rows.length ? graphOf(unlinked, links) : undefined;
}

/** Whether the names along the top are repeated down the side. */
function isMatrix([titles, ...rows]: string[][]): boolean {
  const names = titles.slice(-rows.length);
  return rows.length > 1 && rows.every((row, at) => row.length === rows.length + 1 && row[0] === names[at]);
}

function tableLinks(rows: string[][]): GivenEdge[] {
  const columns = endColumns(rows[0]);
  if (columns) return titledLinks(rows[0], rows.slice(1), columns.ends, columns.mark);
  if (isMatrix(rows)) {
    throw new InputError(
      "This is an adjacency matrix, and tools disagree on whether its rows or its columns are the causes. " +
        "Save the graph as an edge list with the columns source and target.",
    );
  }
  if (
    rows.some((row) => row.length === 2 && row.every((cell) => NUMBER.test(cell) && !Number.isInteger(Number(cell))))
  ) {
    throw new InputError("This looks like a table of data, not a graph.");
  }
  return rows.map(bareLink);
}

/** The top of our table for people, in which the arrows have a column without a title. */
const TABLE_TOP = /^from {3,}to\b.*\n.* {2}(?:->|~>|-\?>|--|<->) {2}/;

/** Typed arrows, or a table with one edge in each row. */
export async function parseEdgeList(content: string): Promise<AnyGraph> {
  if (ownSeparator(content)) return graphOf([], tableLinks(await cellsOf(content)));
  const lines = linesOf(content);
  if (lines.length === 0) throw new InputError("The graph is empty.");
  if (lines.some((line, at) => line.startsWith("from") && TABLE_TOP.test(`${line}\n${lines[at + 1]}`))) {
    throw new InputError(TABLE_REFUSAL);
  }
  return parseSif(lines) ?? parseArrows(lines) ?? graphOf([], tableLinks(await cellsOf(content)));
}
