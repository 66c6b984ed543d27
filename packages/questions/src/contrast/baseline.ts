import type { Conditions } from "@causeflow/core";
import { counted, createMatcher, InputError, listed, quoted } from "@causeflow/core";
import { planConditions } from "@causeflow/experiments";
import { namesOf } from "@causeflow/read";
import { Groups } from "./groups.js";
import type { Sample } from "./sample.js";

/** The levels to compare with; none where every condition is held against the others. */
function baselineOf(
  condition: Conditions,
  { measures, settings, notices }: Sample,
  asked?: string | string[],
): string[] {
  const { name, levels } = condition;
  if (asked !== undefined) {
    const match = createMatcher(levels);
    const unknown = [asked].flat().filter((pattern) => match(pattern).length === 0);
    if (unknown.length === 0) return [...new Set([asked].flat().flatMap(match))].map((at) => levels[at]).sort();
    throw new InputError(
      `There is no baseline ${listed(unknown)}. The conditions in ${quoted(name)} are ${listed(levels)}.`,
    );
  }
  const targets = typeof settings.targets === "object" ? settings.targets : undefined;
  const { plans } = planConditions(condition, namesOf(measures), targets);
  const controls = plans.filter(({ control }) => control).map(({ level }) => level);
  if (controls.length > 0 && controls.length < levels.length) return controls;
  const isScreen = levels.length > 2 && plans.some(({ named }) => named.length > 0);
  const isNumeric = levels.every((level) => Number.isFinite(Number(level)));
  const [first] = isNumeric ? levels.toSorted((a, b) => Number(a) - Number(b)) : levels;
  const choice = isScreen ? "each is compared with all the others" : `the baseline is the first, ${quoted(first)}`;
  const message = `No condition is plainly the control, so ${choice} (--baseline names one).`;
  notices.push({ code: "baseline", message, columns: [name] });
  return isScreen ? [] : [first];
}

export function groupByCondition(condition: Conditions, sample: Sample, asked?: string | string[]): Groups {
  const { name, levels, codes } = condition;
  if (levels.length < 2) {
    throw new InputError(
      `Column ${quoted(name)} has only one condition, ${listed(levels)}, so there is nothing to compare.`,
    );
  }
  if (2 * levels.length > sample.rows) {
    throw new InputError(
      `Too few rows: column ${quoted(name)} has ${counted(levels.length, "condition")} in ${counted(sample.rows, "row")}, and a condition needs two or more.`,
    );
  }
  const baseline = baselineOf(condition, sample, asked);
  const others = levels.filter((level) => !baseline.includes(level));
  if (others.length === 0) throw new InputError("Every condition is in the baseline, so there is nothing to compare.");
  const numbers = levels.map((level) => others.indexOf(level) + 1);
  const groups = new Groups(
    baseline,
    others,
    codes.map((code) => numbers[code]),
  );
  if (groups.rowsOf[0].length === 1)
    throw new InputError(`Too few rows: the baseline, ${listed(baseline)}, has only one.`);
  return groups;
}
