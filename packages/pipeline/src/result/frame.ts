import type { EdgeAttributes } from "@causeflow/core";
import { type Arrow, DIRECTED, type Edge, findCycle, isDirected } from "@causeflow/graph";
import type { Premises } from "@causeflow/stage";

/** Goes between a search's edges, which are by name, and its premises' arrows, which are by position. */
export class Frame {
  private readonly positions: Map<string, number>;
  private readonly analysed: Set<number | undefined>;

  constructor(readonly premises: Premises) {
    this.positions = new Map(premises.nodes.map((node, at) => [node.name, at]));
    this.analysed = new Set(premises.dataset.variables.map((variable) => this.positions.get(variable.name)));
  }

  readonly arrowOf = ({ source, target }: Edge): Arrow => [
    this.positions.get(source) ?? -1,
    this.positions.get(target) ?? -1,
  ];

  /** False if either end was set aside. */
  readonly isAnalysed = (arrow: Arrow): boolean => arrow.every((end) => this.analysed.has(end));

  edgeOf([source, target]: Arrow, evidence: EdgeAttributes): Edge {
    const { nodes } = this.premises;
    return { source: nodes[source].name, target: nodes[target].name, marks: DIRECTED, evidence };
  }

  hasCycle(edges: readonly Edge[]): boolean {
    return (
      findCycle(this.premises.nodes.length, edges.filter((edge) => isDirected(edge)).map(this.arrowOf)) !== undefined
    );
  }
}
