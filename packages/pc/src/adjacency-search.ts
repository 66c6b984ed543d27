// PC-stable (Colombo and Maathuis, 2014): neighbourhoods are frozen for each size of set, so no test depends on the
// order in which others finish.
import { grouped, InputError } from "@causeflow/core";
import type { Knowledge } from "@causeflow/graph";
import { pairKey } from "@causeflow/graph";
import { candidateSets, type Step } from "./candidate-sets.js";
import { type Link, recordSurvival, type SeparatedPair, type Skeleton } from "./skeleton.js";
import type { Limits, Question, TestedPair, Tester } from "./tester.js";

/** Links, or marginal tests, handled at a time; it bounds the memory of a batch. */
const BATCH = 20_000;
/** Each dependent pair needs further tests and a stored separating set. */
const MAX_DEPENDENT_PAIRS = 1_000_000;

export interface AdjacencySearch {
  tester: Tester;
  knowledge: Knowledge;
  limits: Limits;
  onSeparated(separation: SeparatedPair): void;
}

async function* testEveryPair(
  tester: Tester,
  size: number,
  level: number,
  worthTesting: (x: number, y: number) => boolean,
): AsyncGenerator<TestedPair[]> {
  let questions: Question[] = [];
  for (let y = 1; y < size; y++) {
    for (let x = 0; x < y; x++) if (worthTesting(x, y)) questions.push({ x, y, given: [] });
    if (questions.length < BATCH && y < size - 1) continue;
    const answers = await tester.test(questions);
    yield answers.flatMap((answer, index) =>
      answer && answer.pValue <= level ? { ...questions[index], ...answer } : [],
    );
    questions = [];
  }
}

async function linkDependentPairs(skeleton: Skeleton, { tester, knowledge, limits }: AdjacencySearch): Promise<void> {
  const worthTesting = (x: number, y: number): boolean =>
    !(knowledge.forbids(x, y) && knowledge.forbids(y, x)) && !skeleton.linkOf(x, y);
  const batches =
    tester.screen?.(limits.alpha, worthTesting, knowledge.causes) ??
    testEveryPair(tester, skeleton.size, limits.alpha, worthTesting);
  for await (const batch of batches) {
    for (const { x, y, pValue, strength, rows } of batch)
      skeleton.add({ x, y, pValue, strength, rows, marginal: strength });
    if (skeleton.links.size > MAX_DEPENDENT_PAIRS) {
      throw new InputError(
        `More than ${grouped(MAX_DEPENDENT_PAIRS)} pairs of variables are dependent. ` +
          "Choose fewer variables (topVariance, columns), or name those that may be causes (regulators).",
      );
    }
  }
}

function take<Item>(items: Iterator<Item>, count: number): Item[] {
  const taken: Item[] = [];
  while (taken.length < count) {
    const next = items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

/** Tries each link's sets in growing rounds, so that a likely set spares the rest. */
async function trySets(
  skeleton: Skeleton,
  trials: { link: Link; sets: Iterator<Step> }[],
  { tester, limits, onSeparated }: AdjacencySearch,
): Promise<void> {
  for (let open = trials, count = 1; open.length > 0; count = Math.min(2 * count, Math.ceil(BATCH / open.length) + 1)) {
    const steps = open.map(({ sets }) => take(sets, count));
    const asked = open.map(({ link: { x, y } }, index) => steps[index].flat().map((given) => ({ x, y, given })));
    const answers = (await tester.test(asked.flat())).values();
    open = open.filter(({ link }, index) => {
      let best: SeparatedPair | undefined;
      for (const question of asked[index]) {
        const answer = answers.next().value;
        if (!answer) continue;
        if (answer.pValue <= limits.alpha) recordSurvival(link, answer);
        else if (answer.pValue > (best?.pValue ?? 0)) best = { ...question, pValue: answer.pValue };
      }
      if (best) {
        skeleton.separate(best);
        onSeparated(best);
      }
      return !best && steps[index].length === count;
    });
  }
}

/** Fills an empty skeleton in place, so that a stopped search leaves what it had found. */
export async function searchAdjacencies(skeleton: Skeleton, search: AdjacencySearch): Promise<void> {
  const { tester, knowledge, limits } = search;
  const required = new Set(knowledge.required.map(([source, target]) => pairKey(source, target)));
  for (const [x, y] of knowledge.required) skeleton.addUntested(x, y);
  await linkDependentPairs(skeleton, search);

  for (let size = 1; size <= limits.maxDepth; size++) {
    const frozen = skeleton.rankedNeighbours(limits.maxCandidates + 1, knowledge.causes && new Set(knowledge.causes));
    const links = [...skeleton.links.values()].filter(
      ({ x, y }) =>
        !required.has(pairKey(x, y)) &&
        [
          [x, y],
          [y, x],
        ].some(([end, other]) => frozen[end].length - Number(frozen[end].includes(other)) >= size),
    );
    if (links.length === 0) return;
    for (let first = 0; first < links.length; first += BATCH) {
      const batch = links.slice(first, first + BATCH);
      const requests = batch.map(({ x, y }) => ({
        x,
        y,
        pools: [frozen[x].filter((other) => other !== y), frozen[y].filter((other) => other !== x)],
        sizes: [size, size] as const,
        ...(limits.isRetested && size > 1 && { hopeful: true }),
      }));
      const sets = await candidateSets(tester, requests);
      await trySets(
        skeleton,
        batch.map((link, index) => ({ link, sets: sets[index] })),
        search,
      );
    }
  }
}

/** Gives the links that were given, not tested, their marginal strength and rows. */
export async function measureUntested(skeleton: Skeleton, tester: Tester): Promise<void> {
  const links = [...skeleton.links.values()].filter(({ pValue }) => pValue === null);
  for (const [index, answer] of (await tester.test(links.map(({ x, y }) => ({ x, y, given: [] })))).entries()) {
    if (answer)
      Object.assign(links[index], { strength: answer.strength, marginal: answer.strength, rows: answer.rows });
  }
}
