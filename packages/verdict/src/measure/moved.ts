// What the named instruments say of the pairs among the variables that they move.

import type { Arrow } from "@causeflow/graph";
import { pairKey, relativesOf } from "@causeflow/graph";
import { screen } from "@causeflow/search";
import type { Ask } from "@causeflow/stage";
import { chunks, prefixed, surpriseIn } from "@causeflow/stage";
import type { Sketch } from "./sketch.js";
import type { View } from "./survey.js";
import { instrumented } from "./tasks.js";

/** An instrument's trace on another variable is followed up from this level, over the number of variables. */
const TRACE_LEVEL = 0.05;
const MOST_CAUSES = 12;
const TILE = 64;

/** Notes the instruments' measures, and gives the pairs that only they suggest. */
export async function followInstruments(view: View, sketch: Sketch, ask: Ask): Promise<Arrow[]> {
  const { instruments = [], forbids } = sketch.knowledge;
  if (instruments.length === 0) return [];
  const { dataset } = view;
  const { parents: movers, children: moves } = relativesOf(dataset.variables.length, instruments);
  const [named, effects] = [true, false].map((wanted) =>
    [...moves.keys()].filter((variable) => moves[variable].length > 0 === wanted),
  );
  const level = TRACE_LEVEL / effects.length;
  const tiles = chunks(named, TILE).flatMap((xs) => chunks(effects, TILE).map((ys) => ({ xs, ys, level })));
  const traced = movers.map(() => new Map<number, number>());
  for (const { x, y, pValue } of (await ask.tasks(dataset, screen, tiles)).flat().sort((a, b) => a.pValue - b.pValue)) {
    const [instrument, effect] = moves[x].length > 0 ? [x, y] : [y, x];
    for (const cause of moves[instrument]) if (!traced[effect].has(cause)) traced[effect].set(cause, pValue);
  }
  const questions = effects.flatMap((effect) => {
    const causes = [...new Set([...traced[effect].keys(), ...sketch.neighbours[effect]])]
      .filter((cause) => movers[cause].length > 0 && cause !== effect && !forbids(cause, effect))
      .slice(0, MOST_CAUSES);
    const moved = causes.map((cause) => ({ cause, instruments: movers[cause] }));
    const others = sketch.parentsOf(effect).filter((parent) => movers[parent].length === 0);
    return moved.length > 0 ? [{ effect, moved, others }] : [];
  });
  const answers = await ask.tasks(dataset, instrumented, questions);
  for (const effect of effects) view.noteColumn(effect, { instrumented: Math.min(1, movers[effect].length) });
  const suggested = new Map<number, Arrow>();
  for (const [at, { effect, moved }] of questions.entries()) {
    for (const [place, { cause }] of moved.entries()) {
      const trace = surpriseIn(traced[effect].get(cause) ?? 1);
      view.notePair([cause, effect], { forward: prefixed("instrument", { ...answers[at][place], trace }) });
      if (!sketch.areLinked(cause, effect))
        suggested.set(pairKey(cause, effect), sketch.wayOf(cause, effect) ?? [cause, effect]);
    }
  }
  return [...suggested.values()];
}
