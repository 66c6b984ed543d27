// The links within a row: those that are missing, and those that are not needed.

import type { Diagram } from "@causeflow/graph";
import { ascending, pairName } from "@causeflow/graph";
import type { Answer } from "@causeflow/pc";
import { createTester } from "@causeflow/search";
import type { Ask, State } from "@causeflow/stage";
import { rounded } from "@causeflow/stage";
import { qValuesOf } from "../significance.js";
import type { Statement } from "./claims.js";
import { Claims } from "./claims.js";
import type { MissingLink, UnsupportedLink } from "./result.js";

/** A failure is tested again beside this many of the missing links at its ends, at the most. */
const MOST_ADDED = 4;

export type Tested = Statement & Answer;

/** Tests statements. One that the data cannot answer is left out. */
export type Examine = <Asked extends Statement>(statements: readonly Asked[]) => Promise<(Asked & Answer)[]>;

export function examinerOf({ dataset, settings }: State, ask: Ask): Examine {
  const tester = createTester(dataset, settings, ask);
  const positions = new Map(dataset.variables.map(({ name }, at) => [name, at]));
  const positionsOf = (names: readonly string[]): number[] => ascending(names.map((name) => positions.get(name) ?? -1));
  return async (statements) => {
    const answers = await tester.test(
      statements.map(({ pair, given }) => {
        const [x, y] = positionsOf(pair);
        return { x, y, given: positionsOf(given) };
      }),
    );
    return statements.flatMap((statement, at) => (answers[at] ? [{ ...statement, ...answers[at] }] : []));
  };
}

/** One statement for each pair that the graph separates. */
export async function statementsOf(claims: Claims, names: readonly string[], ask: Ask): Promise<Statement[]> {
  const statements: Statement[] = [];
  for (const [at, b] of names.entries()) {
    await ask.pause();
    statements.push(...names.slice(0, at).flatMap((a) => claims.between(a, b) ?? []));
  }
  return statements;
}

/**
 * One missing link fails many statements, of all the pairs that it joins by a path. So a failure counts only if it
 * stands with the other ends of the missing links given too: first of the clearer ones, and then of all that are left.
 */
export async function findMissing(tested: readonly Tested[], alpha: number, examine: Examine): Promise<MissingLink[]> {
  const qValues = qValuesOf(Float64Array.from(tested, ({ pValue }) => pValue));
  const failures = tested
    .map((statement, at) => ({ ...statement, qValue: qValues[at] }))
    .filter(({ qValue }) => qValue <= alpha)
    .sort((a, b) => a.pValue - b.pValue || (b.strength ?? 0) - (a.strength ?? 0));
  const missing = new Set<(typeof failures)[number]>();
  const stands = async ({ pair, given }: Statement): Promise<boolean> => {
    const touching = [...missing].filter((found) => found.pair.some((end) => pair.includes(end)));
    const ends = new Set(touching.flatMap((found) => found.pair));
    const added = [...ends].filter((end) => !pair.includes(end) && !given.includes(end)).slice(0, MOST_ADDED);
    const [again] = added.length > 0 ? await examine([{ pair, given: [...given, ...added] }]) : [];
    return !again || again.pValue * tested.length <= alpha * (missing.size + 1);
  };
  for (const failure of failures) if (await stands(failure)) missing.add(failure);
  for (const failure of missing) if (!(await stands(failure))) missing.delete(failure);
  return Array.from(missing, ({ pair, given, qValue }) => ({
    pair: pair.toSorted() as typeof pair,
    given,
    qValue: rounded(qValue),
  }));
}

/** Each link against the statement that the graph would make without it, if there is one. */
export async function testDrawnLinks(
  diagram: Diagram,
  measured: ReadonlySet<string>,
  examine: Examine,
  ask: Ask,
): Promise<UnsupportedLink[]> {
  const { links, confounded } = diagram;
  const removals = [
    ...links
      .filter(({ lag, source, target }) => lag === 0 && source !== target)
      .map((link) => ({
        link: { source: link.source, target: link.target },
        // The two arrows of a loop of two are one link.
        without: {
          links: links.filter(
            ({ lag, source, target }) => lag > 0 || pairName(source, target) !== pairName(link.source, link.target),
          ),
        },
      })),
    ...confounded
      .filter((pair) => pair.length === 2 && pair.every(({ lag }) => lag === 0))
      .map((pair) => ({
        link: { source: pair[0].column, target: pair[1].column, confounded: true as const },
        without: { confounded: confounded.filter((other) => other !== pair) },
      })),
  ];
  const statements: (Statement & { link: Omit<UnsupportedLink, "pValue"> })[] = [];
  for (const { link, without } of removals) {
    if (!measured.has(link.source) || !measured.has(link.target)) continue;
    await ask.pause();
    const statement = new Claims({ ...diagram, ...without }, measured).between(link.source, link.target);
    if (statement) statements.push({ ...statement, link });
  }
  return (await examine(statements)).map(({ link, pValue }) => ({ ...link, pValue }));
}
