import type { ConditionReport, Dataset } from "@causeflow/core";

/** For each variable, the codes of the conditions that act on it directly. */
export function targetingOf(
  { variables, design }: Dataset,
  reports: readonly Pick<ConditionReport, "level" | "targets">[] = [],
): number[][] {
  const targeting = new Map(variables.map(({ name }): [string, number[]] => [name, []]));
  const codes = new Map(design?.condition?.levels.map((level, code) => [level, code]));
  for (const { level, targets } of reports) {
    const code = codes.get(level);
    for (const name of targets)
      if (code !== undefined && !targeting.get(name)?.includes(code)) targeting.get(name)?.push(code);
  }
  return [...targeting.values()];
}
