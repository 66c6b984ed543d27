import { InputError } from "@causeflow/core";
import type { Rule } from "./options.js";

/** Every arrow from a name on one side to a name on the other. */
export interface Block {
  from: readonly string[];
  to: readonly string[];
}

/** An arrow between spaces is looked for first, so that a name may hold dashes of its own. */
const SPACED = /\s(--?>|<--?|---?)\s/;
const TIGHT = /(--?>|<--?|---?)/;

/** A rule's arrows: one block, or two for "a -- b". */
export function blocksOf(rule: Rule): Block[] {
  if (typeof rule !== "string") return [{ from: [rule[0]].flat(), to: [rule[1]].flat() }];
  const parts = rule.split(SPACED.test(rule) ? SPACED : TIGHT).map((part) => part.trim());
  const [left, arrow, right] = parts;
  if (parts.length !== 3 || !left || !right) {
    throw new InputError(`Cannot read the edge ${JSON.stringify(rule)}. Write one edge, in quotes, as "a -> b".`);
  }
  const forward = { from: [left], to: [right] };
  const backward = { from: [right], to: [left] };
  if (arrow.endsWith(">")) return [forward];
  return arrow.startsWith("<") ? [backward] : [forward, backward];
}

/** The names and patterns at either end of the rules. */
export function namesInRules(rules: readonly Rule[]): string[] {
  return rules.flatMap(blocksOf).flatMap(({ from, to }) => [...from, ...to]);
}

/** A block, as positions among the names. */
export type Sides = readonly [from: readonly number[], to: readonly number[]];
export type Resolve = (patterns: readonly string[]) => number[];

export function directedSides(rules: readonly Rule[] | undefined, resolve: Resolve, what: string): Sides[] {
  return (rules ?? []).map((rule) => {
    const [{ from, to }, reverse] = blocksOf(rule);
    if (reverse) throw new InputError(`The ${what} ${JSON.stringify(rule)} needs a direction, as in "a -> b".`);
    return [resolve(from), resolve(to)];
  });
}
