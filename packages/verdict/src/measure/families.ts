// The measures that rest on the proposed graph: each pair given the parents of its ends.

import { MIN_ROWS } from "@causeflow/core";
import type { Arrow } from "@causeflow/graph";
import { ascending, pathsIn } from "@causeflow/graph";
import { MAX_PARENTS } from "@causeflow/mechanisms";
import type { Answer, Question } from "@causeflow/pc";
import type { SearchState } from "@causeflow/search";
import { createTester, limitsOf, testKey } from "@causeflow/search";
import type { Ask, Measures } from "@causeflow/stage";
import { surpriseIn } from "@causeflow/stage";
import type { Sketch } from "./sketch.js";
import type { View } from "./survey.js";
import { askEach, shapes } from "./tasks.js";

/** Common parents of a pair that are asked whether the effect needs them. */
const COMMON = 2;

const testMeasures = (answer?: Answer | null): Measures =>
  answer ? { surprise: surpriseIn(answer.pValue), strength: 2 * (answer.strength ?? 0) } : {};

/** What the result shows of these measures. */
export interface Measured {
  test: Answer | null;
  dependence?: number[];
}

/** Each question's answer, from the search's own tests where they apply. */
async function answersTo(questions: readonly Question[], state: SearchState, ask: Ask): Promise<(Answer | null)[]> {
  const answers = new Map<string, Answer | null>(state.tested);
  const missing = [...new Map(questions.map((question) => [testKey(question), question]))].filter(
    ([key]) => !answers.has(key),
  );
  const { dataset, settings } = state;
  const { alpha } = limitsOf(dataset.variables.length, settings);
  const fresh = await createTester(dataset, settings, ask, alpha).test(missing.map(([, question]) => question));
  for (const [at, [key]] of missing.entries()) answers.set(key, fresh[at]);
  return questions.map((question) => answers.get(testKey(question)) ?? null);
}

export async function measureFamilies(
  view: View,
  sketch: Sketch,
  pairs: readonly Arrow[],
  state: SearchState,
  ask: Ask,
): Promise<Measured[]> {
  const { dataset } = view;
  const leads = pathsIn(sketch.parents);
  const upstream = ([source, target]: Arrow): number[] => {
    const others = sketch.parentsOf(target, source);
    return ascending(
      new Set([...sketch.parentsOf(source, target), ...others.filter((parent) => !leads(source, parent))]),
    ).slice(0, MAX_PARENTS);
  };
  // Shapes tell direction, which is moot for most near misses.
  const links = pairs.filter((ends) => sketch.areLinked(...ends));
  const shaped = await askEach(
    ask,
    dataset,
    shapes,
    links.map((ends) => ({ ends, given: upstream(ends) })),
  );
  const shapesOf = new Map(links.map((ends, at) => [ends, shaped[at]]));

  // An arrow that only cancels another path is no link.
  const asked = pairs.map(([source, target]) => {
    const given = sketch.parentsOf(target, source);
    const mediators = given.filter((parent) => sketch.parents[parent].includes(source));
    const above = sketch.areLinked(source, target) ? sketch.parentsOf(source) : [];
    const common = above.filter((parent) => given.includes(parent));
    const towards = (x: number): Question => ({ x, y: target, given: given.filter((other) => other !== x) });
    return {
      link: [towards(source)],
      unmediated:
        mediators.length > 0
          ? [{ ...towards(source), given: given.filter((other) => !mediators.includes(other)) }]
          : [],
      common: common.slice(0, COMMON).map(towards),
    };
  });
  const answers = (
    await answersTo(
      asked.flatMap((each) => Object.values(each).flat()),
      state,
      ask,
    )
  ).values();
  return pairs.map((pair, at) => {
    const [[test], unmediated, common] = Object.values(asked[at]).map((questions) =>
      questions.map(() => answers.next().value ?? null),
    );
    const faintness = (each: Answer | null): number => 1 / (1 + surpriseIn(each?.pValue ?? 1) ** 2);
    const [lesser, greater] = pair.toSorted((a, b) => sketch.neighbours[a].length - sketch.neighbours[b].length);
    const triangles = sketch.neighbours[lesser].filter((other) => sketch.areLinked(other, greater)).length;
    view.notePair(pair, shapesOf.get(pair) ?? {});
    view.notePair(pair, {
      shared: {
        ...testMeasures(test),
        triangles: Math.log1p(triangles),
        rows: Math.log((test?.rows ?? MIN_ROWS) / dataset.rows),
      },
      forward: {
        proposed: 1,
        cancels: Math.max(0, ...unmediated.map(faintness)),
        cancelled: Math.max(0, ...common.map(faintness)),
      },
    });
    return { test, dependence: shapesOf.get(pair)?.dependence };
  });
}
