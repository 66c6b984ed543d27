// A total effect from the cause's own instruments, which needs nothing else of the graph.

import { reachable } from "@causeflow/graph";
import { mean, variance } from "@causeflow/numerics";
import { combined, marginOf, partOf } from "@causeflow/regression";
import type { FittedWorld } from "./fitted-world.js";
import { fitInstrumented, withInstruments } from "./instrumented.js";
import type { Interval } from "./intervals.js";
import { around } from "./intervals.js";
import type { Experiment } from "./push.js";
import { leversOf } from "./remainder.js";
import type { Remark } from "./remark.js";
import type { FamilyQuestion } from "./structure.js";
import { distinctInputs, now, type Structure } from "./structure.js";

/** The instruments that reach everything else only through this cause. */
export function ownInstruments(structure: Structure, cause: number): number[] {
  return structure
    .instrumentsOf(cause)
    .filter((own) => structure.instruments.every(([other, moved]) => other !== own || moved === cause));
}

/** The equation of `outcome` on the cause alone, with the instruments' other neighbours held, such as linked variants. */
export function instrumentedQuestion(structure: Structure, cause: number, outcome: number): FamilyQuestion {
  const instruments = ownInstruments(structure, cause);
  const moved = reachable(structure.presentChildren, cause);
  const neighbours = instruments.flatMap((own) => [
    ...structure.parents[own],
    ...[...structure.presentChildren[own], ...structure.partnersOf(own)].map(now),
  ]);
  const held = neighbours.filter(
    ({ variable, lag }) => lag > 0 || !(moved.has(variable) || variable === outcome || instruments.includes(variable)),
  );
  const parents = [now(cause), ...distinctInputs(held)];
  return { child: outcome, parents, partners: [], lagged: false, instrumented: [{ cause, instruments }] };
}

export function effectByInstruments(
  world: FittedWorld,
  structure: Structure,
  experiment: Experiment,
): { intervals: Interval[]; remarks: Remark[] } {
  const question = instrumentedQuestion(structure, experiment.cause, experiment.outcome);
  const family = world.neededFamily(withInstruments(question));
  const fit = fitInstrumented(family, question);
  const [{ term, low, high }] = fit.parts;
  const outcomes = Array.from(family.rows, (row) => experiment.fromOutcome(family.response[row], row));
  const [base, doubt] = experiment.contrast
    ? [0, 0]
    : [mean(outcomes), marginOf(variance(outcomes) / outcomes.length, outcomes.length)];
  const intervals = leversOf(term, world, experiment).map((lever): Interval => {
    const { estimate, variance: spread } = combined(partOf(fit, 0, lever.length), lever);
    if (lever.length !== 1) return around(base + estimate, spread, outcomes.length);
    const [below, above] = [low, high].map((end) => end * lever[0] - estimate || 0).sort((a, b) => a - b);
    return {
      estimate: base + estimate,
      low: base + estimate - Math.hypot(below, doubt),
      high: base + estimate + Math.hypot(above, doubt),
    };
  });
  return { intervals, remarks: fit.remarks };
}
