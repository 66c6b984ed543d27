import type { NoticeCode } from "@causeflow/core";
import { listed, type Notice, noticeAbout } from "@causeflow/core";
import type { Cycle } from "../calendar.js";
import type { PanelAccount } from "../panel.js";
import { Past } from "../past.js";
import type { FittedPast } from "./model.js";

const PATTERNS: Record<Exclude<Cycle, "span">, string> = {
  trend: "a trend",
  daily: "a pattern over the day",
  weekly: "a weekly pattern",
  monthly: "a pattern over the month",
  yearly: "a yearly pattern",
};

const about = (code: NoticeCode, lead: string, columns: readonly string[]): Notice[] =>
  noticeAbout(code, lead, [...new Set(columns)].sort());

const grave = (notices: Notice[]): Notice[] => notices.map((notice) => ({ ...notice, grave: true }));

export function fileOrderNotices(columns: string[], isDated: boolean): Notice[] {
  const message =
    `Rows depend on the rows before them in ${listed(columns.toSorted())}, so ${isDated ? "the dates'" : "the file's"} order was taken as a series. ` +
    "If it means nothing, pass --transform none.";
  return columns.length > 0 ? [{ code: "series-in-file-order", message, columns: columns.toSorted() }] : [];
}

export function panelNotices({ bySubject, byDate, fixed }: PanelAccount): Notice[] {
  const leftOut =
    "Left out, as what never changes within a subject cannot be told from the subjects' other differences";
  return [
    ...about("subject-levels", "Accounted for each subject's own level of", bySubject),
    ...about("date-levels", "Accounted for what all subjects share on each date in", byDate),
    ...grave(about("fixed-within-subjects", leftOut, fixed)),
  ];
}

/** What was taken out of which columns. */
export function pastNotices({ history, own, remainders }: FittedPast, unaccounted: string[]): Notice[] {
  const namesOf = (found: readonly { equation: { effect: number } }[]): string[] =>
    found.map(({ equation }) => history.variables[equation.effect].name);
  const patterns = history.patterns.length > 0 ? new Past(history).patterns : [];
  const withCycle = (cycle: string): string[] =>
    namesOf(own.filter((found) => found.patterns.some((at) => patterns[at].cycle === cycle)));
  const remembering = remainders.filter(({ equation }) => equation.terms.length > 0);
  const volatile = remainders.filter(({ scale }) => scale);
  const shared = volatile.filter(({ sharesVolatility }) => sharesVolatility);
  const isShared = 2 * shared.length > Math.max(2, volatile.length);
  const tooMany =
    "Too many categorical columns follow their past to account for all, so links among these may be false";
  return [
    ...Object.entries(PATTERNS).flatMap(([cycle, words]) =>
      about(
        cycle === "trend" ? "trend" : (`${cycle}-pattern` as NoticeCode),
        `Accounted for ${words} in`,
        withCycle(cycle),
      ),
    ),
    ...about(
      "uneven-steps",
      "Rows come at uneven times. Accounted for each step's length in",
      history.design.span ? namesOf(remainders.filter(({ foretold, scale }) => foretold || scale)) : [],
    ),
    ...about("memory", "Accounted for what earlier rows foretell of", namesOf(remembering)),
    ...about("volatility", `Evened out ${isShared ? "shared " : ""}spells of volatility in`, namesOf(volatile)),
    ...grave(about("autocorrelated", tooMany, unaccounted)),
  ];
}
