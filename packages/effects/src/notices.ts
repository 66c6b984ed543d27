// What an answer rests on, in words.

import type { Dataset, Notice } from "@causeflow/core";
import { counted, listed, noticeAbout, quoted } from "@causeflow/core";
import { reachable } from "@causeflow/graph";
import type { Standing } from "./model/grounds.js";
import { withinReach } from "./model/grounds.js";
import { directedFrom } from "./model/possibilities.js";
import type { Remark } from "./model/remark.js";
import { isObstacle } from "./model/remark.js";
import type { Ends } from "./model/route.js";
import { isConnected, routeOf } from "./model/route.js";
import type { Pair } from "./model/structure.js";
import type { EffectStudy } from "./study.js";

const namesOf = ({ variables }: Dataset, some: readonly number[]): string[] =>
  some.map((variable) => variables[variable].name);

const WORDING: Record<Remark["code"], (names: string, cause: string, unbounded?: boolean) => string> = {
  "front-door": (names, cause) =>
    `${cause} shares a hidden cause with what it acts on, but acts only through ${names}. That identifies its effect, by the front door.`,
  instrumented: (names, cause) =>
    `The effect of ${cause} is identified by two-stage least squares, with ${names} as its instrument, and is taken to be straight.`,
  "weak-instrument": (names, cause, unbounded) =>
    `As an instrument, ${names} moves ${cause} too little: the interval of its effect ${unbounded ? "has no bounds" : "is wide"}, and the estimate may be far off.`,
  "contradicted-instrument": (names, cause) =>
    `The instruments of ${cause} give different effects, so not all act only through it. The data point to ${names}, and the interval spans the answers without each.`,
  loop: (names) => `The change is followed round the loop of ${names} to its resting point, along straight lines.`,
  "open-loop": (names) =>
    `The data cannot tell apart the slopes in the loop of ${names}. That takes noise that is not Gaussian, or for each member a cause of its own, such as an instrument.`,
};

function remarkNotices(dataset: Dataset, remarks: readonly Remark[]): Notice[] {
  const notices = remarks.map((remark): Notice => {
    const [names, cause] = [remark.variables, remark.cause === undefined ? [] : [remark.cause]].map((some) =>
      namesOf(dataset, some).sort(),
    );
    const message = WORDING[remark.code](listed(names), listed(cause), remark.unbounded);
    return { code: remark.code, message, columns: [...names, ...cause], ...(isObstacle(remark) && { grave: true }) };
  });
  return [...new Map(notices.map((notice) => [notice.message, notice])).values()];
}

/** `consequence` says what the open pairs mean for the answer. */
export function standingNotices(
  { dataset, structure }: EffectStudy,
  { identified, open, remarks }: Standing,
  consequence: string,
): Notice[] {
  const notices = remarkNotices(dataset, remarks);
  if (identified || (open.length === 0 && remarks.some(isObstacle))) return notices;
  const isLinked = ([source, target]: Pair): boolean =>
    structure.parents[target].some(({ variable }) => variable === source);
  const kindOf = (pair: Pair): number => (structure.partnersOf(pair[0]).includes(pair[1]) ? 1 : isLinked(pair) ? 0 : 2);
  const reasons = [
    ["the undecided", " -> "],
    ["the hidden cause of", " and "],
    ["what links", " and "],
  ].flatMap(([words, joint], kind) => {
    const pairs = open
      .filter((pair) => kindOf(pair) === kind)
      .map((pair) => (kind === 1 ? namesOf(dataset, pair).sort() : namesOf(dataset, pair)).join(joint));
    return pairs.length > 0 ? `${words} ${listed([...new Set(pairs)])}` : [];
  });
  const message = `The answer depends on ${reasons.join(", and on ") || "several undecided arrows together"}. ${consequence}`;
  return [
    { code: "not-identified", message, columns: [...new Set(namesOf(dataset, open.flat()))], grave: true },
    ...notices,
  ];
}

export function pathNotices(study: EffectStudy, ends: Ends, isShock: boolean): Notice[] {
  const { dataset, mayCause } = study;
  const structure = directedFrom(study.structure, ends.cause);
  if (isConnected(routeOf(structure, ends))) return [];
  const columns = namesOf(dataset, [ends.cause, ends.outcome]);
  const [from, to] = columns.map(quoted);
  if (reachable(structure.children, ends.cause).has(ends.outcome)) {
    const when = isShock
      ? `more than ${counted(ends.periods, "period")}. --periods follows it further`
      : "another number of periods";
    return [{ code: "other-delay", message: `The graph's paths from ${from} to ${to} take ${when}.`, columns }];
  }
  const mayLack = mayCause !== undefined && (ends.periods > 0 || withinReach(study, ends.cause).has(ends.outcome));
  const rest = mayLack ? " The answer is what the data leave for links too faint to find." : "";
  return [{ code: "no-path", message: `No path of the graph leads from ${from} to ${to}.${rest}`, columns }];
}

const INSTRUMENTS = "These instruments (named, or the causes of a variable that has a hidden one too)";

const ABOUT_SLOPES = {
  "weak-instrument": `${INSTRUMENTS} move their variables too little, so the slopes that rest on them are wide or absent`,
  "contradicted-instrument": `${INSTRUMENTS} disagree with the others of their variable, so they may act in other ways too`,
  "open-loop": "The data cannot tell apart the slopes in the loops among these, so their arrows have none",
} as const;

/** One notice for each kind of trouble with the edges' slopes, as a table may have thousands of instruments. */
export function slopeNotices(dataset: Dataset, remarks: readonly Remark[]): Notice[] {
  return (Object.keys(ABOUT_SLOPES) as (keyof typeof ABOUT_SLOPES)[]).flatMap((code) => {
    const variables = new Set(remarks.flatMap((remark) => (remark.code === code ? remark.variables : [])));
    return noticeAbout(code, ABOUT_SLOPES[code], namesOf(dataset, [...variables]).sort());
  });
}
