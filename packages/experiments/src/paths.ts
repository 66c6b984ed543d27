// Gives each knock-out a path to what it moves. The links within conditions can miss one: their rows may be too few,
// or the readings too noisy to show what losing a gene does.
import { pairKey, reachable } from "@causeflow/graph";
import { directMoves, type Move, moveOf, supportOf } from "./moves.js";
import type { Rounds, Weighing } from "./rounds.js";
import { priorLinkOdds, type Verdict } from "./verdict.js";

export function completePaths(rounds: Rounds, { experiment, totals, knowledge }: Weighing): void {
  const { variables, rows, isThin } = experiment;
  const direct = variables.map((_, target) => directMoves(totals, target, knowledge.forbids));
  const causes = direct.map((moves) => moves.map(({ source }) => source));
  const verdicts = new Map(rounds.verdicts);

  const verdictBetween = (a: number, b: number): Verdict => {
    const prior = rounds.priors.get(pairKey(a, b)) ?? {
      source: a,
      target: b,
      logOdds: 0,
      confounded: false,
      found: false,
    };
    const { source, target } = prior;
    const forward = supportOf(moveOf(totals, source, target, causes[target]), rows);
    const backward = supportOf(moveOf(totals, target, source, causes[source]), rows);
    const verdict = rounds.verdictOn({ ...prior, confounded: false }, forward, backward);
    // The shift is both the link's dependence and its gain, and counts once.
    return {
      ...verdict,
      linkOdds: verdict.dependence ? verdict.gain + priorLinkOdds(variables.length) : verdict.linkOdds,
    };
  };

  // The search saw the shifts as ordinary rows, and could not tell whose they were.
  for (const [key, { source, target }] of isThin ? rounds.verdicts : []) {
    const verdict = verdictBetween(source, target);
    const isTried = [source, target].every((end) => totals.guides[end].length > 0);
    if (!isTried || verdict.gain > 0 || rounds.isFixed(key)) verdicts.set(key, verdict);
    else {
      verdicts.delete(key);
      rounds.dropped.set(key, {
        given: causes[verdict.target].filter((cause) => cause !== verdict.source),
        pValue: verdict.dependence?.pValue ?? 1,
      });
    }
  }

  const children = rounds.graph.children.map((own) => new Set(isThin ? [] : own));
  const isExplained = ({ source, target, level }: Move): boolean =>
    children[source].has(target) || (!rounds.found[target].includes(level) && reachable(children, source).has(target));
  for (const move of direct.flat().sort((a, b) => b.score - a.score)) {
    const [key, { source, target }] = [pairKey(move.source, move.target), move];
    if (isExplained(move) || rounds.isFixed(key)) continue;
    const verdict = verdictBetween(source, target);
    if (verdict.source !== source) continue;
    verdicts.set(key, verdict);
    rounds.dropped.delete(key);
    if (!isThin) children[source].add(target);
  }
  rounds.adopt([...verdicts.values()]);
  rounds.found = rounds.found.map((levels, target) => {
    const reaching = causes[target].filter((cause) => rounds.graph.parents[target].has(cause));
    return levels.filter((level) => !reaching.some((cause) => totals.guides[cause].includes(level)));
  });
}
