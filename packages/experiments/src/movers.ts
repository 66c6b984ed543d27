// What each end's knock-out does to the other, for every link and for the pairs that only such a shift suggests.

import type { Edge, Knowledge } from "@causeflow/graph";
import { DIRECTED, pairName, TIE_BREAK } from "@causeflow/graph";
import { within } from "@causeflow/regression";
import type { Measures, State } from "@causeflow/stage";
import { prefixed, rounded } from "@causeflow/stage";
import type { Experiment } from "./experiment.js";
import { type Move, moveOf, moversOf, movesOf, supportOf } from "./moves.js";
import { type Profile, sumBy } from "./profile.js";
import type { Totals } from "./totals.js";

/** Each variable may bring this many near misses. */
const MISSES_PER_TARGET = 4;
/** Brings the tails of skewed or heavy-tailed noise to a size near 1. */
const TAILS_SCALE = 30;

interface Screen {
  experiment: Experiment;
  totals: Totals;
  levels: readonly string[];
  knowledge: Knowledge;
}

function measuresOf(totals: Totals, source: number, target: number, direct: readonly Move[]): Measures {
  const [total, own] = [totals.of(source, target), totals.of(source, source)];
  if (!total) return {};
  const others = direct.map((move) => move.source);
  const strongest = Math.max(1, ...others.map((other) => Math.abs(totals.of(other, target)?.score ?? 0)));
  const { seconded, shifts } = totals.profiles[target] as Profile;
  return prefixed("knockOut", {
    tried: 1,
    bite: Math.asinh(Math.abs(own?.score ?? 0) / 4),
    shift: Math.asinh(Math.abs(total.score) / 2),
    size: Math.asinh(Math.abs(total.shift)),
    unseconded: within(1 - seconded[total.level] / shifts[total.level] || 0, 0, 1),
    passed: Math.asinh((3 * Math.abs(total.shift)) / (Math.abs(own?.shift ?? 0) + 1)),
    beyondPaths: Math.asinh((moveOf(totals, source, target, others)?.score ?? 0) / 2),
    besideOthers: Math.min(1, Math.abs(total.score) / strongest),
  });
}

/** The strongest moves of a target, of those that chance would seldom give among so many knock-outs. */
function clearMoves({ totals, knowledge }: Screen, target: number, tried: number): Move[] {
  return movesOf(totals, target, knowledge)
    .filter(({ score }) => score ** 2 > 2 * Math.log(1 + tried) - 1)
    .sort((a, b) => b.score - a.score)
    .slice(0, MISSES_PER_TARGET);
}

/** Notes those measures. If it `looksFurther`, it gives the near misses too, after the `edges`. */
export function measureMoves({ ledger }: State, screen: Screen, edges: readonly Edge[], looksFurther: boolean): Edge[] {
  const { experiment, totals, levels, knowledge } = screen;
  const names = experiment.variables.map(({ name }) => name);
  const tried = totals.guides.filter(({ length }) => length > 0).length;
  ledger.table.controlTails = Math.asinh(
    (TAILS_SCALE * sumBy(totals.profiles, (own) => own?.tails ?? 0)) / names.length,
  );
  const seen = new Set(edges.map(({ source, target }) => pairName(source, target)));
  const misses = (looksFurther ? names.flatMap((_, target) => clearMoves(screen, target, tried)) : [])
    .sort((a, b) => b.score - a.score)
    .flatMap((move): Edge[] => {
      const [source, target] = [names[move.source], names[move.target]];
      if (seen.size === seen.add(pairName(source, target)).size) return [];
      const { pValue = 1, strength = 0, rows = 0 } = supportOf(move, experiment.rows).dependence ?? {};
      const measured = { pValue: rounded(pValue), strength: rounded(strength), rows };
      const evidence = { ...TIE_BREAK, ...measured, basis: "intervention" as const, condition: levels[move.level] };
      return [{ source, target, marks: DIRECTED, evidence, missed: true }];
    });
  const positions = new Map(names.map((name, at) => [name, at]));
  const movers = names.map((_, target) => moversOf(totals, target, knowledge).direct);
  for (const { source, target } of [...edges, ...misses]) {
    const [a, b] = [positions.get(source), positions.get(target)];
    if (a === undefined || b === undefined) continue;
    const [forward, backward] = [measuresOf(totals, a, b, movers[b]), measuresOf(totals, b, a, movers[a])];
    ledger.notePair(source, target, { forward, backward });
  }
  return [...edges, ...misses];
}
