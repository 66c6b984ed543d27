// Finds each variable's targets and then judges the links, in turn, until nothing changes.

import { ascending, type Pdag } from "@causeflow/graph";
import { Invariance } from "./invariance.js";
import { steadied } from "./links.js";
import { completePaths } from "./paths.js";
import { surpriseOf } from "./questions.js";
import { type Dropped, Rounds, type Weighing } from "./rounds.js";
import type { Verdict } from "./verdict.js";

/** A variable gains or loses one link a round. Later rounds ask only about the families that changed. */
const MAX_ROUNDS = 10;
/** The squared shift, in standard errors, below which a named target did not move. */
const UNMOVED = 2.5 ** 2;

export interface Weighed {
  graph: Pdag;
  /** By `pairKey`: the links that stand, as arrows or as confounded pairs. */
  verdicts: Map<number, Verdict>;
  dropped: Dropped;
  /** For each variable, the levels found to act on it, and the named ones that did not move it. */
  found: number[][];
  unmoved: number[][];
}

/** Plays rounds until they come back to an earlier position. */
async function settle(rounds: Rounds, { experiment, askFamilies }: Weighing): Promise<void> {
  const history: { position: string; verdicts: ReadonlyMap<number, Verdict> }[] = [];
  for (;;) {
    const families = await askFamilies(rounds.families());
    const invariance = new Invariance(experiment, families);
    rounds.found = families.map((_, child) => invariance.foundFor(child));
    const position = JSON.stringify([rounds.families(), ascending(rounds.verdicts.keys())]);
    const since = history.findIndex((earlier) => earlier.position === position);
    if (since >= 0 || history.length >= MAX_ROUNDS) {
      const lap = history.slice(since).map(({ verdicts }) => verdicts);
      rounds.adopt(
        [...rounds.verdicts].map(([key, verdict]) =>
          steadied(
            verdict,
            lap.map((each) => each.get(key)),
          ),
        ),
      );
      return;
    }
    history.push({ position, verdicts: rounds.verdicts });
    await rounds.next(invariance);
  }
}

export async function weigh(weighing: Weighing): Promise<Weighed> {
  const { experiment, totals } = weighing;
  const rounds = new Rounds(weighing);
  if (!experiment.isThin) await settle(rounds, weighing);
  const families = experiment.isThin ? [] : await weighing.askFamilies(rounds.families());
  completePaths(rounds);

  const isStill = (level: number, variable: number): boolean =>
    (totals.within([level], variable)?.score ?? 0) ** 2 < UNMOVED &&
    (families[variable]?.notable.every((each) => each.level !== level || surpriseOf(each) < UNMOVED) ?? true);
  const unmoved = experiment.namedIn.map((levels, variable) => levels.filter((level) => isStill(level, variable)));
  return { graph: rounds.graph, verdicts: rounds.verdicts, dropped: rounds.dropped, found: rounds.found, unmoved };
}
