import type { AnyGraph } from "../edges.js";
import { graphOf, linkOf } from "./links.js";

/** A mark between two names. Tetrad's circles need spaces round them, as a name may begin or end with an "o". */
const ARROW = /(?<=[^\s,])\s*((?<=\s)(?:o-[>o-]|[<-]-o)(?=\s)|<?--?>|<--?|-\?>|~>|---?|[→←↔])\s*(?=[^\s,>-]|-\w)/;
/** A name with such a gap in it is several cells of a table. */
const COLUMN_GAP = /\t| {2}/;
const LONE_NAME = /^(?:[^\s,]+|"[^"]+")$/;

function unquote(name: string): string {
  return name.replace(/^"(.*)"$/, "$1");
}

/** Typed statements such as `a -> b -> c`, `c -- d` and `e`; undefined if the lines are something else. */
export function parseArrows(lines: string[]): AnyGraph | undefined {
  const statements = lines.flatMap((line) => line.split(";").flatMap((statement) => statement.trim() || []));
  // Splitting leaves names at even places, and marks at odd ones.
  const chains = statements.map((statement) => statement.split(ARROW).map(unquote));
  const isStatement = (chain: string[], index: number): boolean =>
    chain.length > 1 || LONE_NAME.test(statements[index]);
  if (!chains.some((chain) => chain.length > 1) || !chains.every(isStatement)) return undefined;
  if (chains.some((chain) => chain.some((name) => COLUMN_GAP.test(name)))) return undefined;
  const links = chains.flatMap((chain) =>
    chain.flatMap((mark, place) => (place % 2 ? linkOf(chain[place - 1], mark, chain[place + 1]) : [])),
  );
  return graphOf(
    chains.map(([name]) => [name, {}]),
    links,
  );
}
