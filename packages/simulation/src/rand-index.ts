import { InputError } from "@causeflow/core";

/** How many pairs of rows have equal keys. */
function countMatches(keys: readonly unknown[]): number {
  const seen = new Map<unknown, number>();
  let matches = 0;
  for (const key of keys) {
    const earlier = seen.get(key) ?? 0;
    matches += earlier;
    seen.set(key, earlier + 1);
  }
  return matches;
}

/** Hubert and Arabie's adjusted Rand index: 1 for the same partition under any names, near 0 for unrelated ones. */
export function adjustedRandIndex(guess: ArrayLike<number>, truth: ArrayLike<number>): number {
  if (guess.length !== truth.length) {
    throw new InputError(`The guess labels ${guess.length} rows, but the truth labels ${truth.length}.`);
  }
  const [inGuess, inTruth] = [guess, truth].map((labels) => countMatches(Array.from(labels)));
  const inBoth = countMatches(Array.from(guess, (label, row) => `${label},${truth[row]}`));
  if (inBoth === inGuess && inBoth === inTruth) return 1;
  const expected = (2 * inGuess * inTruth) / (guess.length * (guess.length - 1));
  return (inBoth - expected) / ((inGuess + inTruth) / 2 - expected);
}
