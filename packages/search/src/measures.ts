// What the search itself has to say of each link, for the verdict.

import type { Direction } from "@causeflow/graph";
import { isChosenTest, logOddsOf } from "@causeflow/orientation";
import type { ArrowEvidence } from "@causeflow/refinement";
import type { Measures } from "@causeflow/stage";
import { prefixed, surpriseIn, taskSettingsOf } from "@causeflow/stage";
import type { SearchState } from "./search.js";
import { searchOf } from "./search.js";

/** Log odds count in this unit, and leads in nats in that one. */
const LOG_ODDS_UNIT = 3;
const NATS_UNIT = 5;

/** What speaks for `cause`, from an arrow of one of the search's graphs. */
function forArrow(arrow: Direction | undefined, cause: number): Measures {
  if (arrow?.source !== cause) return {};
  const sureness = Math.min(2, logOddsOf(arrow.confidence) / LOG_ODDS_UNIT);
  return { arrow: 1, sureness, collider: Number(arrow.basis === "collider") };
}

function forFits({ source, contest, structure }: ArrowEvidence, cause: number): Measures {
  const side = Number(cause !== source);
  const lead = side === 0 ? contest.lead : -contest.lead;
  const rows = Math.max(1, contest.rows);
  return {
    misfit: Math.log1p(contest.misfits[side]) / 2,
    misfitPerRow: Math.log1p((100 * contest.misfits[side]) / rows),
    straight: Number(contest.straight[side]),
    ...(side === 0 && { linksSaved: Math.asinh(structure.lead / NATS_UNIT) / 2 }),
    ...(lead > 0 && {
      lead: Math.asinh(lead / NATS_UNIT) / 2,
      leadPerRow: Math.asinh((30 * lead) / rows),
    }),
  };
}

export function noteSearch(state: SearchState): void {
  const { ledger, settings } = state;
  const { dataset, skeleton, graph, byTests, evidence, verdicts } = searchOf(state);
  const isCallers = Boolean(settings.scorer) || typeof settings.test === "function";
  Object.assign(ledger.table, { unrefined: Number(!evidence), undirected: Number(Boolean(settings.stopAfter)) });
  for (const [key, { x, y, pValue, strength, marginal }] of skeleton.links) {
    const [arrow, weighed, verdict] = [graph?.directions.get(key), evidence?.get(key), verdicts.get(key)];
    const side = (cause: number): Measures => ({
      ...forArrow(arrow, cause),
      ...prefixed("pc", forArrow(byTests?.get(key), cause)),
      ...(weighed && forFits(weighed, cause)),
      ...(verdict && { tested: Math.max(0, verdict.x === cause ? verdict.logOdds : -verdict.logOdds) / LOG_ODDS_UNIT }),
    });
    const shared = {
      found: 1,
      weakestTest: surpriseIn(pValue ?? 1),
      weakestStrength: 2 * (strength ?? 0),
      marginalStrength: 2 * (marginal ?? 0),
      open: Number(Boolean(verdict)),
      byNetworks: Number(verdict?.flow === "network"),
      ...(weighed && {
        misfit: Math.log1p(weighed.structure.misfit) / 2,
        explained: Math.log1p((10 * weighed.contest.explained) / Math.max(1, weighed.contest.rows)),
      }),
    };
    const stands = arrow && (isCallers || (verdict && isChosenTest(taskSettingsOf(settings))));
    const word = stands ? (arrow.source === x ? 1 : -1) * logOddsOf(arrow.confidence) : undefined;
    const [first, second] = [x, y].map((end) => dataset.variables[end].name);
    ledger.notePair(first, second, { shared, forward: side(x), backward: side(y), word });
  }
}
