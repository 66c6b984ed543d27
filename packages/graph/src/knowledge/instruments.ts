import { createMatcher, InputError, quoted, refuseAll, unknownColumn } from "@causeflow/core";
import type { Rule } from "./options.js";
import { directedSides, namesInRules, type Resolve, type Sides } from "./rules.js";

export type NamedPair = readonly [instrument: string, moved: string];

/** For each rule, its instruments and what they move. */
export function instrumentSides(
  rules: readonly Rule[] | undefined,
  resolve: Resolve,
  names: readonly string[],
): Sides[] {
  const sides = directedSides(rules, resolve, "instrument");
  for (const [instruments, moved] of sides) {
    const own = instruments.find((at) => moved.includes(at));
    if (own !== undefined) throw new InputError(`${quoted(names[own])} cannot be its own instrument.`);
  }
  return sides;
}

/** Each instrument with each column that it moves. `strict` refuses names that are no columns, in place of skipping them. */
export function instrumentsAmong(
  rules: readonly Rule[] | undefined,
  columns: readonly string[],
  strict: boolean,
): NamedPair[] {
  const match = createMatcher(columns);
  const unknown = strict ? namesInRules(rules ?? []).filter((pattern) => match(pattern).length === 0) : [];
  refuseAll([...new Set(unknown)].map((name) => unknownColumn(name, columns)));
  return instrumentSides(rules, (patterns) => patterns.flatMap(match), columns).flatMap(([instruments, moved]) =>
    instruments.flatMap((from) => moved.map((to): NamedPair => [columns[from], columns[to]])),
  );
}
