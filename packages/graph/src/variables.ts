/** One number for an unordered pair of variables. */
export function pairKey(a: number, b: number): number {
  return a < b ? (b * (b - 1)) / 2 + a : (a * (a - 1)) / 2 + b;
}

/** Most lists are a few parents, which insertion sorts in less time than `sort` takes to start. */
const SHORT = 12;

export function ascending(variables: Iterable<number>): number[] {
  const sorted = [...variables];
  if (sorted.length > SHORT) return sorted.sort((a, b) => a - b);
  for (let at = 1; at < sorted.length; at++) {
    const variable = sorted[at];
    let place = at;
    for (; place > 0 && sorted[place - 1] > variable; place--) sorted[place] = sorted[place - 1];
    sorted[place] = variable;
  }
  return sorted;
}
