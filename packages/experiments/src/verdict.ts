// What the experiments say of one link: either end may cause the other, or neither.
import { logistic, sum } from "@causeflow/core";
import type { Dependence } from "./family.js";

/** A link as the search left it, by position. */
export interface Prior {
  source: number;
  target: number;
  /** The log odds of this direction; 0 if it is open. */
  logOdds: number;
  confounded: boolean;
  /** False for a link that the search did not find. */
  found: boolean;
}

/** The evidence that one end causes the other. */
export interface Support {
  /** By level, in nats. */
  gains: ReadonlyMap<number, number>;
  /** In nats, from the levels that act on the cause itself: an arrow against a hidden cause of both ends. */
  direct: number;
  dependence?: Dependence;
}

export const SILENT: Support = { gains: new Map(), direct: 0 };

export interface Verdict {
  source: number;
  target: number;
  /** Of this direction against the other, from all the evidence. */
  logOdds: number;
  /** The experiments' part in that. */
  lead: number;
  /** In nats: how much of the target's shifts the source explains. */
  gain: number;
  /** The level that says most for this direction, and the one that says most against any. */
  witness?: number;
  objector?: number;
  /** The chance that neither end causes the other, and whether the experiments show as much. */
  neither: number;
  confounded: boolean;
  /** The log odds that the two are linked at all. */
  linkOdds: number;
  dependence?: Dependence;
  /** True where the rounds never came to rest on one answer. */
  unsteady?: boolean;
}

/** Levels share their slopes and their flaws, so their evidence levels off at this many nats. */
const MOST_NATS = 12;
/** The search's directions assume one regime, and count for no more than this against an experiment. */
const MOST_PRIOR_ODDS = 2.5;
/** Before any link is tested, this many are imagined, of which this many were hidden causes. */
const IMAGINED = { arrows: 10, hidden: 0.5 };
/** The odds of a hidden cause against an arrow, for a link that the search already put down to one. */
const MARKED_HIDDEN_ODDS = 3;
/** A pair is confounded once each direction has failed by this many nats. */
const REFUTED = 2;

const sumOf = (gains: ReadonlyMap<number, number>): number => sum([...gains.values()]);
const levelled = (nats: number): number => MOST_NATS * Math.tanh(nats / MOST_NATS);

/** Each variable has about two links. */
export const priorLinkOdds = (variables: number): number => -Math.log(Math.max(1, variables / 2));

function bestLevel(levels: Iterable<number>, merit: (level: number) => number): number | undefined {
  return [...levels].sort((a, b) => merit(b) - merit(a))[0];
}

/** The most that a p-value can say, in nats (Sellke, Bayarri and Berger, 2001). */
function evidenceOf(pValue: number): number {
  const bounded = Math.max(Number.MIN_VALUE, Math.min(1 / Math.E, pValue));
  return -1 - Math.log(bounded) - Math.log(-Math.log(bounded));
}

/** The odds that a link is a hidden cause's. Where many of those tested were, the untested are suspect too. */
export function hiddenOddsAmong(verdicts: readonly Verdict[]): number {
  const hidden = verdicts.filter(({ confounded, gain }) => confounded && gain < -REFUTED).length;
  const arrows = verdicts.filter(({ confounded, gain }) => !confounded && gain > REFUTED).length;
  return (hidden + IMAGINED.hidden) / (arrows + IMAGINED.arrows);
}

/** `forced` says whether the knowledge leaves only the prior's direction (1), only the other (-1), or both (0). */
export function judge(
  prior: Prior,
  forward: Support,
  backward: Support,
  forced: number,
  { variables, hiddenOdds }: { variables: number; hiddenOdds: number },
): Verdict {
  const lead = levelled(sumOf(forward.gains) - sumOf(backward.gains));
  const logOdds = lead + (lead < 0 ? Math.min(prior.logOdds, MOST_PRIOR_ODDS) : prior.logOdds);
  const sign = forced || (logOdds < 0 ? -1 : 1);
  const [winner, loser] = sign > 0 ? [forward, backward] : [backward, forward];
  // Where the source also reaches the target by another road, only its own levels can tell an arrow from a hidden cause.
  const [gain, rivalGain] = [winner, loser].map(({ gains, direct }) =>
    levelled(direct < -REFUTED ? Math.min(direct, sumOf(gains)) : sumOf(gains)),
  );
  const best = forced ? gain : Math.max(gain, rivalGain);
  const neither = logistic(Math.log(prior.confounded ? MARKED_HIDDEN_ODDS : hiddenOdds) - best);
  const levels = new Set([...winner.gains.keys(), ...loser.gains.keys()]);
  const gainIn = ({ gains }: Support, level: number): number => gains.get(level) ?? 0;
  return {
    source: sign > 0 ? prior.source : prior.target,
    target: sign > 0 ? prior.target : prior.source,
    logOdds: forced ? Number.POSITIVE_INFINITY : sign * logOdds,
    lead: sign * lead,
    gain,
    witness: bestLevel(levels, (level) => gainIn(winner, level) - gainIn(loser, level)),
    objector: bestLevel(levels, (level) => -gainIn(winner, level) - gainIn(loser, level)),
    neither,
    confounded: prior.confounded ? best < REFUTED + Math.log(MARKED_HIDDEN_ODDS) : best < -REFUTED,
    linkOdds: evidenceOf(winner.dependence?.pValue ?? 1) + Math.max(0, gain) + priorLinkOdds(variables),
    dependence: winner.dependence,
  };
}
