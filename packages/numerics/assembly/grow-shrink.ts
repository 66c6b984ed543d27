// One variable's best parents under a linear score, by forward selection and backward elimination. A tree remembers
// every choice that it has weighed, so that a change in the available candidates mostly retraces old steps.
import { take, takeZeros } from "./arena";
import { supplyCovariances } from "./host";

/** Weak parents beyond these change few orders, and each one more multiplies the choices. */
const MOST_PARENTS = 10;
const NEVER = MOST_PARENTS + 1;
const RIDGE: f64 = 1e-6;
/** The covariances of a branch's parents and the child, while it is pruned. */
const SWEPT = memory.data(8 * NEVER * NEVER, 16);

/** A node of the tree. Its parents are that at `place` among the candidates, and those of the branch `above`. */
@unmanaged
class Branch {
  score: f64;
  above: Branch | null;
  place: i32;
  depth: i32;
  /** The gainful next parents, best first; -1 of them until it has grown. */
  offers: usize;
  offered: i32;
  /** What backward elimination leaves: a bit for each depth whose parent stays, and their score. */
  kept: i32;
  keptScore: f64;
}

@unmanaged
class Offer {
  /** What it would leave unexplained. */
  left: f64;
  place: i32;
  taken: Branch | null;
}

// One partial Cholesky factor serves all trees: a row for each depth, and the branch whose last parent it now belongs to.
const OWNERS = memory.data(4 * NEVER, 4);
let factor: usize = 0;
let factorRowBytes: usize = 0;

/** Makes ready for trees with no more candidates than this. */
export function startTrees(most: i32): void {
  factorRowBytes = 16 * (most / 2 + 1);
  factor = take(factorRowBytes * MOST_PARENTS);
  memory.fill(OWNERS, 0, 4 * NEVER);
}

function rowOf(branch: Branch): usize {
  return factor + factorRowBytes * branch.depth;
}

function offerOf(branch: Branch, rank: i32): Offer {
  return changetype<Offer>(branch.offers + rank * offsetof<Offer>());
}

function at(vector: usize, index: i32): f64 {
  return load<f64>(vector + 8 * index);
}

/** Takes the i-th of `size` variables into the regression that SWEPT holds, or out of it again (Goodnight, 1979). */
function sweepOn(i: i32, size: i32): void {
  const own = SWEPT + 8 * size * i;
  const pivot = max(RIDGE, abs(at(own, i)));
  for (let k = 0; k < size; k++) store<f64>(own + 8 * k, k === i ? 1 / pivot : at(own, k) / pivot);
  for (let row = SWEPT; row < SWEPT + 8 * size * size; row += 8 * size) {
    if (row === own) continue;
    const weight = at(row, i);
    store<f64>(row + 8 * i, 0);
    for (let k = 0; k < size; k++) store<f64>(row + 8 * k, at(row, k) - weight * at(own, k));
  }
}

@unmanaged
export class Tree {
  rows: f64;
  parentCost: f64;
  /** The `count` candidates and then the child, as i32; each one's variance; and its covariances, once asked for. */
  members: usize;
  count: i32;
  variances: usize;
  columns: usize;
  /** A byte for each candidate: whether it is available, and the depth on the path at which it was first on offer. */
  available: usize;
  offeredAt: usize;
  /** The branches from the root to the present choice. */
  path: usize;
  chosen: Branch;
  /** Two rows of scratch. */
  spare: usize;

  static over(members: usize, count: i32, variances: usize, rows: f64, parentCost: f64): Tree {
    const tree = changetype<Tree>(take(offsetof<Tree>()));
    tree.rows = rows;
    tree.parentCost = parentCost;
    tree.members = members;
    tree.count = count;
    tree.variances = takeZeros(tree.rowBytes);
    for (let k = 0; k <= count; k++) store<f64>(tree.variances + 8 * k, at(variances, tree.memberAt(k)) + RIDGE);
    tree.columns = takeZeros(4 * (count + 1));
    tree.available = takeZeros(count);
    tree.offeredAt = take(count);
    tree.path = take(4 * NEVER);
    tree.spare = take(2 * tree.rowBytes);
    store<Branch>(tree.path, tree.branch(null, 0, at(tree.variances, count)));
    return tree;
  }

  get score(): f64 {
    return this.chosen.keptScore;
  }

  memberAt(place: i32): i32 {
    return load<i32>(this.members + 4 * place);
  }

  /** Writes the parents as i32, in the order that forward selection took them, and returns how many. */
  writeParents(out: usize): i32 {
    let next = popcnt(this.chosen.kept);
    for (let from = this.chosen; from.depth > 0; from = from.above as Branch) {
      if (this.chosen.kept & (1 << (from.depth - 1))) store<i32>(out + 4 * --next, this.memberAt(from.place));
    }
    return popcnt(this.chosen.kept);
  }

  /** Makes available the candidates whose f64 position is below `limit`. */
  allowBelow(positions: usize, limit: f64): void {
    for (let k = 0; k < this.count; k++) store<bool>(this.available + k, at(positions, this.memberAt(k)) < limit);
    this.chooseFrom(0);
  }

  /** Makes one candidate available, or no longer so. One that was never on offer changes nothing. */
  toggle(place: i32): void {
    this.flip(place);
    const depth = <i32>load<u8>(this.offeredAt + place);
    if (depth !== NEVER) this.chooseFrom(depth);
  }

  /** What the score gains by having this candidate available. */
  worthOf(place: i32): f64 {
    const depth = <i32>load<u8>(this.offeredAt + place);
    if (depth === NEVER) return 0;
    this.flip(place);
    let from = load<Branch>(this.path + 4 * depth);
    for (let rank = this.firstAvailable(from); rank < from.offered; rank = this.firstAvailable(from))
      from = this.taking(from, rank);
    this.flip(place);
    const change = this.pruned(from).keptScore - this.score;
    return load<bool>(this.available + place) ? -change : change;
  }

  private get rowBytes(): usize {
    return 16 * (this.count / 2 + 1);
  }

  private flip(place: i32): void {
    store<bool>(this.available + place, !load<bool>(this.available + place));
  }

  private chooseFrom(first: i32): void {
    for (let slot = this.offeredAt; slot < this.offeredAt + this.count; slot += 16) {
      const depths = v128.load(slot);
      v128.store(slot, v128.bitselect(i8x16.splat(<i8>NEVER), depths, i8x16.ge_u(depths, i8x16.splat(<i8>first))));
    }
    for (let depth = first; ; depth++) {
      const from = load<Branch>(this.path + 4 * depth);
      const rank = this.firstAvailable(from);
      for (let seen = min(rank, from.offered - 1); seen >= 0; seen--) {
        const slot = this.offeredAt + offerOf(from, seen).place;
        store<u8>(slot, min(<i32>load<u8>(slot), depth));
      }
      if (rank === from.offered) {
        this.chosen = this.pruned(from);
        return;
      }
      store<Branch>(this.path + 4 * (depth + 1), this.taking(from, rank));
    }
  }

  /** The rank of the best offer that is available, or the number of offers. */
  private firstAvailable(from: Branch): i32 {
    if (from.offered < 0) this.grow(from);
    let rank = 0;
    while (rank < from.offered && !load<bool>(this.available + offerOf(from, rank).place)) rank++;
    return rank;
  }

  private taking(from: Branch, rank: i32): Branch {
    const offer = offerOf(from, rank);
    if (!offer.taken) offer.taken = this.branch(from, offer.place, offer.left);
    return offer.taken as Branch;
  }

  private columnOf(place: i32): usize {
    const slot = this.columns + 4 * place;
    if (load<usize>(slot) === 0) {
      store<usize>(slot, takeZeros(this.rowBytes));
      supplyCovariances(load<usize>(slot), this.memberAt(place), this.members, this.count + 1);
      store<f64>(load<usize>(slot) + 8 * place, at(this.variances, place));
    }
    return load<usize>(slot);
  }

  /** out = the covariances of one member with all, given the parents of a branch whose rows the factor has. */
  private partialColumn(out: usize, place: i32, given: Branch): void {
    const bytes = this.rowBytes;
    const column = this.columnOf(place);
    for (let k: usize = 0; k < bytes; k += 16) v128.store(out + k, v128.load(column + k));
    for (let from = given; from.depth > 0; from = from.above as Branch) {
      const row = rowOf(from);
      const weight = v128.load64_splat(row + 8 * place);
      for (let k: usize = 0; k < bytes; k += 16)
        v128.store(out + k, f64x2.sub(v128.load(out + k), f64x2.mul(weight, v128.load(row + k))));
    }
  }

  /** Brings the rows of a branch's parents into the factor. */
  private factorise(from: Branch): void {
    if (from.depth === 0) return;
    this.factorise(from.above as Branch);
    if (load<usize>(OWNERS + 4 * from.depth) === changetype<usize>(from)) return;
    store<Branch>(OWNERS + 4 * from.depth, from);
    const row = rowOf(from);
    this.partialColumn(row, from.place, from.above as Branch);
    const scale = f64x2.splat(1 / sqrt(max(RIDGE, at(row, from.place))));
    for (let k: usize = 0; k < this.rowBytes; k += 16) v128.store(row + k, f64x2.mul(v128.load(row + k), scale));
  }

  /** One factor scores every further parent at once. */
  private grow(from: Branch): void {
    from.offered = 0;
    if (from.depth === MOST_PARENTS) return;
    const bytes = this.rowBytes;
    this.factorise(from);
    const lefts = this.spare;
    this.partialColumn(lefts, this.count, from);
    const unexplained = at(lefts, this.count);
    const worthwhile = unexplained * Math.exp((-2 * this.parentCost) / this.rows);
    if (!(worthwhile > RIDGE)) return;
    for (let k: usize = 0; k < bytes; k += 16) {
      let own = v128.load(this.variances + k);
      for (let given = from; given.depth > 0; given = given.above as Branch)
        own = f64x2.sub(own, f64x2.mul(v128.load(rowOf(given) + k), v128.load(rowOf(given) + k)));
      const explained = f64x2.div(f64x2.mul(v128.load(lefts + k), v128.load(lefts + k)), own);
      v128.store(
        lefts + k,
        f64x2.sub(f64x2.splat(unexplained), v128.and(explained, f64x2.gt(own, f64x2.splat(RIDGE)))),
      );
    }
    this.offerBelow(from, lefts, worthwhile);
  }

  private offerBelow(from: Branch, lefts: usize, limit: f64): void {
    const ranked = this.spare + this.rowBytes;
    for (let place = 0; place < this.count; place++) {
      if (!(at(lefts, place) < limit)) continue;
      let slot = ranked + 4 * from.offered++;
      for (; slot > ranked && at(lefts, load<i32>(slot - 4)) > at(lefts, place); slot -= 4)
        store<i32>(slot, load<i32>(slot - 4));
      store<i32>(slot, place);
    }
    from.offers = take(from.offered * offsetof<Offer>());
    for (let rank = 0; rank < from.offered; rank++) {
      const offer = offerOf(from, rank);
      offer.place = load<i32>(ranked + 4 * rank);
      offer.left = at(lefts, offer.place);
      offer.taken = null;
    }
  }

  private pruned(from: Branch): Branch {
    if (from.kept >= 0) return from;
    from.kept = (1 << from.depth) - 1;
    from.keptScore = from.score;
    // Forward selection has shown that a lone parent is worth its cost.
    if (from.depth > 1) this.prune(from);
    return from;
  }

  private prune(from: Branch): void {
    const child = from.depth;
    const size = child + 1;
    const places = this.spare;
    store<i32>(places + 4 * child, this.count);
    for (let own = from; own.depth > 0; own = own.above as Branch) store<i32>(places + 4 * (own.depth - 1), own.place);
    for (let i = 0; i < size; i++) {
      const column = this.columnOf(load<i32>(places + 4 * i));
      for (let j = 0; j < size; j++) store<f64>(SWEPT + 8 * (i * size + j), at(column, load<i32>(places + 4 * j)));
    }
    for (let i = 0; i < child; i++) sweepOn(i, size);
    while (from.kept > 0) {
      let weakest = 0;
      let least = Infinity;
      for (let i = 0; i < child; i++) {
        const loss = (at(SWEPT, i * size + child) * at(SWEPT, i * size + child)) / at(SWEPT, i * size + i);
        if (!(from.kept & (1 << i) && loss < least)) continue;
        weakest = i;
        least = loss;
      }
      const score = this.scoreOf(at(SWEPT, size * size - 1) + least, popcnt(from.kept) - 1);
      if (!(score > from.keptScore)) return;
      from.kept ^= 1 << weakest;
      from.keptScore = score;
      sweepOn(weakest, size);
    }
  }

  private scoreOf(unexplained: f64, parents: i32): f64 {
    return (-this.rows / 2) * Math.log(max(RIDGE, unexplained)) - this.parentCost * <f64>parents;
  }

  private branch(above: Branch | null, place: i32, unexplained: f64): Branch {
    const branch = changetype<Branch>(take(offsetof<Branch>()));
    branch.above = above;
    branch.place = place;
    branch.depth = above ? above.depth + 1 : 0;
    branch.score = this.scoreOf(unexplained, branch.depth);
    branch.offered = -1;
    branch.kept = -1;
    return branch;
  }
}
