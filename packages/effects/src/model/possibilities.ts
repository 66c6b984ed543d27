// The other graphs that the arrows' probabilities allow, as far as they bear on one effect.
// As in IDA (Maathuis, Kalisch and Bühlmann, 2009), only the neighbourhood of the effect is varied.

import { DECIDED_CONFIDENCE } from "@causeflow/core";
import { reachable } from "@causeflow/graph";
import type { Ends } from "./route.js";
import { routeOf } from "./route.js";
import type { Link, Pair } from "./structure.js";
import { endsOf, now, type Structure } from "./structure.js";

/** Each graph costs a few fits, so the likeliest changes come first. */
const MAX_SINGLE_CHANGES = 24;
/** Several rarer changes together would not move a 95% interval. */
const LEAST_CHANCE = 0.004;
/** The chance of either of two answers between which the data cannot choose. */
export const EVEN = 0.5;

export interface Possibility {
  structure: Structure;
  chance: number;
  /** The pair that it changes, if it changes only one. */
  pair?: Pair;
}

/** Whether an arrow with this chance of being wrong is undecided. */
export const isDoubtful = (chance = 0): boolean => 1 - chance < DECIDED_CONFIDENCE;

const mayTurn = (link: Link): boolean => isDoubtful(link.turns);
const turned = (link: Link): Link => ({ ...link, source: now(link.target), target: link.source.variable });

/** The graph with each link in turn as it is wished, or the other way where that would close a cycle. */
function arranged(structure: Structure, wishes: ReadonlyMap<Link, Link>, isOpen = mayTurn): Structure {
  const { count, links } = structure;
  const kept = links.filter((link) => !isOpen(link) && !wishes.has(link));
  const children = Array.from({ length: count }, (): number[] => []);
  for (const { source, target } of kept) if (source.lag === 0) children[source.variable].push(target);
  for (const wish of [...wishes.values(), ...links.filter((link) => isOpen(link) && !wishes.has(link))]) {
    const link = reachable(children, wish.target).has(wish.source.variable) ? turned(wish) : wish;
    children[link.source.variable].push(link.target);
    kept.push(link);
  }
  return structure.with(kept);
}

/** Every open link points away from `root`, wherever its influence can get to. */
function awayFrom(structure: Structure, root: number, isOpen = mayTurn): Structure {
  const open = Array.from({ length: structure.count }, (): Link[] => []);
  for (const link of structure.links) if (isOpen(link)) for (const end of endsOf(link)) open[end].push(link);
  const wishes = new Map<Link, Link>();
  const reached = new Set([root]);
  for (const variable of reached) {
    for (const link of open[variable])
      if (!wishes.has(link)) wishes.set(link, link.target === variable ? turned(link) : link);
    for (const other of [...structure.children[variable], ...open[variable].map(({ source }) => source.variable)])
      reached.add(other);
  }
  return arranged(structure, wishes, isOpen);
}

/** A DAG in which the undirected links carry the influence of `root` as far as they can. */
export function directedFrom(structure: Structure, root: number): Structure {
  const isUndirected = (link: Link): boolean => link.undirected === true;
  return structure.links.some(isUndirected) ? awayFrom(structure, root, isUndirected) : structure;
}

/** The chance of all the turns that make `other`, among the links whose ends `bears` on the effect. */
function chanceOfTurns(structure: Structure, other: Structure, bears: (pair: Pair) => boolean): number {
  return structure.links
    .filter(
      (link) =>
        mayTurn(link) && bears(endsOf(link)) && !other.presentParents[link.target].includes(link.source.variable),
    )
    .reduce((chance, { turns = 0 }) => chance * turns, 1);
}

function variablesOn(structure: Structure, ends: Ends): Set<number> {
  return new Set([ends.cause, ends.outcome, ...routeOf(structure, ends).steps.map(({ question }) => question.child)]);
}

export function possibilitiesOf(structure: Structure, ends: Ends): Possibility[] {
  const { links, hidden, presentParents } = structure;
  const near = variablesOn(structure, ends);
  const changes: (Omit<Possibility, "structure"> & { make(): Structure })[] = [];
  for (const link of links.filter((own) => endsOf(own).some((end) => near.has(end)))) {
    const pair = endsOf(link);
    changes.push({ pair, chance: link.turns ?? 0, make: () => arranged(structure, new Map([[link, turned(link)]])) });
    if (!pair.every((end) => near.has(end))) continue;
    const isEntangled = link.source.lag === 0 && structure.entangledWith(link.target).includes(pair[0]);
    const make = (): Structure => structure.with(links.filter((other) => other !== link));
    changes.push({ pair, chance: isEntangled ? EVEN : (link.vanishes ?? 0), make });
  }
  for (const own of hidden.filter(({ pair }) => pair.some((end) => near.has(end)))) {
    const { pair, arrow: chance } = own;
    for (const [from, target] of [pair, pair.toReversed()]) {
      if (presentParents[target].includes(from) || reachable(presentParents, from).has(target)) continue;
      const make = (): Structure =>
        structure.with(
          [...links, { source: now(from), target }],
          hidden.filter((other) => other !== own),
        );
      changes.push({ pair, chance, make });
    }
  }
  const singles = changes
    .filter(({ chance }) => chance > LEAST_CHANCE)
    .sort((a, b) => b.chance - a.chance)
    .slice(0, MAX_SINGLE_CHANGES)
    .map(({ make, ...change }) => ({ ...change, structure: make() }));
  if (!links.some(mayTurn)) return singles;
  const fromCause = links.filter((link) => mayTurn(link) && link.source.variable === ends.cause);
  const extremes = [
    awayFrom(structure, ends.cause),
    awayFrom(structure, ends.outcome),
    arranged(structure, new Map(fromCause.map((link) => [link, turned(link)]))),
  ].map((other) => {
    const theirs = variablesOn(other, ends);
    const bears = (pair: Pair): boolean => pair.every((end) => near.has(end) || theirs.has(end));
    return { structure: other, chance: chanceOfTurns(structure, other, bears) };
  });
  return [...singles, ...extremes.filter(({ chance }) => chance > LEAST_CHANCE && chance < 1)];
}
