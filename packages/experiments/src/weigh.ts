// Finds each variable's targets and then judges the links, in turn, until nothing changes.
import { ascending, type Pdag } from "@causeflow/graph";
import { Invariance } from "./invariance.js";
import { steadied } from "./links.js";
import { type FamilyAnswer, surpriseOf } from "./questions.js";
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

export async function weigh(weighing: Weighing): Promise<Weighed> {
  const { experiment, askFamilies } = weighing;
  const rounds = new Rounds(weighing);
  const history: { position: string; verdicts: ReadonlyMap<number, Verdict> }[] = [];
  for (;;) {
    const families = await askFamilies(rounds.families());
    const invariance = new Invariance(experiment, families);
    const found = families.map((_, child) => invariance.foundFor(child));
    rounds.found = found;
    const position = JSON.stringify([rounds.families(), ascending(rounds.verdicts.keys())]);
    const since = history.findIndex((earlier) => earlier.position === position);
    if (since < 0 && history.length < MAX_ROUNDS) {
      history.push({ position, verdicts: rounds.verdicts });
      await rounds.next(invariance);
      continue;
    }
    const lap = history.slice(since).map(({ verdicts }) => verdicts);
    const graph = rounds.adopt(
      [...rounds.verdicts].map(([key, verdict]) =>
        steadied(
          verdict,
          lap.map((each) => each.get(key)),
        ),
      ),
    );
    const alone = await askFamilies(
      experiment.namedIn.map((own, child) => ({ child, parents: [], own, partners: [] })),
    );
    const isStill = (level: number, answer: FamilyAnswer | null): boolean =>
      answer?.notable.some((each) => each.level === level && surpriseOf(each) < UNMOVED) ?? false;
    const unmoved = experiment.namedIn.map((levels, child) =>
      levels.filter((level) => isStill(level, alone[child]) && isStill(level, families[child])),
    );
    return { graph, verdicts: rounds.verdicts, dropped: rounds.dropped, found, unmoved };
  }
}
