import {
  type ConditionReport,
  counted,
  listed,
  type Notice,
  noticeAbout,
  quoted,
  type Variable,
} from "@causeflow/core";
import type { Experiment } from "./experiment.js";
import type { Plan } from "./plan.js";
import { sumBy } from "./profile.js";

const LISTED_CONDITIONS = 6;

/** Each level, as it was labelled. */
export function reportConditions(
  { codes }: Experiment,
  plans: readonly Plan[],
  escaped: readonly number[],
): ConditionReport[] {
  const reports = plans.map(
    ({ level, named }): ConditionReport => ({ level, rows: 0, targets: named.toSorted(), found: [], unmoved: [] }),
  );
  for (const code of codes) reports[code].rows++;
  for (const row of escaped) reports[codes[row]].escaped = (reports[codes[row]].escaped ?? 0) + 1;
  return reports;
}

/** `found` and `unmoved` hold levels for each variable. */
export function withTargets(
  reports: readonly ConditionReport[],
  { variables }: Experiment,
  weighed: Record<"found" | "unmoved", readonly (readonly number[])[]>,
): ConditionReport[] {
  const [found, unmoved] = [weighed.found, weighed.unmoved].map((levelsOf) => {
    const names = reports.map((): string[] => []);
    for (const [variable, { name, lag }] of variables.entries()) {
      for (const level of lag ? [] : levelsOf[variable]) names[level]?.push(name);
    }
    return names.map((own) => own.sort());
  });
  return reports.map((report, level) => ({
    ...report,
    targets: [...report.targets, ...found[level]].sort(),
    found: found[level],
    unmoved: unmoved[level],
  }));
}

export function escapeNotices(reports: readonly ConditionReport[]): Notice[] {
  const leaky = reports.filter(({ escaped }) => escaped);
  const rows = counted(
    sumBy(leaky, ({ escaped = 0 }) => escaped),
    "row",
  );
  const message = `Took about ${rows} for controls, since they show none of their condition's effects: some of ${listed(leaky.map(({ level }) => level))}.`;
  return leaky.length > 0 ? [{ code: "escaped-rows", message, columns: [] }] : [];
}

function noticeOf(reports: readonly ConditionReport[], key: "found" | "unmoved", lead: string): Notice[] {
  const chosen = reports.filter((report) => report[key].length > 0);
  if (chosen.length === 0) return [];
  const shown = chosen.slice(0, LISTED_CONDITIONS).map((report) => `${listed(report[key])} in ${quoted(report.level)}`);
  if (chosen.length > shown.length) shown.push(`and others in ${counted(chosen.length - shown.length, "condition")}`);
  const columns = [...new Set(chosen.flatMap((report) => report[key]))].sort();
  return [{ code: `${key}-targets`, message: `${lead}: ${shown.join("; ")}.`, columns }];
}

export function targetNotices(reports: readonly ConditionReport[]): Notice[] {
  return [
    ...noticeOf(reports, "found", "Found targets that were not named, shifted by more than their causes explain"),
    ...noticeOf(reports, "unmoved", "Some named targets were not visibly moved by their condition"),
  ];
}

/** A dose, say: within conditions it has nothing to be dependent with. */
export function fixedColumnsNotices({ variables, codes, isControl }: Experiment): Notice[] {
  const isFixed = ({ values }: Variable): boolean => {
    const firsts = new Float64Array(isControl.length).fill(Number.NaN);
    return values.every((value, row) => {
      if (Number.isNaN(firsts[codes[row]])) firsts[codes[row]] = value;
      return Number.isNaN(value) || value === firsts[codes[row]];
    });
  };
  const lead = "These columns never vary within a condition, so their effects cannot be told from the conditions' own";
  return noticeAbout(
    "fixed-by-condition",
    lead,
    variables
      .filter(isFixed)
      .map(({ name }) => name)
      .sort(),
  );
}

/** Says how the labels were read. */
export function planNotice(name: string, plans: readonly Plan[]): Notice {
  const controls = plans.filter(({ control }) => control).map(({ level }) => level);
  const named = plans.filter((plan) => plan.named.length > 0).length;
  const open = plans.filter((plan) => !plan.control && plan.named.length === 0).map(({ level }) => level);
  const parts = [
    controls.length > 0 ? `${counted(controls.length, "control")} (${listed(controls)})` : "no control",
    `${named} with named targets`,
    ...(open.length > 0 ? [`${open.length} whose targets were looked for (${listed(open)})`] : []),
  ];
  const message = `${quoted(name)} gives ${counted(plans.length, "condition")}: ${parts.join(", ")}.`;
  return { code: "conditions", message, columns: [name] };
}

export function thinNotice(name: string): Notice {
  const message =
    `The conditions in ${quoted(name)} have too few rows to be searched within, so the rows were pooled, and the ` +
    "arrows rest on what each named target moves. A condition that acts on several columns can link them falsely.";
  return { code: "small-conditions", message, columns: [name] };
}
