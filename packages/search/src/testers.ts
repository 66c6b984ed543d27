// The questions of PC, turned into tasks or handed to a caller's own test.

import { CompleteRows, type Dataset, hasFactors, InputError } from "@causeflow/core";
import type { SuspectRequest } from "@causeflow/independence";
import type { Answer, Question, SetRequest, Tester } from "@causeflow/pc";
import type { Ask, CustomTest, Settings } from "@causeflow/stage";
import { chunks } from "@causeflow/stage";
import { allowingForLeftovers } from "./leftovers.js";
import { screen, shortlists, suspects, tests } from "./test-tasks.js";

/** Rows times tests in one task: a few milliseconds, long enough to hide the cost of handing it over. */
const ROW_TESTS_PER_TASK = 100_000;
/** Even with many rows, this many tests share the work on their set. */
const LEAST_TESTS_PER_TASK = 16;
const SHORTLISTS_PER_TASK = 32;
const SUSPECT_REQUESTS_PER_TASK = 16;
/** Rows times variables on one side of a screening tile, whose features should stay in the cache. */
const CELLS_PER_TILE = 32_000;
const TILES_PER_BATCH = 256;

/** Tests that share a conditioning set go into one task. */
async function testBySet(
  questions: readonly Question[],
  { perTask, level }: { perTask: number; level?: number },
  dataset: Dataset,
  ask: Ask,
): Promise<(Answer | null)[]> {
  const bySet = new Map<string, number[]>();
  for (const [index, { given }] of questions.entries()) {
    const group = bySet.get(given.join()) ?? [];
    group.push(index);
    bySet.set(given.join(), group);
  }
  const groups = [...bySet.values()].flatMap((group) => chunks(group, perTask));
  const results = await ask.tasks(
    dataset,
    tests,
    groups.map((group) => ({
      given: questions[group[0]].given,
      ...(level !== undefined && { level }),
      pairs: group.map((index) => [questions[index].x, questions[index].y] as const),
    })),
  );
  const answers = new Array<Answer | null>(questions.length);
  for (const [task, group] of groups.entries())
    for (const [at, index] of group.entries()) answers[index] = results[task][at];
  return answers;
}

function screenByTiles(dataset: Dataset, ask: Ask): Tester["screen"] {
  const { rows, variables } = dataset;
  const size = Math.max(8, Math.min(64, Math.ceil(CELLS_PER_TILE / rows)));
  return async function* (level, worthTesting, causes = [...variables.keys()]) {
    const leading = chunks(causes, size);
    const isCause = new Set(causes);
    const blocks = [
      ...leading,
      ...chunks(
        [...variables.keys()].filter((variable) => !isCause.has(variable)),
        size,
      ),
    ];
    const tiles = blocks
      .flatMap((ys, index) => leading.slice(0, index + 1).map((xs) => ({ xs, ys, level })))
      .filter(({ xs, ys }) => xs.some((x) => ys.some((y) => x !== y && worthTesting(x, y))));
    for (const batch of chunks(tiles, TILES_PER_BATCH)) {
      yield (await ask.tasks(dataset, screen, batch)).flat().filter(({ x, y }) => worthTesting(x, y));
    }
  };
}

function customTester(dataset: Dataset, customTest: CustomTest, ask: Ask): Tester {
  const completeRows = new CompleteRows(dataset);
  const nameOf = (variable: number): string => dataset.variables[variable].name;
  return {
    async test(questions) {
      if (questions.length === 0) return [];
      const named = questions.map(({ x, y, given }) => ({
        x: nameOf(x),
        y: nameOf(y),
        given: given.map(nameOf).sort(),
      }));
      await ask.pause();
      const answers = await customTest(named);
      return questions.map(({ x, y, given }, index) => {
        const { pValue, strength = null } = answers?.[index] ?? {};
        if (!(typeof pValue === "number" && pValue >= 0 && pValue <= 1)) {
          throw new InputError(
            `The custom test gave the pValue ${pValue} for ${JSON.stringify(named[index])}; it must be from 0 to 1.`,
          );
        }
        const bounded = Number.isFinite(strength) ? Math.min(1, Math.abs(Number(strength))) : null;
        return { pValue, strength: bounded, rows: completeRows.of([x, y, ...given]).count };
      });
    },
  };
}

/** Given the `level` that its answers will be held against, the kernel test takes shortcuts where they are plain. */
export function createTester(dataset: Dataset, { test }: Settings, ask: Ask, level?: number): Tester {
  if (typeof test === "function") return customTester(dataset, test, ask);
  const perTask = test === "kci" ? 2 : Math.max(LEAST_TESTS_PER_TASK, Math.ceil(ROW_TESTS_PER_TASK / dataset.rows));
  const tester: Tester = {
    test: (questions) => testBySet(questions, { perTask, level: test === "kernel" ? level : undefined }, dataset, ask),
    screen: test === "kernel" ? screenByTiles(dataset, ask) : undefined,
    async shortlist(all: readonly SetRequest[]) {
      const inputs = chunks(all, SHORTLISTS_PER_TASK).map((requests) => ({ requests }));
      return (await ask.tasks(dataset, shortlists, inputs)).flat();
    },
  };
  return hasFactors(dataset) ? allowingForLeftovers(tester) : tester;
}

export async function findSuspects(
  dataset: Dataset,
  all: readonly SuspectRequest[],
  level: number,
  among: readonly number[] | undefined,
  ask: Ask,
): Promise<number[][]> {
  const inputs = chunks(all, SUSPECT_REQUESTS_PER_TASK).map((requests) => ({ requests, level, among }));
  return (await ask.tasks(dataset, suspects, inputs)).flat();
}
