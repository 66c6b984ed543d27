// The weights behind a graph's confidences, and behind `decided`. The fit of `direction` rests on that of
// `structure`, so after a change to the search, run this section twice.

import type { CALIBRATION } from "@causeflow/core";
import { pairKey } from "@causeflow/graph";
import { directionLogOdds, linkLogOdds, logOddsOfStructure } from "@causeflow/orientation";
import { finalState } from "@causeflow/pipeline";
import { NODE_HOST } from "@causeflow/runtime-node";
import { hiddenLogOdds } from "@causeflow/verdict";
import { type Case, likeliest } from "./fit.js";
import { kindOf, variedTable } from "./tables.js";

type Calibration = typeof CALIBRATION;

const TABLES = 195;
/** Tables that meet the assumptions count this many times, so that they make up about two thirds. */
const CLEAN_WEIGHT = 4;
/** Real tables mostly have hidden causes, so for that fit there are more such tables, and the others count for less. */
const MORE_CONFOUNDED = 60;
const UNCONFOUNDED_WEIGHT = 0.15;

type Cases = { [Name in "hidden" | "structure" | "link" | "direction"]: Case<Calibration[Name]>[] };

async function addCases(cases: Cases, index: number): Promise<void> {
  const { columns, arrows, confounded, kind } = variedTable(index);
  const { audit, search } = await finalState(columns, { workers: 1 }, NODE_HOST);
  if (!audit || !search) return;
  const { facts, table } = audit;
  const weight = kind === "clean" ? CLEAN_WEIGHT : 1;
  const isAmong = (pairs: string[][], ...ends: number[]): boolean =>
    pairs.some((pair) => ends.every((end, at) => pair[at] === search.dataset.variables[end].name));
  for (const arrow of facts) {
    const { source, target } = arrow;
    const isHidden = isAmong(confounded, source, target) || isAmong(confounded, target, source);
    const sign = isAmong(arrows, source, target) ? 1 : isAmong(arrows, target, source) ? -1 : 0;
    if (arrow.isWeighed && (isHidden || sign !== 0)) {
      const logOdds = (fitted: Calibration["hidden"]): number =>
        (isHidden ? 1 : -1) * hiddenLogOdds(arrow, table, fitted);
      cases.hidden.push({ weight: kind === "confounded" ? 1 : UNCONFOUNDED_WEIGHT, logOdds });
    }
    if (isHidden || index >= TABLES) continue;
    const total = (fitted: Calibration["link"]): number =>
      Object.values(linkLogOdds(arrow, table, fitted)).reduce((sum, part) => sum + part);
    cases.link.push({ weight, logOdds: (fitted) => (sign === 0 ? -1 : 1) * total(fitted) });
    if (sign === 0) continue;
    cases.direction.push({ weight, logOdds: (fitted) => sign * directionLogOdds(arrow, table, fitted) });
    const weighed = search.evidence?.get(pairKey(source, target));
    // What a table's misbehaviour costs is fitted above, and must not count twice.
    if (!weighed || table.misfit + table.redundancy > 0) continue;
    const { contest, structure } = weighed;
    const own = weighed.source === source ? sign : -sign;
    if (structure.lead > 0)
      cases.structure.push({
        weight,
        logOdds: (fitted) => own * (logOddsOfStructure(structure, fitted) + Math.max(0, contest.logOdds)),
      });
  }
}

export async function fit(): Promise<Partial<Calibration>> {
  const cases: Cases = { hidden: [], structure: [], link: [], direction: [] };
  for (let index = 0, more = 0; more < MORE_CONFOUNDED; index++) {
    if (index >= TABLES && kindOf(index) !== "confounded") continue;
    await addCases(cases, index);
    more += Number(index >= TABLES);
  }
  return {
    hidden: likeliest(
      {
        base: 4,
        cancelled: 3,
        reached: 3,
        perSharedNoise: 0.5,
        perLogLead: 1.5,
        perUsualLogLead: 1,
        perLinkSaved: 0.3,
        perMisbehaviour: 3,
      },
      cases.hidden,
    ),
    structure: likeliest({ perNat: 0.1, ceiling: 4, halvingMisfit: 10 }, cases.structure),
    link: likeliest({ base: 2, perLogDigits: 1, perLogKept: 1, perRedundancy: 3, perWeakness: 1 }, cases.link),
    direction: likeliest({ perMisfit: 1, perRedundancy: 5, hub: 1 }, cases.direction),
  };
}
