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

const LISTED_CONDITIONS = 6;

/** Each level that has rows, with its targets. `found` and `unmoved` hold levels for each variable. */
export function reportConditions(
  { codes, variables }: Experiment,
  plans: readonly Plan[],
  { found, unmoved }: Record<"found" | "unmoved", readonly (readonly number[])[]> = { found: [], unmoved: [] },
): ConditionReport[] {
  const reports = plans.map(
    ({ level, named }): ConditionReport => ({ level, rows: 0, targets: [...named], found: [], unmoved: [] }),
  );
  for (const code of codes) reports[code].rows++;
  for (const [variable, { name, lag }] of variables.entries()) {
    for (const level of lag ? [] : (found[variable] ?? [])) reports[level].found.push(name);
    for (const level of unmoved[variable] ?? []) reports[level].unmoved.push(name);
  }
  for (const report of reports) {
    report.targets.push(...report.found);
    for (const names of [report.targets, report.found, report.unmoved]) names.sort();
  }
  return reports.filter(({ rows }) => rows > 0);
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
