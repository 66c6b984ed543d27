// From each pair's chances to one acyclic graph, with its loops beside it.
import { DECIDED_CONFIDENCE } from "@causeflow/core";
import { isConfounded, isUndirected, reachable } from "@causeflow/graph";
import type { Case } from "./cases.js";
import type { Chances } from "./outcomes.js";
import { backwardChance, forwardChance, linkChance } from "./outcomes.js";
import type { Way } from "./weigh.js";
import { chanceOfWay } from "./weigh.js";

/** However hard the table, a link that is less likely than this is not shown. */
const LEAST_SHOWN = 0.15;
/** Near misses are many, and one is not added for less than this. */
const LEAST_ADDED = 1 / 3;
/** A table is taken to have this many sure arrows more, so that one with nothing to find shows nothing. */
const IMAGINED_ARROWS = 1;
/** The search's direction stands until the other has this share of the two, so that rounding turns no coin toss. */
const TURNING_SHARE = 0.55;
/** An arrow that would close a cycle is feedback from this chance, and is otherwise turned round. */
const LIKELY_FEEDBACK = 0.7;
const LIKELY = 0.5;

export interface Arranged {
  arrows: Way[];
  feedback: Way[];
  /** The cases with a hidden cause, with an arrow or without, and those that are no link at all. */
  confounded: (Way & { chance: number })[];
  unlinked: Way[];
}

const reversed = (way: Way): Way => ({ ...way, isForward: !way.isForward });
const isAllowed = ({ asked, isForward }: Way): boolean => (isForward ? asked.allowed.forward : asked.allowed.backward);

export function likelierWay(asked: Case, chances: Chances): Way {
  // A loop speaks for both arrows alike.
  const [forward, backward] = [forwardChance(chances), backwardChance(chances)].map(
    (chance) => chance - chances.bothWays,
  );
  return { asked, chances, isForward: asked.allowed.forward && backward <= TURNING_SHARE * (forward + backward) };
}

export function endsOfWay({ asked: { record }, isForward }: Way): readonly [source: string, target: string] {
  return isForward ? record.ends : [record.ends[1], record.ends[0]];
}

/**
 * The chance from which a link is worth showing: half the best F1 that the table can expect (Lipton, Elkan and
 * Naryanaswamy, 2014). That is even odds on an easy table, and less where even the best arrows are guesses.
 */
export function worthShowing(all: readonly Chances[]): number {
  const real = all.reduce((sum, chances) => sum + linkChance(chances), IMAGINED_ARROWS);
  const likeliestFirst = all
    .map((chances) => Math.max(forwardChance(chances), backwardChance(chances)))
    .sort((a, b) => b - a);
  let [right, best] = [IMAGINED_ARROWS, (2 * IMAGINED_ARROWS) / (IMAGINED_ARROWS + real)];
  for (const [at, chance] of likeliestFirst.entries()) {
    right += chance;
    best = Math.max(best, (2 * right) / (IMAGINED_ARROWS + at + 1 + real));
  }
  return Math.max(LEAST_SHOWN, best / 2);
}

export interface Freedom {
  /** Whether links may be left out or have loops, and whether arrows may be turned round. */
  links: boolean;
  directions: boolean;
}

export function arrange(cases: readonly Case[], all: readonly Chances[], freedom: Freedom): Arranged {
  const arranged: Arranged = { arrows: [], feedback: [], confounded: [], unlinked: [] };
  const shown: Way[] = [];
  const least = worthShowing(all.filter((_, at) => cases[at].allowed.unlinked && !cases[at].isMemory));
  for (const [at, asked] of cases.entries()) {
    const chances = all[at];
    const isFree = freedom.directions || isConfounded(asked.edge);
    const way = isFree ? likelierWay(asked, chances) : { asked, chances, isForward: true };
    // A link that the search kept is shown even if its direction is open. One that it dropped must earn its arrow.
    const isWorthIt = asked.edge.missed
      ? chanceOfWay(way) >= Math.max(least, LEAST_ADDED)
      : linkChance(chances) >= least;
    const isShown = freedom.links ? isWorthIt : !isConfounded(asked.edge);
    const isHidden = freedom.links ? !asked.edge.missed && !asked.isLead && chances.hidden > chances.none : true;
    if (isShown) shown.push(way);
    else if (isHidden) arranged.confounded.push({ ...way, chance: chances.hidden });
    else arranged.unlinked.push(way);
  }

  const places = new Map([...new Set(cases.flatMap(({ record }) => record.ends))].map((name, at) => [name, at]));
  const children = [...places].map((): number[] => []);
  const add = (way: Way): boolean => {
    const [source, target] = endsOfWay(way).map((end) => places.get(end) ?? -1);
    if (!isAllowed(way) || reachable(children, target).has(source)) return false;
    children[source].push(target);
    arranged.arrows.push(way);
    return true;
  };
  // What cannot be left out or turned goes in first.
  const rank = (way: Way): number =>
    chanceOfWay(way) + Number(!isAllowed(reversed(way))) * (way.asked.allowed.unlinked ? 1 : 2);
  for (const way of shown.sort((a, b) => rank(b) - rank(a))) {
    const { chances } = way;
    if (isUndirected(way.asked.edge)) arranged.arrows.push(way);
    else if (!add(way)) {
      if (freedom.links && chanceOfWay(way) >= LIKELY_FEEDBACK) arranged.feedback.push(way);
      else if (!add(reversed(way))) arranged.unlinked.push(way);
    } else if (freedom.links) {
      if (chances.bothWays > least) arranged.feedback.push(reversed(way));
      const chance = chances.hidden + chances.forwardAndHidden + chances.backwardAndHidden;
      // A loop and a hidden cause can leave the same trace, so both are named until the loop is decided.
      const isHidden = chances.bothWays < DECIDED_CONFIDENCE && chance > LIKELY * (1 - chances.bothWays);
      if (isHidden && !way.asked.isLead) arranged.confounded.push({ ...way, chance });
    }
  }
  return arranged;
}
