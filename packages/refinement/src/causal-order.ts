import {
  type Arrow,
  arrowsInto,
  ascending,
  type Knowledge,
  type Pdag,
  possibleCauses,
  topologicalOrder,
} from "@causeflow/graph";
import { MAX_PARENTS } from "@causeflow/mechanisms";

/** A move shifts, and changes the parents of, no more variables than this. Around a hub, all moves together would cost its degree cubed. */
export const LARGEST_MOVE = 60;

/** New positions for some variables. */
export type Move = ReadonlyMap<number, number>;

/** A variable whose possible parents a move changes. */
export interface Change {
  child: number;
  before: readonly number[];
  after: readonly number[];
}

/** An order of the variables. Each may take as parents those of its candidates that come before it. */
export class CausalOrder {
  readonly position: number[] = [];
  private readonly mustPrecede: Set<number>[];

  /** `candidates` is symmetric, and lists each variable's strongest first. */
  constructor(
    start: Pdag,
    readonly candidates: number[][],
    private readonly knowledge: Knowledge,
    fixed: readonly Arrow[],
  ) {
    const order = topologicalOrder(candidates.length, arrowsInto(start.parents));
    // What can be no cause comes last, where it is in the way of no move.
    const causes = new Set(possibleCauses(knowledge, order.length));
    for (const [source] of fixed) causes.add(source);
    order.sort((a, b) => Number(causes.has(b)) - Number(causes.has(a)));
    for (const [position, variable] of order.entries()) this.position[variable] = position;
    this.mustPrecede = candidates.map(() => new Set());
    for (const [source, target] of fixed) this.mustPrecede[source].add(target);
  }

  possibleParents(child: number, move?: Move): number[] {
    const own = move?.get(child) ?? this.position[child];
    const earlier: number[] = [];
    for (const other of this.candidates[child]) {
      if (!((move?.get(other) ?? this.position[other]) < own) || this.knowledge.forbids(other, child)) continue;
      if (earlier.push(other) === MAX_PARENTS) break;
    }
    return ascending(earlier);
  }

  /** Whether the knowledge lets the link between two candidates be turned round. */
  mayTurn(a: number, b: number): boolean {
    if (this.position[a] > this.position[b]) return this.mayTurn(b, a);
    return !this.mustPrecede[a].has(b) && !this.knowledge.forbids(b, a);
  }

  /** What the move changes; nothing if that is too much, or if it would turn an arrow that the knowledge fixes. */
  changesOf(move: Move): Change[] {
    const touched = new Set<number>();
    for (const [variable, position] of move) {
      for (const other of this.candidates[variable]) {
        const wasBefore = this.position[variable] < this.position[other];
        if (wasBefore === position < (move.get(other) ?? this.position[other])) continue;
        if (!this.mayTurn(variable, other) || touched.add(variable).add(other).size > LARGEST_MOVE) return [];
      }
    }
    return ascending(touched).map((child) => ({
      child,
      before: this.possibleParents(child),
      after: this.possibleParents(child, move),
    }));
  }

  /** Puts these variables, keeping their order, just before (side -1) or just after (side 1) the anchor. */
  moveBeside(variables: Iterable<number>, anchor: number, side: -1 | 1): Move {
    const sorted = [...variables].sort((a, b) => side * (this.position[a] - this.position[b]));
    return new Map(
      sorted.map((variable, index) => [variable, this.position[anchor] + (side * (index + 1)) / (sorted.length + 1)]),
    );
  }

  apply(move: Move): void {
    for (const [variable, position] of move) this.position[variable] = position;
    const order = [...this.position.keys()].sort((a, b) => this.position[a] - this.position[b]);
    for (const [position, variable] of order.entries()) this.position[variable] = position;
  }
}
