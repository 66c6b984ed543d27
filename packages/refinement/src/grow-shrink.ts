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
  /** The last parent taken. */
  parent: number;
  score: number;
  /** The gainful next parents, best first. */
  grown?: Branch[];
  /** What backward elimination leaves. */
  pruned?: Branch;
}

/** One variable's best parents among any that are available, remembering every choice that it has weighed. */
export class GrowShrinkTree {
  private readonly root: Branch;
  /** The candidates, and then the child. */
  private readonly members: number[];
  private readonly columns: number[][] = [];
  private readonly variances: number[];

  constructor(
    child: number,
    readonly candidates: readonly number[],
    private readonly linear: LinearScore,
    /** Room for the rows of a Cholesky factor, which all trees share. */
    private readonly scratch: Float64Array,
  ) {
    this.members = [...candidates, child];
    this.variances = this.members.map((member) => linear.covariance(member, member) + RIDGE);
    this.root = this.branch([], this.variances[candidates.length]);
  }

  static scratchFor(candidates: readonly (readonly number[])[]): Float64Array {
    return new Float64Array(
      (MOST_PARENTS + 2) * (1 + candidates.reduce((most, own) => Math.max(most, own.length), MOST_PARENTS)),
    );
  }

  /** The best family from the candidates whose `position` is below `limit`. */
  best(position: readonly number[], limit: number): Branch {
    let at = this.root;
    for (let index = 0; ; ) {
      at.grown ??= this.grow(at);
      if (index === at.grown.length) break;
      const next = at.grown[index++];
      if (position[next.parent] >= limit) continue;
      at = next;
      index = 0;
    }
    at.pruned ??= this.prune(at);
    return at.pruned;
  }

  parentsOf({ places }: Branch): number[] {
    return places.map((place) => this.candidates[place]);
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
  private grow({ places, score }: Branch): Branch[] {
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
    const grown: Branch[] = [];
    for (let place = 0; place < last; place++) {
      let own = variances[place];
      for (let row = 0; row < withChild; row += size) own -= scratch[row + place] * scratch[row + place];
      const left = unexplained - (scratch[withChild + place] * scratch[withChild + place]) / own;
      if (own > RIDGE && left < worthwhile && !places.includes(place))
        grown.push(this.branch([...places, place], left));
    }
    return grown.filter((branch) => branch.score > score).sort((a, b) => b.score - a.score);
  }

  private prune(from: Branch): Branch {
    let best = from;
    // Forward selection has just shown that the last parent is worth its cost.
    for (let left = 0; left < from.places.length - Number(from.grown !== undefined); left++) {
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
    return { places, parent: this.candidates[places[places.length - 1]], score, grown: undefined, pruned: undefined };
  }
}
