// The search for a causal order, together with the candidate links that it needs beyond PC's.
import {
  type Arrow,
  arrowsInto,
  ascending,
  type Knowledge,
  Pdag,
  possibleCauses,
  reachable,
  relativesOf,
} from "@causeflow/graph";
import type { SuspectRequest } from "@causeflow/independence";
import type { Fits } from "@causeflow/mechanisms";
import { knownArrows, type Skeleton, type Tester } from "@causeflow/pc";
import { CausalOrder } from "./causal-order.js";
import { LEAST_GAIN, OrderSearch } from "./order-search.js";
import { neighbourhoods, weighReversals } from "./reversals.js";

const MAX_ROUNDS = 8;
/** The first climb orders the links that the tests kept. All that follows is for fainter ones, and gets this share of the work. */
const LATER_SHARE = 0.3;
/** Lost links restored to one variable in one round: its first few often explain the rest away. */
const RESTORED_PER_ROUND = 2;
/** Above this share of linear models, a linear search is worth its time. */
const LINEAR_SHARE = 0.4;

export interface Refinement {
  tester: Tester;
  fits: Fits;
  /** A few likely variables for each request, for the tester to judge. */
  suspects(requests: readonly SuspectRequest[]): Promise<number[][]>;
  /** Each variable's parents in the best linear graph near this one. */
  linearGraph(start: { neighbours: number[][]; positions: number[] }): Promise<number[][]>;
  knowledge: Knowledge;
  alpha: number;
}

function addCandidate(candidates: number[][], x: number, y: number): void {
  if (candidates[y].includes(x)) return;
  candidates[y].push(x);
  candidates[x].push(y);
}

/** For each family examined so far, by child and parents, the variables that the child still depends on. */
type Examined = Map<string, number[]>;

/** In a right graph, a variable is independent of its non-descendants given its parents. Returns the exceptions. */
async function findLostLinks(
  { parents, order }: OrderSearch,
  examined: Examined,
  refinement: Refinement,
): Promise<Arrow[]> {
  const { tester, suspects, knowledge, alpha } = refinement;
  const variables = [...parents.keys()];
  const causes = possibleCauses(knowledge, parents.length);
  const keyOf = (child: number): string => `${child}:${parents[child]}`;
  const below = relativesOf(parents.length, arrowsInto(parents)).children;
  const requests = variables
    .filter((y) => !examined.has(keyOf(y)))
    .map((y) => {
      const barred = [...reachable(below, y), ...order.candidates[y], ...causes.filter((x) => knowledge.forbids(x, y))];
      return { y, given: parents[y], excluded: ascending(new Set(barred)) };
    });
  const asked = await suspects(requests);
  const answers = (
    await tester.test(requests.flatMap(({ y, given }, index) => asked[index].map((x) => ({ x, y, given }))))
  ).values();
  for (const [index, { y }] of requests.entries()) {
    const dependent = asked[index]
      .map((x) => ({ x, pValue: answers.next().value?.pValue ?? 1 }))
      .filter(({ pValue }) => pValue <= alpha)
      .sort((a, b) => a.pValue - b.pValue);
    examined.set(
      keyOf(y),
      dependent.slice(0, RESTORED_PER_ROUND).map(({ x }) => x),
    );
  }
  return arrowsInto(
    variables.map((y) => examined.get(keyOf(y))?.filter((x) => !order.candidates[y].includes(x)) ?? []),
  );
}

/** Two paths that cancel hide a link from every test, and fake a collider. Returns the links that reversals call for. */
async function findCancelledLinks({ parents, order }: OrderSearch, { fits, knowledge }: Refinement): Promise<Arrow[]> {
  const reversals = await weighReversals(neighbourhoods(parents.length, arrowsInto(parents)), fits);
  return reversals
    .flatMap(({ lead, arrows }) => (lead < -LEAST_GAIN ? arrows : []))
    .filter(([source, target]) => !order.candidates[target].includes(source) && !knowledge.forbids(source, target));
}

/** Alternates between ordering the variables and adding the links that the order shows to be missing. */
async function searchOrder(order: CausalOrder, examined: Examined, refinement: Refinement): Promise<OrderSearch> {
  const { candidates } = order;
  const search = new OrderSearch(order, refinement.fits);
  let changed = [...candidates.keys()];
  for (let round = 0; changed.length > 0; round++) {
    await search.climb(changed);
    refinement.fits.limitTo(LATER_SHARE);
    if (round === MAX_ROUNDS || refinement.fits.exhausted) break;
    let missing = await findLostLinks(search, examined, refinement);
    if (missing.length === 0) missing = await findCancelledLinks(search, refinement);
    for (const [source, target] of missing) addCandidate(candidates, source, target);
    changed = missing.flat();
  }
  return search;
}

/** Whether `rival` has the better score, on the families in which the two differ. */
async function beats(rival: OrderSearch, holder: OrderSearch, fits: Fits): Promise<boolean> {
  const families = [...holder.parents.keys()]
    .filter((child) => `${rival.parents[child]}` !== `${holder.parents[child]}`)
    .flatMap((child) => [holder, rival].map((search) => [child, search.parents[child]] as const));
  const questions = fits.onSharedRows(families);
  await fits.load(questions);
  return fits.gainOf(questions) > LEAST_GAIN;
}

/**
 * Where effects are linear, fits say little about single arrows, and the climb can stall far from the best order. It
 * then starts again from the best linear graph.
 */
export async function findOrder(start: Pdag, skeleton: Skeleton, refinement: Refinement): Promise<OrderSearch> {
  const { knowledge, fits } = refinement;
  const fixed = knownArrows(skeleton, knowledge);
  const examined: Examined = new Map();
  const first = await searchOrder(
    new CausalOrder(start, skeleton.rankedNeighbours(), knowledge, fixed),
    examined,
    refinement,
  );
  const effects = first.straight.filter((_, child) => first.parents[child].length > 0);
  if (fits.exhausted || effects.filter(Boolean).length <= LINEAR_SHARE * effects.length) return first;

  const linear = await refinement.linearGraph({ neighbours: first.order.candidates, positions: first.order.position });
  const arrows = arrowsInto(linear).filter((arrow) => !knowledge.forbids(...arrow));
  const candidates = skeleton.rankedNeighbours();
  for (const [source, target] of arrows) addCandidate(candidates, source, target);
  const restart = new Pdag({ neighbours: candidates });
  for (const [source, target] of [...fixed, ...arrows])
    restart.direct({ source, target, basis: "refinement", confidence: 0.5 });
  const second = await searchOrder(new CausalOrder(restart, candidates, knowledge, fixed), examined, refinement);
  return (await beats(second, first, fits)) ? second : first;
}
