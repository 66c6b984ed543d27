// The measures that need no model of a family. They are taken of the data that the search saw and, where time or
// factors were taken out of that, of the table as it was observed too.

import type { Dataset } from "@causeflow/core";
import type { Arrow } from "@causeflow/graph";
import { ascending, pairKey, possibleCauses } from "@causeflow/graph";
import type { Ask, Entry, Measures } from "@causeflow/stage";
import { chunks, prefixed } from "@causeflow/stage";
import type { Profile } from "./columns.js";
import type { Sketch } from "./sketch.js";
import { askEach, components, profiles, skews, witnessed } from "./tasks.js";
import type { WitnessQuestion } from "./witnesses.js";

/** Of each end's neighbours, and of its closest partners, this many are witnesses. */
const WITNESSES = 4;
/** Each variable may bring this many near misses, if a clarity of this much is left given any one witness. */
const MISSES_PER_VARIABLE = 2;
const LEAST_CLARITY = 0.62;
const PROFILES_PER_TASK = 64;
/** Components are found for this many variables at a time, beside as many of their neighbours. */
const BLOCK = 16;
/** A slope among the components is a near miss from this size, if it is twice that of any other pair without a link. */
const LEAST_SLOPE = 0.12;

export interface View {
  dataset: Dataset;
  noteColumn(variable: number, measures: Measures): void;
  notePair(ends: Arrow, entry: Entry): void;
}

/** Runs of continuous variables that lie close in the graph, each with its neighbours, in causal order. */
function blocksOf({ neighbours, places }: Sketch, { variables }: Dataset): { core: number[]; members: number[] }[] {
  const isContinuous = (variable: number): boolean => variables[variable].kind === "continuous";
  const walked = new Set<number>();
  const walk = (start: number): void => {
    const stack = [start];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (walked.size < walked.add(next).size) stack.push(...neighbours[next].toReversed());
    }
  };
  for (const start of neighbours.keys()) if (neighbours[start].length > 0 || variables.length <= BLOCK) walk(start);
  const all = [...walked].filter(isContinuous);
  return chunks(all, all.length <= 2 * BLOCK ? 2 * BLOCK : BLOCK).map((core) => {
    const near = [...new Set([...core, ...core.flatMap((variable) => neighbours[variable].filter(isContinuous))])];
    return { core, members: near.slice(0, 2 * BLOCK).sort((a, b) => places[a] - places[b]) };
  });
}

/** Notes each variable's component. Gives the slopes by "source target", and the pairs that only they suggest. */
async function findComponents(
  view: View,
  sketch: Sketch,
  ask: Ask,
): Promise<{ slopes: Map<string, number>; suggested: Arrow[] }> {
  const blocks = blocksOf(sketch, view.dataset);
  const answers = await ask.tasks(
    view.dataset,
    components,
    blocks.map(({ members }) => ({ members })),
  );
  const [slopes, suggested]: [Map<string, number>, Arrow[]] = [new Map(), []];
  for (const [block, { core, members }] of blocks.entries()) {
    const found = answers[block];
    for (const target of found ? core : []) {
      const at = members.indexOf(target);
      const own = members.map((source, place) => ({ source, size: Math.abs(found?.slopes[at][place] ?? 0) }));
      for (const { source, size } of own) slopes.set(`${source} ${target}`, size);
      const [first, second] = own
        .filter(({ source }) => source !== target && !sketch.areLinked(source, target))
        .sort((a, b) => b.size - a.size);
      if (first?.size > Math.max(LEAST_SLOPE, 2 * (second?.size ?? 0))) suggested.push([first.source, target]);
      view.noteColumn(
        target,
        prefixed("ica", { ...found?.measures[at], strays: Math.asinh(10 * (second?.size ?? 0)), found: 1 }),
      );
    }
  }
  return { slopes, suggested };
}

function witnessesOf(ends: Arrow, sketch: Sketch, all: readonly Profile[]): WitnessQuestion {
  const others = (list: readonly number[]): number[] =>
    list.filter((other) => !ends.includes(other)).slice(0, WITNESSES);
  const near = ends.map((end) => others(sketch.neighbours[end]));
  const lingering = all[ends[0]].persistence * all[ends[1]].persistence;
  return {
    ends,
    worth: (1 - lingering) / (1 + lingering),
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
  const { slopes, suggested } = await findComponents(view, sketch, ask);

  const seen = new Set(known.map((pair) => pairKey(...pair)));
  const fresh = (pairs: readonly Arrow[]): Arrow[] =>
    pairs.flatMap(([a, b]) => {
      const way = looksFurther && seen.size < seen.add(pairKey(a, b)).size && sketch.wayOf(a, b);
      return way ? [way] : [];
    });
  const sure = [...known, ...fresh(suggested)];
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
      "ica.slope": Math.asinh(10 * (slopes.get(`${cause} ${effect}`) ?? 0)),
    }));
    for (const entry of [answers[at], skewed[place], { forward, backward }]) view.notePair(pairs[at], entry);
  }
  return kept.map((at) => pairs[at]);
}
