// The move of BOSS (Andrews, Ramsey, Sanchez-Romero, Camchong and Kummerfeld, 2023): one variable goes to another place
// in a causal order, and every variable has its best parents among those before it.
import { startArena, take } from "./arena";
import { startTrees, Tree } from "./grow-shrink";

/** In nats; anything less is rounding. */
const ROUNDING: f64 = 0.01;

/** A candidate, its place in the variable's tree, and the variable's in its tree; -1 where it may be no parent. */
@unmanaged
class Tie {
  other: i32;
  inOwn: i32;
  inOther: i32;
}

@unmanaged
class Order {
  size: i32;
  /** Each variable's f64 place in the order. */
  positions: usize;
  /** For each variable: its tree, and the address of its first tie. They end where the next one's begin. */
  trees: usize;
  ties: usize;
  /** A score for each place that a variable could move to. */
  totals: usize;

  treeOf(variable: i32): Tree {
    return load<Tree>(this.trees + 4 * variable);
  }

  positionOf(tie: usize): f64 {
    return load<f64>(this.positions + 8 * changetype<Tie>(tie).other);
  }
}

const TIE = <i32>offsetof<Tie>();

function placeIn(tree: Tree, parent: i32): i32 {
  let place = tree.count - 1;
  while (place >= 0 && tree.memberAt(place) !== parent) place--;
  return place;
}

/**
 * `lists` has, as i32, for each variable the number of its candidates and then each of them, its bits turned if it may be
 * no parent. Candidates are mutual. `positions` and `variances` have an f64 for each variable.
 */
export function createOrder(size: i32, lists: usize, positions: usize, variances: usize, rows: f64, cost: f64): Order {
  startArena();
  startTrees(size);
  const order = changetype<Order>(take(offsetof<Order>()));
  order.size = size;
  order.positions = positions;
  order.trees = take(4 * size);
  order.ties = take(4 * (size + 1));
  order.totals = take(8 * size);
  let list = lists;
  for (let child = 0; child < size; child++, list += 4 * (1 + load<i32>(list))) {
    const members = take(4 * (1 + load<i32>(list)));
    let count = 0;
    for (let k = 1; k <= load<i32>(list); k++)
      if (load<i32>(list + 4 * k) >= 0) store<i32>(members + 4 * count++, load<i32>(list + 4 * k));
    store<i32>(members + 4 * count, child);
    store<Tree>(order.trees + 4 * child, Tree.over(members, count, variances, rows, cost));
  }
  let next = take((<usize>TIE * (list - lists)) / 4);
  list = lists;
  for (let child = 0; child < size; child++, list += 4 * (1 + load<i32>(list))) {
    store<usize>(order.ties + 4 * child, next);
    for (let k = 1; k <= load<i32>(list); k++, next += TIE) {
      const tie = changetype<Tie>(next);
      tie.other = max(load<i32>(list + 4 * k), ~load<i32>(list + 4 * k));
      tie.inOwn = placeIn(order.treeOf(child), tie.other);
      tie.inOther = placeIn(order.treeOf(tie.other), child);
    }
  }
  store<usize>(order.ties + 4 * size, next);
  return order;
}

/** Brings the parents into line with the positions, and returns the graph's score. */
export function arrangeOrder(order: Order): f64 {
  let total: f64 = 0;
  for (let child = 0; child < order.size; child++) {
    order.treeOf(child).allowBelow(order.positions, load<f64>(order.positions + 8 * child));
    total += order.treeOf(child).score;
  }
  return total;
}

export function parentsInOrder(order: Order, child: i32, out: usize): i32 {
  return order.treeOf(child).writeParents(out);
}

/** They are nearly in order from the last sweep. */
function sortTies(order: Order, first: usize, end: usize): void {
  for (let next = first + TIE; next < end; next += TIE) {
    const position = order.positionOf(next);
    const ends = load<u64>(next);
    const inOther = changetype<Tie>(next).inOther;
    let tie = next;
    for (; tie > first && order.positionOf(tie - TIE) > position; tie -= TIE) {
      store<u64>(tie, load<u64>(tie - TIE));
      changetype<Tie>(tie).inOther = changetype<Tie>(tie - TIE).inOther;
    }
    store<u64>(tie, ends);
    changetype<Tie>(tie).inOther = inOther;
  }
}

/**
 * One of the places from 0 to `last`. A `draw` from 0 to 1 picks each as often as its score says. Without one, the first of
 * the equally good lets a climb drift across orders that give equivalent graphs.
 */
function choose(totals: usize, last: i32, draw: f64): i32 {
  let highest = -Infinity;
  for (let k = 0; k <= last; k++) highest = max(highest, load<f64>(totals + 8 * k));
  let slot = 0;
  if (draw < 0) {
    while (slot < last && load<f64>(totals + 8 * slot) <= highest - ROUNDING) slot++;
    return slot;
  }
  let left: f64 = 0;
  for (let k = 0; k <= last; k++) left += draw * Math.exp(load<f64>(totals + 8 * k) - highest);
  for (; slot < last; slot++) {
    left -= Math.exp(load<f64>(totals + 8 * slot) - highest);
    if (left <= 0) break;
  }
  return slot;
}

/** Moves a variable to the chosen gap between its candidates, `share` of the way across it, and returns the gain. */
export function moveInOrder(order: Order, variable: i32, draw: f64, share: f64): f64 {
  const own = order.treeOf(variable);
  const first = load<usize>(order.ties + 4 * variable);
  const count = <i32>((load<usize>(order.ties + 4 * variable, 4) - first) / TIE);
  sortTies(order, first, first + count * TIE);
  const home = load<f64>(order.positions + 8 * variable);
  own.allowBelow(order.positions, -Infinity);
  store<f64>(order.totals, own.score);
  let homeSlot = 0;
  let ofOthers: f64 = 0;
  for (let k = 0; k < count; k++) {
    const tie = changetype<Tie>(first + k * TIE);
    if (order.positionOf(first + k * TIE) < home) homeSlot++;
    if (tie.inOther >= 0) ofOthers -= order.treeOf(tie.other).worthOf(tie.inOther);
    if (tie.inOwn >= 0) own.toggle(tie.inOwn);
    store<f64>(order.totals + 8 * (k + 1), ofOthers + own.score);
  }
  const slot = choose(order.totals, count, draw);
  const earliest = count > 0 ? min(home, order.positionOf(first)) : home;
  const low = slot > 0 ? order.positionOf(first + (slot - 1) * TIE) : earliest - 1;
  const high = slot < count ? order.positionOf(first + slot * TIE) : low + 1;
  const position = low + (high - low) * share;
  store<f64>(order.positions + 8 * variable, position);
  own.allowBelow(order.positions, position);
  for (let k = min(slot, homeSlot); k < max(slot, homeSlot); k++) {
    const tie = changetype<Tie>(first + k * TIE);
    if (tie.inOther >= 0) order.treeOf(tie.other).toggle(tie.inOther);
  }
  return load<f64>(order.totals + 8 * slot) - load<f64>(order.totals + 8 * homeSlot);
}
