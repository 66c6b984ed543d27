import { type Conditions, counted, InputError, listed, type Notice, quoted } from "@causeflow/core";
import { COMBINER, createFinder, isControl, namesIn } from "./names.js";

/** What is known of one condition before the data are seen. */
export interface Plan {
  level: string;
  /** The columns that it is said to act on. */
  named: string[];
  /** True where it is said to act on nothing. */
  control: boolean;
}

export type Targets = Record<string, string[]>;

/** "1.0" in a file of targets is the level 1. */
function withPlainNumber(label: string): string {
  return /^[-+]?\d*\.?\d+$/.test(label) ? `${Number(label)}` : label;
}

/** Each level's targets: those given for it, or else those that its label names. */
export function planConditions(
  { name, levels }: Conditions,
  columns: readonly string[],
  targets: Targets = {},
): { plans: Plan[]; notices: Notice[] } {
  const [findColumn, findLevel] = [createFinder(columns), createFinder(levels)];
  const given = new Map<string, string[]>();
  const strangeLevels: string[] = [];
  for (const [label, names] of Object.entries(targets)) {
    const level = findLevel(label) ?? findLevel(withPlainNumber(label));
    if (level === undefined) strangeLevels.push(label);
    else given.set(level, [...(given.get(level) ?? []), ...names]);
  }
  if (strangeLevels.length > 0 && given.size === 0) {
    throw new InputError(
      `The targets are for ${listed(strangeLevels)}, but the conditions in ${quoted(name)} are ${listed(levels)}.`,
    );
  }
  const strangeTargets = new Set<string>();
  // A cell may list several targets, but a column's own name may hold a separator too.
  const columnsIn = (cell: string): string[] =>
    (columns.includes(cell) ? [cell] : cell.split(COMBINER)).flatMap((part) => {
      const target = part.trim();
      const spaced = target.split(/\s+/).map(findColumn);
      const found = findColumn(target) ?? (spaced.includes(undefined) ? undefined : (spaced as string[]));
      if (found === undefined && target !== "") strangeTargets.add(target);
      return found ?? [];
    });
  const plans = levels.map((level): Plan => {
    const names = given.get(level);
    const named = names ? [...new Set(names.flatMap(columnsIn))] : namesIn(level, findColumn);
    return { level, named, control: names ? names.length === 0 : named.length === 0 && isControl(level) };
  });
  const notices: Notice[] = [];
  if (strangeLevels.length > 0) {
    const message = `Targets were given for ${counted(strangeLevels.length, "condition")} that no row has: ${listed(strangeLevels)}.`;
    notices.push({ code: "unknown-conditions", message, columns: [name] });
  }
  if (strangeTargets.size > 0) {
    const message = `The analysed columns lack ${counted(strangeTargets.size, "named target")}, so what those conditions act on was looked for: ${listed([...strangeTargets])}.`;
    notices.push({ code: "unknown-targets", message, columns: [] });
  }
  return { plans, notices };
}
