import type { DiscoverOptions } from "@causeflow/stage";
import type { Outcome } from "@causeflow/verdict";
import type { Values } from "./draws.js";

const NEAR_LAGS = 2;

/** What is so among a table's columns. */
export class Truth {
  private readonly arrows = new Set<string>();
  private readonly sharing = new Set<string>();
  private readonly widely: Set<string>[] = [];
  /** True where causes act between the rows, so that no one of the first few lags is the right one. */
  anyLag = false;

  addArrow(source: string, target: string, lag = 0): void {
    this.arrows.add(`${source} ${target} ${lag}`).add(`${source} ${target}`);
  }

  /** A hidden cause of a few columns is one of each pair of them, even beside an arrow. */
  addHidden(columns: readonly string[]): void {
    for (const a of columns) for (const b of columns) this.sharing.add(`${a} ${b}`);
  }

  /** A factor, a grouping or a selection explains only the pairs that have no arrow. */
  addBroad(columns: readonly string[]): void {
    this.widely.push(new Set(columns));
  }

  has(source: string, target: string, lag: number): boolean {
    return this.arrows.has(this.anyLag && lag <= NEAR_LAGS ? `${source} ${target}` : `${source} ${target} ${lag}`);
  }

  outcomeOf(source: string, target: string, lag: number): Outcome {
    const [forward, backward] = [this.has(source, target, lag), lag === 0 && this.has(target, source, 0)];
    const isShared = lag === 0 && this.sharing.has(`${source} ${target}`);
    if (forward && backward) return "bothWays";
    if (forward) return isShared ? "forwardAndHidden" : "forward";
    if (backward) return isShared ? "backwardAndHidden" : "backward";
    return isShared || (lag === 0 && this.widely.some((all) => all.has(source) && all.has(target))) ? "hidden" : "none";
  }
}

export interface World {
  columns: Record<string, Values>;
  /** Dates, subjects and conditions. */
  labels?: Record<string, string[]>;
  options: DiscoverOptions;
  truth: Truth;
}

export const nameOfNode = (node: number): string => `v${node}`;

/** The truth among the `shown` nodes: paths through the others are arrows, and their forks are hidden causes. */
export function truthAmong(parents: readonly (readonly number[])[], shown: readonly number[]): Truth {
  const truth = new Truth();
  const isShown = new Set(shown);
  const below = new Map<number, string[]>();
  for (const child of shown) {
    const above = new Set(parents[child]);
    for (const node of above) {
      if (isShown.has(node)) {
        if (node !== child) truth.addArrow(nameOfNode(node), nameOfNode(child));
        continue;
      }
      below.set(node, [...(below.get(node) ?? []), nameOfNode(child)]);
      for (const further of parents[node]) above.add(further);
    }
  }
  for (const columns of below.values()) {
    if (columns.length > 4) truth.addBroad(columns);
    else truth.addHidden(columns);
  }
  return truth;
}

/** One column for each of the `shown` nodes, in their order. */
export function named(columns: readonly Values[], shown: readonly number[]): World["columns"] {
  return Object.fromEntries(shown.map((node, at) => [nameOfNode(node), columns[at]]));
}

/** The same, out of the values of all nodes. */
export function columnsAmong(values: readonly Values[], shown: readonly number[]): World["columns"] {
  const columns = shown.map((node) => values[node]);
  return named(columns, shown);
}
