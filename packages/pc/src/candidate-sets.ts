import { ascending, type SetRequest, type Tester } from "./tester.js";

function* subsets(pool: readonly number[], size: number, end = pool.length): Generator<number[]> {
  if (size === 0) yield [];
  else
    for (let last = size - 1; last < end; last++)
      for (const rest of subsets(pool, size - 1, last)) yield [...rest, pool[last]];
}

/** Every set once, small ones first and then those from the front of the pools. */
function* allSets({ pools, sizes: [smallest, largest] }: SetRequest): Generator<readonly number[]> {
  const seen = new Set<string>();
  for (let size = smallest; size <= Math.min(largest, Math.max(...pools.map((pool) => pool.length))); size++) {
    for (const pool of pools) {
      for (const set of subsets(pool, size)) {
        const members = ascending(set);
        if (seen.has(members.join())) continue;
        seen.add(members.join());
        yield members;
      }
    }
  }
}

/** For each request, the sets to try, in order. */
export async function candidateSets(
  tester: Tester,
  requests: readonly SetRequest[],
): Promise<IterableIterator<readonly number[]>[]> {
  if (!tester.shortlist) return requests.map(allSets);
  return (await tester.shortlist(requests)).map((sets) => sets.values());
}
