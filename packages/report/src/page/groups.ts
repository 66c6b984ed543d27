// The factors, groups of rows, conditions and notices of a result, as groups of variables that a reader can choose.
import type { GraphAttributes } from "@causeflow/core";

import { type ConditionReport, counted, type Factor, NOTICES, type Notice } from "@causeflow/core";
import type { Findings } from "../explanation/findings.js";
import { joined, paragraph } from "../explanation/words.js";
import type { Group } from "./payload.js";

/** A factor that moves this share of the variables is described by its reach, and any other by its members. */
const BROAD = 0.75;
const NAMED_MEMBERS = 5;

/** "moves 20 of the 20 variables, all the same way", or "moves a and b, and c the other way". */
export function reachOf({ names, loadings = [] }: Pick<Group, "names" | "loadings">, variables: number): string {
  const against = names.filter((_, at) => loadings[at] * loadings[0] < 0);
  if (names.length > NAMED_MEMBERS && names.length >= BROAD * variables && against.length === 0) {
    return `moves ${names.length < variables ? `${names.length} of the` : "all"} ${counted(variables, "variable")} together`;
  }
  if (names.length === 0) return "has no loading that counts";
  const along = joined(
    names.filter((name) => !against.includes(name)),
    NAMED_MEMBERS,
  );
  return `moves ${along}${against.length > 0 ? ` against ${joined(against, NAMED_MEMBERS)}` : ""}`;
}

function membersOf(sizes: Record<string, number>): { names: string[]; loadings: number[] } {
  const ranked = Object.entries(sizes).sort(([, first], [, second]) => Math.abs(second) - Math.abs(first));
  return { names: ranked.map(([column]) => column), loadings: ranked.map(([, size]) => size) };
}

function rowGroup({ name, rows, shifts }: NonNullable<GraphAttributes["groups"]>[number]): Group {
  const members = membersOf(shifts);
  const sides = Object.entries({ high: 1, low: -1 }).flatMap(([side, sign]) => {
    const names = members.names.filter((column) => sign * shifts[column] > 0);
    return names.length > 0 ? `${side} in ${joined(names, NAMED_MEMBERS)}` : [];
  });
  return { kind: "group", name, title: name, text: `${[counted(rows, "row"), ...sides].join("; ")}.`, ...members };
}

function factorGroup({ name, loadings, share }: Factor, variables: number): Group {
  const members = membersOf(loadings);
  const text = `It explains ${Math.round(100 * share)}% of the variance, and ${reachOf(members, variables)}.`;
  return { kind: "factor", name, title: name, text, ...members };
}

function conditionGroup({ level, rows, targets, found, unmoved, escaped, shifts, explained }: ConditionReport): Group {
  const named = targets.filter((name) => !found.includes(name) && !unmoved.includes(name));
  const text = paragraph(
    `${counted(rows, "row")}.`,
    named.length > 0 && `It acts on ${joined(named)}.`,
    found.length > 0 && `It was found to act on ${joined(found)}.`,
    unmoved.length > 0 && `It did not move its named target${unmoved.length > 1 ? "s" : ""} ${joined(unmoved)}.`,
    targets.length + unmoved.length === 0 && "It has no direct target.",
    Boolean(escaped) && `About ${escaped} of its rows look like controls, and were taken as such.`,
    explained !== undefined &&
      `The graph predicts ${Math.round(100 * explained)}% of how it moves the other variables.`,
  );
  return { kind: "condition", name: level, title: `Condition ${level}`, text, names: targets, shifts };
}

function noticeGroup(findings: Findings, { code, message, columns, grave }: Notice, place: number): Group {
  const names = [...new Set(columns.map((name) => findings.timeOf(name).column))];
  return {
    kind: "notice",
    name: `${place + 1}`,
    // A stored result may have the codes of another release.
    title: Object.hasOwn(NOTICES, code) ? NOTICES[code] : grave ? "Grave notice" : "Notice",
    text: message,
    names,
    grave,
  };
}

/** `variables` are those that the page shows; a group keeps only those of its names. */
export function groupsOf(findings: Findings, variables: ReadonlySet<string>): Group[] {
  const { factors = [], groups = [], conditions = [], notices } = findings.attributes;
  return [
    ...factors.map((factor) => factorGroup(factor, variables.size)),
    ...groups.map(rowGroup),
    ...conditions.map(conditionGroup),
    ...notices.map((notice, place) => noticeGroup(findings, notice, place)),
  ].map(({ names, loadings, ...rest }) => ({
    ...rest,
    names: names.filter((name) => variables.has(name)),
    loadings: loadings?.filter((_, at) => variables.has(names[at])),
  }));
}
