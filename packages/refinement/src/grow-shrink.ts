import { choleskyInPlace } from "@causeflow/numerics";

/** Weak parents beyond these change few orders, and each one more multiplies the choices. */
const MOST_PARENTS = 10;
const RIDGE = 1e-6;

/** A linear Gaussian score that needs only covariances. */
export interface LinearScore {
  covariance(a: number, b: number): number;
  /** Whether the first may not be a parent of the second. */
  forbids?(parent: number, child: number): boolean;
  rows: number;
  /** In nats. */
  parentCost: number;
}

/** A node of the tree: parents, as places among the candidates, in the order that forward selection took them. */
interface Branch {
  places: number[];
  score: number;
  /** The gainful next parents, best first, and what each would leave unexplained. */
  offers?: number[];
  lefts: number[];
  /** The branches of those that were ever taken. */
  taken: Branch[];
  /** What backward elimination leaves. */
  pruned?: Branch;
}

const NEVER = MOST_PARENTS + 1;

/** One variable's best parents among those that are available, remembering every choice that it has weighed. */
export class GrowShrinkTree {
  /** The candidates, and then the child. */
  private readonly members: number[];
  private readonly columns: number[][] = [];
  private readonly variances: number[];
  private readonly available: boolean[];
  /** The way from the root to the present choice, and the depth on it at which each candidate was first on offer. */
  private readonly path: Branch[];
  private readonly offeredAt: number[];
  private chosen: Branch;

  constructor(
    child: number,
    readonly candidates: readonly number[],
    private readonly linear: LinearScore,
    /** Room for the rows of a Cholesky factor, which all trees share. */
    private readonly scratch: Float64Array,
  ) {
    this.members = [...candidates, child];
    this.variances = this.members.map((member) => linear.covariance(member, member) + RIDGE);
    this.available = candidates.map(() => false);
    this.offeredAt = candidates.map(() => NEVER);
    this.chosen = this.branch([], this.variances[candidates.length]);
    this.path = [this.chosen];
  }

  static scratchFor(candidates: readonly (readonly number[])[]): Float64Array {
    return new Float64Array(
      (MOST_PARENTS + 2) * (1 + candidates.reduce((most, own) => Math.max(most, own.length), MOST_PARENTS)),
    );
  }

  get score(): number {
    return this.chosen.score;
  }

  get parents(): number[] {
    return this.chosen.places.map((place) => this.candidates[place]);
  }

  /** Makes available the candidates whose `position` is below `limit`. */
  allowBelow(position: readonly number[], limit: number): void {
    for (let place = 0; place < this.available.length; place++)
      this.available[place] = position[this.candidates[place]] < limit;
    this.chooseFrom(0);
  }

  /** Makes one candidate available, or no longer so. One that was never on offer changes nothing. */
  toggle(place: number): void {
    this.available[place] = !this.available[place];
    if (this.offeredAt[place] !== NEVER) this.chooseFrom(this.offeredAt[place]);
  }

  /** What the score gains by having this candidate available. */
  worthOf(place: number): number {
    const { available } = this;
    if (this.offeredAt[place] === NEVER) return 0;
    available[place] = !available[place];
    let at = this.path[this.offeredAt[place]];
    for (let rank = this.firstAvailable(at); rank < at.lefts.length; rank = this.firstAvailable(at))
      at = this.taking(at, rank);
    available[place] = !available[place];
    return (available[place] ? -1 : 1) * (this.pruned(at).score - this.score);
  }

  private chooseFrom(first: number): void {
    const { offeredAt, path } = this;
    for (let place = 0; place < offeredAt.length; place++) if (offeredAt[place] >= first) offeredAt[place] = NEVER;
    for (let depth = first; ; depth++) {
      const at = path[depth];
      const rank = this.firstAvailable(at);
      const offers = at.offers as number[];
      for (let seen = Math.min(rank, offers.length - 1); seen >= 0; seen--)
        offeredAt[offers[seen]] = Math.min(offeredAt[offers[seen]], depth);
      if (rank === offers.length) {
        this.chosen = this.pruned(at);
        return;
      }
      path[depth + 1] = this.taking(at, rank);
    }
  }

  /** The rank of the best offer that is available, or the number of offers. */
  private firstAvailable(at: Branch): number {
    at.offers ??= this.grow(at);
    let rank = 0;
    while (rank < at.offers.length && !this.available[at.offers[rank]]) rank++;
    return rank;
  }

  private taking(at: Branch, rank: number): Branch {
    at.taken[rank] ??= this.branch([...at.places, (at.offers as number[])[rank]], at.lefts[rank]);
    return at.taken[rank];
  }

  private pruned(at: Branch): Branch {
    at.pruned ??= this.prune(at);
    return at.pruned;
  }

  private columnOf(place: number): number[] {
    if (this.columns[place]) return this.columns[place];
    const { members, linear } = this;
    const column = this.variances.slice();
    for (let at = 0; at < column.length; at++)
      if (at !== place) column[at] = linear.covariance(members[place], members[at]);
    this.columns[place] = column;
    return column;
  }

  /** One partial Cholesky factor scores every further parent at once. */
  private grow({ places, lefts }: Branch): number[] {
    if (places.length === MOST_PARENTS) return [];
    const { scratch, variances } = this;
    const size = this.members.length;
    const last = size - 1;
    for (let step = 0; step <= places.length; step++) {
      const pivot = places[step] ?? last;
      const row = step * size;
      const column = this.columnOf(pivot);
      for (let at = 0; at < size; at++) scratch[row + at] = column[at];
      for (let earlier = 0; earlier < row; earlier += size) {
        const weight = scratch[earlier + pivot];
        for (let at = 0; at < size; at++) scratch[row + at] -= weight * scratch[earlier + at];
      }
      if (step === places.length) break;
      const scale = 1 / Math.sqrt(Math.max(RIDGE, scratch[row + pivot]));
      for (let at = 0; at < size; at++) scratch[row + at] *= scale;
    }
    const withChild = places.length * size;
    const unexplained = scratch[withChild + last];
    const worthwhile = unexplained * Math.exp((-2 * this.linear.parentCost) / this.linear.rows);
    const offers: number[] = [];
    for (let place = 0; place < last; place++) {
      let own = variances[place];
      for (let row = 0; row < withChild; row += size) own -= scratch[row + place] * scratch[row + place];
      const left = unexplained - (scratch[withChild + place] * scratch[withChild + place]) / own;
      if (!(own > RIDGE && left < worthwhile && worthwhile > RIDGE) || places.includes(place)) continue;
      let rank = offers.length;
      for (; rank > 0 && lefts[rank - 1] > left; rank--) {
        offers[rank] = offers[rank - 1];
        lefts[rank] = lefts[rank - 1];
      }
      offers[rank] = place;
      lefts[rank] = left;
    }
    return offers;
  }

  private prune(from: Branch): Branch {
    let best = from;
    // Forward selection has just shown that the last parent is worth its cost.
    for (let left = 0; left < from.places.length - Number(from.offers !== undefined); left++) {
      const places = from.places.toSpliced(left, 1);
      const smaller = this.branch(places, this.unexplained(places));
      if (smaller.score > best.score) best = smaller;
    }
    return best === from ? from : this.prune(best);
  }

  private unexplained(places: readonly number[]): number {
    const { scratch } = this;
    const size = places.length + 1;
    for (let i = 0; i < size; i++) {
      const column = this.columnOf(places[i] ?? this.candidates.length);
      for (let j = 0; j <= i; j++) scratch[i * size + j] = column[places[j] ?? this.candidates.length];
    }
    choleskyInPlace(scratch, size);
    return scratch[size * size - 1] ** 2;
  }

  private branch(places: number[], unexplained: number): Branch {
    const { rows, parentCost } = this.linear;
    const score = (-rows / 2) * Math.log(Math.max(RIDGE, unexplained)) - parentCost * places.length;
    return { places, score, offers: undefined, lefts: [], taken: [], pruned: undefined };
  }
}
