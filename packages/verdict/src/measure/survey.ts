// The measures that need no model of a family. They are taken of the data that the search saw and, where time or
// factors were taken out of that, of the table as it was observed too.

import type { Dataset } from "@causeflow/core";
import type { Arrow } from "@causeflow/graph";
import { ascending, pairKey, possibleCauses } from "@causeflow/graph";
import { mean } from "@causeflow/numerics";
import type { Ask, Entry, Measures } from "@causeflow/stage";
import { chunks } from "@causeflow/stage";
import type { Profile } from "./columns.js";
import type { Sketch } from "./sketch.js";
import { drawRivals, findComponents } from "./systems.js";
import { askEach, profiles, skews, witnessed } from "./tasks.js";
import type { WitnessQuestion } from "./witnesses.js";

/** Of each end's neighbours, and of its closest partners, this many are witnesses. */
const WITNESSES = 4;
/** Each variable may bring this many near misses, if a clarity of this much is left given any one witness. */
const MISSES_PER_VARIABLE = 2;
const LEAST_CLARITY = 0.62;
const PROFILES_PER_TASK = 64;

export interface View {
  dataset: Dataset;
  noteColumn(variable: number, measures: Measures): void;
  notePair(ends: Arrow, entry: Entry): void;
}

/** What a row is worth to a pair whose ends follow their own last values so closely (Bartlett, 1935). */
const worthOf = (first: number, second: number): number => (1 - first * second) / (1 + first * second);

function witnessesOf(ends: Arrow, sketch: Sketch, all: readonly Profile[]): WitnessQuestion {
  const others = (list: readonly number[]): number[] =>
    list.filter((other) => !ends.includes(other)).slice(0, WITNESSES);
  const near = ends.map((end) => others(sketch.neighbours[end]));
  return {
    ends,
    worth: worthOf(all[ends[0]].persistence, all[ends[1]].persistence),
    witnesses: ascending(new Set([...near.flat(), ...ends.flatMap((end) => others(all[end].partners))])),
    own: near.map((own, side) => own.filter((other) => !sketch.areLinked(other, ends[1 - side]))),
  };
}

/** Measures the `known` pairs and, if it `looksFurther`, finds and measures near misses too. Gives all of them. */
export async function survey(
  view: View,
  sketch: Sketch,
  known: readonly Arrow[],
  looksFurther: boolean,
  ask: Ask,
): Promise<Arrow[]> {
  const { dataset } = view;
  const causes = possibleCauses(sketch.knowledge, dataset.variables.length);
  const inputs = chunks([...dataset.variables.keys()], PROFILES_PER_TASK).map((members) => ({ members, causes }));
  const all = (await ask.tasks(dataset, profiles, inputs)).flat();
  const chosen = all.map(() => 0);
  for (const { partners } of all)
    for (const [place, partner] of partners.entries()) chosen[partner] += 1 / (1 + place) ** 2;
  for (const [variable, { measures }] of all.entries())
    view.noteColumn(variable, { ...measures, chosen: Math.log1p(chosen[variable]) });
  const slopes = await findComponents(view, sketch, ask);
  const usual = mean(all.map(({ persistence }) => persistence));
  const shares = await drawRivals(view, sketch, worthOf(usual, usual), ask);

  const seen = new Set(known.map((pair) => pairKey(...pair)));
  const fresh = (pairs: readonly Arrow[]): Arrow[] =>
    pairs.flatMap(([a, b]) => {
      const way = looksFurther && seen.size < seen.add(pairKey(a, b)).size && sketch.wayOf(a, b);
      return way ? [way] : [];
    });
  const sure = [...known, ...fresh([...slopes.suggested, ...shares.suggested])];
  const clear = ({ mean, deviation }: Profile, size: number): number => Math.asinh((size - mean) / deviation);
  const pairs = [...sure, ...fresh(all.flatMap(({ partners }, own) => partners.map((other): Arrow => [other, own])))];
  const answers = await askEach(
    ask,
    dataset,
    witnessed,
    pairs.map((ends) => witnessesOf(ends, sketch, all)),
  );

  const brought = all.map(() => 0);
  const misses = [...pairs.keys()]
    .slice(sure.length)
    .filter((at) => answers[at].shared.leastClarity > LEAST_CLARITY)
    .sort((a, b) => answers[b].shared.least - answers[a].shared.least)
    .filter((at) => Math.min(...pairs[at].map((end) => brought[end]++)) < MISSES_PER_VARIABLE);
  const kept = [...sure.keys(), ...misses];
  const skewed = await askEach(
    ask,
    dataset,
    skews,
    kept.map((at) => pairs[at]),
  );
  for (const [place, at] of kept.entries()) {
    const size = Math.tanh(answers[at].shared.correlation);
    const [forward, backward] = [pairs[at], pairs[at].toReversed()].map(([cause, effect]) => ({
      standsOut: clear(all[effect], size),
      closest: 1 / (all[effect].partners.indexOf(cause) + 1 || Number.POSITIVE_INFINITY),
      "ica.slope": Math.asinh(10 * (slopes.sizes.get(`${cause} ${effect}`) ?? 0)),
      amongRivals: 2 * (shares.sizes.get(`${cause} ${effect}`) ?? 0),
    }));
    for (const entry of [answers[at], skewed[place], { forward, backward }]) view.notePair(pairs[at], entry);
  }
  return kept.map((at) => pairs[at]);
}
