// Gives each knock-out a path to what it moves. The links within conditions can miss one: their rows may be too few,
// or the readings too noisy to show what losing a gene does.
import { pairKey, reachable } from "@causeflow/graph";
import { type Move, moveOf, moversOf, supportOf } from "./moves.js";
import type { Rounds } from "./rounds.js";
import { priorLinkOdds, type Verdict } from "./verdict.js";

/** New arrows can turn others round, and so cut a path that was there before. */
const PASSES = 3;

const strongestFirst = (moves: Move[]): Move[] => moves.sort((a, b) => b.score - a.score);

/** Judges a link by what each end's knock-out does to the other, beyond the paths through that end's `causes`. */
function verdictByMoves(rounds: Rounds, a: number, b: number, causes: (target: number) => number[]): Verdict {
  const { totals, experiment } = rounds.weighing;
  const prior = rounds.priors.get(pairKey(a, b)) ?? { source: a, target: b, logOdds: 0, found: false };
  const [forward, backward] = [
    [prior.source, prior.target],
    [prior.target, prior.source],
  ].map(([source, target]) => supportOf(moveOf(totals, source, target, causes(target)), experiment.rows));
  const verdict = rounds.verdictOn({ ...prior, confounded: false }, forward, backward);
  // The shift is both the link's dependence and its gain, and counts once.
  return verdict.dependence ? { ...verdict, linkOdds: verdict.gain + priorLinkOdds(totals.guides.length) } : verdict;
}

/** A search of pooled rows could not tell whose shifts it saw. Its link goes if neither end's knock-out moves the other. */
function retrySearch(rounds: Rounds, causes: (target: number) => number[]): Map<number, Verdict> {
  const kept = new Map<number, Verdict>();
  for (const [key, link] of rounds.verdicts) {
    const verdict = verdictByMoves(rounds, link.source, link.target, causes);
    const { source, target, gain, dependence } = verdict;
    const isTried = [source, target].every((end) => rounds.weighing.totals.guides[end].length > 0);
    if (!isTried || !dependence || gain > 0 || rounds.isFixed(key)) kept.set(key, verdict);
    else
      rounds.dropped.set(key, { given: causes(target).filter((cause) => cause !== source), pValue: dependence.pValue });
  }
  return kept;
}

export function completePaths(rounds: Rounds): void {
  const { experiment, totals, knowledge } = rounds.weighing;
  const movers = experiment.variables.map((_, target) => moversOf(totals, target, knowledge));
  const causes = (target: number): number[] => movers[target].direct.map(({ source }) => source);
  const verdicts = experiment.isThin ? retrySearch(rounds, causes) : new Map(rounds.verdicts);
  let children = rounds.graph.children.map((own) => new Set(experiment.isThin ? [] : own));
  /** Pairs whose arrow a move bears out. Where the other end's knock-out answers it, as in a loop, the stronger stays. */
  const settled = new Set<number>();
  const link = ({ source, target }: Move, through: typeof causes): void => {
    const key = pairKey(source, target);
    if (settled.has(key) || rounds.isFixed(key)) return;
    const verdict = verdictByMoves(rounds, source, target, through);
    if (verdict.source !== source) return;
    settled.add(key);
    const standing = children[source].has(target) ? verdicts.get(key) : undefined;
    if (standing && standing.gain >= verdict.gain) return;
    // What was seen of the link within conditions still holds.
    const { linkOdds, dependence } = standing && standing.linkOdds > verdict.linkOdds ? standing : verdict;
    verdicts.set(key, { ...verdict, linkOdds, dependence });
    rounds.dropped.delete(key);
    children[source].add(target);
    children[target].delete(source);
  };
  const isReached = ({ source, target }: Move): boolean => reachable(children, source).has(target);

  for (const move of strongestFirst(movers.flatMap(({ direct }) => direct))) {
    // The rounds may know a path that explains the shift, through variables that were never knocked out.
    const isExplained = !experiment.isThin && !rounds.found[move.target].includes(move.level) && isReached(move);
    if (!isExplained || children[move.source].has(move.target)) link(move, causes);
  }
  // The members of a loop each explain the other's shift, which leaves no way into it.
  const all = strongestFirst(movers.flatMap(({ all }) => all));
  for (let pass = 0; pass < PASSES; pass++) {
    for (const move of all) if (!isReached(move)) link(move, () => []);
    children = rounds.adopt([...verdicts.values()]).children.map((own) => new Set(own));
  }

  rounds.found = rounds.found.map((levels, target) => {
    const reaching = levels.length > 0 ? movers[target].all.filter(isReached) : [];
    return levels.filter((level) => !reaching.some(({ source }) => totals.guides[source].includes(level)));
  });
}
