/** What may be true of two variables, first and second. `AndHidden` is an arrow beside a hidden cause of its ends. */
export const OUTCOMES = [
  "forward",
  "backward",
  "forwardAndHidden",
  "backwardAndHidden",
  "bothWays",
  "hidden",
  "none",
] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type Chances = Record<Outcome, number>;

/**
 * A network sees each pair twice, once each way round, so names and order cannot matter. For each outcome: which of its
 * outputs counts towards the logit, when it sees the pair as it is and when reversed.
 */
export const OUTPUTS_OF: readonly (readonly [asItIs: number | undefined, reversed: number | undefined])[] = [
  [0, undefined],
  [undefined, 0],
  [1, undefined],
  [undefined, 1],
  [2, 2],
  [3, 3],
  [4, 4],
];
export const OUTPUTS = 5;

/** What the caller's knowledge, or time, leaves open of a pair. */
export interface Allowed {
  forward: boolean;
  backward: boolean;
  unlinked: boolean;
}

/** In the order of `OUTCOMES`. */
export function possibleUnder({ forward, backward, unlinked }: Allowed): boolean[] {
  return [forward, backward, forward, backward, forward && backward, unlinked, unlinked];
}

export const forwardChance = (chances: Chances): number =>
  chances.forward + chances.forwardAndHidden + chances.bothWays;
export const backwardChance = (chances: Chances): number =>
  chances.backward + chances.backwardAndHidden + chances.bothWays;
export const linkChance = ({ hidden, none }: Chances): number => 1 - hidden - none;

export const NO_CHANCES = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Chances;
