import { counted, createMatcher, InputError, type Notice, refuseAll, unknownColumn } from "@causeflow/core";
import type { Column } from "@causeflow/read";
import { inContentOrder } from "./variable-order.js";

/** Gives the names that patterns stand for. One that stands for none is an error, unless `isLenient`. */
export type Chooser = (patterns: readonly string[], isLenient?: boolean) => Set<string>;

/** `heirs` lets a name stand for the columns that it became: a pivoted column, a repeated gene symbol, a dropped gene. */
export function createChooser(names: readonly string[], heirs: ReadonlyMap<string, string[]>): Chooser {
  const own = new Set(names);
  const known = [...names, ...[...heirs.keys()].filter((name) => !own.has(name))];
  const match = createMatcher(known);
  return (patterns, isLenient) => {
    const matches = patterns.map((pattern) => match(pattern).map((position) => known[position]));
    if (!isLenient)
      refuseAll(patterns.filter((_, at) => matches[at].length === 0).map((name) => unknownColumn(name, names)));
    return new Set(matches.flat().flatMap((name) => (own.has(name) ? name : (heirs.get(name) ?? []))));
  };
}

/** Keeps the `count` columns with the highest scores. */
export function keepTop<Kept extends Column>(
  rivals: Kept[],
  count: number,
  scores: ArrayLike<number>,
  how: string,
  notices: Notice[],
): Kept[] {
  if (rivals.length === 0) throw new InputError("--top-variance needs numeric columns, and the table has none.");
  if (rivals.length <= count) return rivals;
  // Rounded, so that equal scores tie whatever the order of the sum.
  const scored = rivals
    .map((column, at) => ({ column, score: Math.fround(scores[at]) || 0 }))
    .sort((a, b) => b.score - a.score);
  const least = scored[count - 1].score;
  const tied = scored
    .filter(({ score }) => score === least)
    .map(({ column: own }) => ({ name: own.name, values: own.values, kind: "continuous" as const, own }));
  const message = `Kept the ${count} of ${counted(rivals.length, "numeric column")} that vary most${how}.`;
  notices.push({ code: "top-variance", message, columns: [] });
  const above = scored.filter(({ score }) => score > least).map(({ column }) => column);
  return [...above, ...inContentOrder(tied).map(({ own }) => own)].slice(0, count);
}
