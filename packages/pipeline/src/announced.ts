import { isDirected, pairName } from "@causeflow/graph";
import type { State } from "@causeflow/stage";
import type { SchedulerEvent } from "./scheduler.js";

/** The arrows that a run's events have told of, so that its last events can bring a follower to the final graph. */
export class Announced {
  private readonly arrows = new Map<string, { source: string; target: string }>();

  hear(event: SchedulerEvent): void {
    if (event.type === "edge-directed") this.arrows.set(pairName(event.source, event.target), event);
    if (event.type === "edge-removed") this.arrows.delete(pairName(...event.pair));
  }

  /** The events that turn those arrows into the state's. */
  *correctionsFor({ edges, separations }: State): Generator<SchedulerEvent> {
    const final = new Map(edges.filter(isDirected).map((edge) => [pairName(edge.source, edge.target), edge]));
    const parted = new Map(separations.map((separation) => [pairName(...separation.pair), separation]));
    for (const [pair, { source, target }] of this.arrows) {
      const { given = [], pValue = 0 } = parted.get(pair) ?? {};
      if (!final.has(pair)) yield { type: "edge-removed", pair: [source, target], given, pValue };
    }
    for (const [pair, { source, target, evidence }] of final) {
      const { basis = "tie-break", confidence } = evidence;
      if (this.arrows.get(pair)?.source !== source) yield { type: "edge-directed", source, target, basis, confidence };
    }
  }
}
