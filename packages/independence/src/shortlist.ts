import { cached } from "@causeflow/core";
import { highest } from "@causeflow/numerics";
import type { AdditiveProxy } from "./additive-proxy.js";

/** Sets of one size that are grown into the next. */
const BEAM = 3;
/** Of a pool, the members that are scored by themselves. */
const SINGLES = 3;
/** What chance leaves of a pair's products, and of its score with one member, a good half of the time. */
const NOTHING_LEFT = 18;
const PLAINLY_APART = 13;
/** Sets that go on to the full test. */
const SHORTLIST = 3;
/** A set that leaves this much more dependence than the best one is not worth a test... */
const WORTH_A_TEST = 40;
/** ...and if the best leaves this much, it is tested only in case the proxy's additive view is wrong. */
const HOPELESS = 100;
/** Between sizes, a further member must remove this much dependence: larger sets make weaker, dearer tests. */
const COST_PER_MEMBER = 2;

interface ScoredSet {
  members: number[];
  score: number;
}

function best(sets: Iterable<ScoredSet>, count: number): ScoredSet[] {
  return [...sets].sort((a, b) => a.score - b.score).slice(0, count);
}

/** The sets that were tried for one pair, each scored once. */
class Trials {
  readonly scored = new Map<string, ScoredSet>();

  constructor(
    private readonly proxy: AdditiveProxy,
    private readonly x: number,
    private readonly y: number,
  ) {}

  score(members: number[]): ScoredSet {
    return cached(this.scored, members.join(), () => ({
      members,
      score: this.proxy.dependence(this.x, this.y, members) + COST_PER_MEMBER * members.length,
    }));
  }

  /** The pool's likeliest members or, if one may do, the first that plainly parts the pair. */
  singlesOf(pool: readonly number[], oneMayDo: boolean): { members: number[]; isPlain: boolean } {
    const promises: number[] = [];
    for (const other of pool) {
      const left = pool.length > SINGLES ? this.proxy.leftBy(this.x, this.y, other) : Number.POSITIVE_INFINITY;
      if (oneMayDo && left < NOTHING_LEFT && this.score([other]).score < PLAINLY_APART)
        return { members: [other], isPlain: true };
      promises.push(-left);
    }
    return { members: highest(promises, SINGLES).map((at) => pool[at]), isPlain: false };
  }

  /** A beam search through the pool's subsets, from those `singles` on. */
  grow(pool: readonly number[], singles: readonly number[], largest: number): void {
    let beam: Pick<ScoredSet, "members">[] = [{ members: [] }];
    for (let size = 1; size <= Math.min(largest, pool.length); size++) {
      const grown = new Set<ScoredSet>();
      for (const { members } of beam) {
        for (const next of size === 1 ? singles : pool)
          if (!members.includes(next)) grown.add(this.score([...members, next].sort((a, b) => a - b)));
      }
      beam = best(grown, BEAM);
    }
  }
}

/**
 * The subsets of either pool, from `smallest` to `largest` in size, that are likeliest to separate x and y. Where only
 * `hopeful` ones are wanted, there may be none.
 */
export function shortlistSets(
  proxy: AdditiveProxy,
  [x, y]: readonly number[],
  pools: readonly (readonly number[])[],
  [smallest, largest]: readonly number[],
  hopeful = false,
): number[][] {
  const trials = new Trials(proxy, x, y);
  const singles: number[][] = [];
  for (const pool of pools) {
    // In a dense table most pairs are parted by the first few neighbours that are tried.
    const { members, isPlain } = trials.singlesOf(pool, smallest === 1 && largest === 1);
    if (isPlain) return [members];
    singles.push(members);
  }
  if (smallest === 0 && pools.length > 0) trials.score([]);
  for (const [at, pool] of pools.entries()) if (pool.length >= smallest) trials.grow(pool, singles[at], largest);
  const ranked = best(
    [...trials.scored.values()].filter(({ members }) => members.length >= smallest),
    SHORTLIST,
  );
  return ranked
    .filter((set, rank) => (rank === 0 && !hopeful) || set.score < Math.min(HOPELESS, ranked[0].score + WORTH_A_TEST))
    .map(({ members }) => members);
}
