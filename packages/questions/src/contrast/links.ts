// The changes of slope, one for each link and condition.

import { counted, MIN_ROWS } from "@causeflow/core";
import { laggedName, pairName } from "@causeflow/graph";
import type { Comparison } from "./comparison.js";
import type { Equation } from "./equation.js";
import type { Family } from "./families.js";
import type { LinkChange } from "./result.js";
import { slopeChanges } from "./slopes.js";

/** Links times conditions. Beyond it, the conditions with the fewest rows are passed over. */
const MOST_SLOPES = 50_000;

export type LinkTest = Omit<LinkChange, "qValue"> & { deviate: number };

/** The groups whose slopes are compared. */
export function groupsWithSlopes({ groups, sample }: Comparison, families: readonly Family[]): number[] {
  const links = families.reduce((sum, { sure, open }) => sum + sure.length + open.length, 0);
  const sizes = groups.rowsOf.map(({ length }) => length);
  // Against all the others, each condition costs a fit of the whole table.
  const most = Math.floor(MOST_SLOPES / links / (groups.hasBaseline ? 1 : Math.ceil(sample.rows / 500)));
  const tooFew = Math.max(MIN_ROWS, sizes.slice(1).sort((a, b) => b - a)[most] ?? 0);
  const compared = [...sizes.keys()].filter((group) => group > 0 && sizes[group] > tooFew);
  const left = groups.conditions.length - compared.length;
  if (left > 0 && links > 0) {
    const remedy = tooFew > MIN_ROWS ? " To compare more, choose fewer variables with --columns." : "";
    const message = `Links were not compared in the ${counted(left, "condition")} with ${counted(tooFew, "row")} or fewer.${remedy}`;
    sample.notices.push({ code: "links-not-compared", message, columns: [] });
  }
  return compared;
}

export function testLinks(
  comparison: Comparison,
  equation: Equation,
  own: number,
  { sure, open }: Family,
  compared: readonly number[],
): (LinkTest & { likely: boolean })[] {
  const { sample, groups } = comparison;
  const changes = slopeChanges(comparison, equation, compared);
  return [...sure, ...open].flatMap(({ measure, lag }, at) => {
    const [source, target] = [laggedName(sample.measures[measure].name, lag), sample.measures[own].name];
    const link = { source, target, directed: at < sure.length, likely: open[at - sure.length]?.likely ?? true };
    return changes[at].flatMap((change, place) =>
      change ? [{ condition: groups.conditions[compared[place] - 1], ...link, ...change }] : [],
    );
  });
}

/** A change of noise alters a slope that is seen from the wrong end, so an open link must differ from both. */
export function mergeEnds(tests: readonly (LinkTest & { likely: boolean })[]): LinkTest[] {
  const merged = new Map<string, LinkTest>();
  for (const { likely, ...test } of tests) {
    const key = JSON.stringify([test.condition, pairName(test.source, test.target)]);
    const other = merged.get(key) ?? test;
    merged.set(key, { ...(likely ? test : other), deviate: Math.min(test.deviate, other.deviate) });
  }
  return [...merged.values()];
}
