// The other graphs that the undecided arrows and confounded pairs allow, as far as they bear on one effect.
// As in IDA (Maathuis, Kalisch and Bühlmann, 2009), only the neighbourhood of the effect is varied.
import { reachable } from "@causeflow/graph";
import type { Ends, Route } from "./route.js";
import { type Link, type Pair, Structure } from "./structure.js";

/** Each graph costs a few fits. The single changes nearest to the cause come first. */
const MAX_SINGLE_CHANGES = 24;

export interface Possibility {
  structure: Structure;
  /** The pair that it changes, if it changes only one. */
  pair?: Pair;
}

const mayTurn = (link: Link): boolean => link.mayTurn === true;
const turned = (link: Link): Link => ({
  ...link,
  source: { variable: link.target, lag: 0 },
  target: link.source.variable,
});
export const endsOf = ({ source, target }: Link): Pair => [source.variable, target];

/** The graph with each link in turn as it is wished, or the other way where that would close a cycle. */
function arranged(
  { count, links, confounded }: Structure,
  wishes: ReadonlyMap<Link, Link>,
  isOpen = mayTurn,
): Structure {
  const kept = links.filter((link) => !isOpen(link));
  const children = Array.from({ length: count }, (): number[] => []);
  for (const { source, target } of kept) if (source.lag === 0) children[source.variable].push(target);
  for (const wish of [...wishes.values(), ...links.filter((link) => isOpen(link) && !wishes.has(link))]) {
    const link = reachable(children, wish.target).has(wish.source.variable) ? turned(wish) : wish;
    children[link.source.variable].push(link.target);
    kept.push(link);
  }
  return new Structure(count, kept, confounded);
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

/** The pair as an arrow, which its hidden cause may hide or mimic. */
function asArrow(
  { count, links, confounded, presentParents }: Structure,
  pair: Pair,
  [from, target]: Pair,
): Structure[] {
  if (reachable(presentParents, from).has(target)) return [];
  const link = { source: { variable: from, lag: 0 }, target };
  return [
    new Structure(
      count,
      [...links, link],
      confounded.filter((other) => other !== pair),
    ),
  ];
}

export function possibilitiesOf(structure: Structure, { cause, outcome }: Ends, route: Route): Possibility[] {
  const { count, links, confounded } = structure;
  const near = [...new Set([cause, outcome, ...route.steps.map(({ question }) => question.child)])];
  const ranks = new Map(near.map((variable, rank) => [variable, rank]));
  const rankOf = (pair: Pair): number => Math.min(...pair.map((end) => ranks.get(end) ?? Infinity));
  const changes: { pair: Pair; make(): Structure[] }[] = [];
  for (const link of links) {
    const pair = endsOf(link);
    if (link.mayTurn) changes.push({ pair, make: () => [arranged(structure, new Map([[link, turned(link)]]))] });
    if (link.mayVanish && ranks.has(link.target)) {
      changes.push({
        pair,
        make: () => [
          new Structure(
            count,
            links.filter((other) => other !== link),
            confounded,
          ),
        ],
      });
    }
  }
  for (const pair of confounded) {
    changes.push({
      pair,
      make: () => [pair, [pair[1], pair[0]] as const].flatMap((arrow) => asArrow(structure, pair, arrow)),
    });
  }
  const singles = changes
    .filter(({ pair }) => rankOf(pair) < Infinity)
    .sort((a, b) => rankOf(a.pair) - rankOf(b.pair))
    .slice(0, MAX_SINGLE_CHANGES)
    .flatMap(({ pair, make }) => make().map((changed) => ({ structure: changed, pair })));
  if (!links.some(mayTurn)) return singles;
  const intoCause = links.filter((link) => link.mayTurn && link.source.variable === cause);
  const extremes = [
    awayFrom(structure, cause),
    awayFrom(structure, outcome),
    arranged(structure, new Map(intoCause.map((link) => [link, turned(link)]))),
  ];
  return [...singles, ...extremes.map((changed) => ({ structure: changed }))];
}
