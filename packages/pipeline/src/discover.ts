import {
  type CausalDag,
  type CausalGraph,
  type EdgeAttributes,
  type GraphAttributes,
  type NodeAttributes,
  parseOptions,
} from "@causeflow/core";
import type { GivenGraph, GraphInput, RankedEdge } from "@causeflow/graph";
import type { Data } from "@causeflow/read";
import type { DiscoveryEvent, Host, RankOptions } from "@causeflow/stage";
import {
  type DiscoverOptions,
  discoverOptions,
  type OrientOptions,
  observeRun,
  orientOptions,
  resultOf,
  type Settings,
} from "@causeflow/stage";
import type { DirectedGraph } from "graphology";
import type { AbstractGraph, Attributes, SerializedGraph } from "graphology-types";
import { defer, type Observable } from "rxjs";
import { graphToDirect } from "./given-graph.js";
import { rankOn } from "./rank.js";
import { toGraph } from "./result/graph.js";
import { dressAsGiven } from "./result/oriented.js";
import { runStages } from "./run.js";
import { STAGES } from "./stages.js";
import { prepareStudy } from "./study.js";

/** The names that a type spells out, without its index signature. */
type Named<Type> = keyof { [Name in keyof Type as string extends Name ? never : Name]: unknown };
/** A caller's attributes beside ours, which win where both use a name. */
type Beside<Theirs, Ours> = { [Name in keyof Theirs as Exclude<Name, Named<Ours>>]: Theirs[Name] } & Ours;

/** What `orient` makes of a graph with these attributes on its nodes, on its edges and on itself. */
export type Oriented<Node extends Attributes, Edge extends Attributes, Whole extends Attributes> = DirectedGraph<
  Node & NodeAttributes,
  Beside<Edge, EdgeAttributes>,
  Beside<Whole, GraphAttributes>
>;

export interface Discovery {
  /** Discovery as a stream of events, the last of which holds the graph. Unsubscribing stops the work. */
  discover$(data: Data, options?: DiscoverOptions): Observable<DiscoveryEvent>;
  /** Finds the causal DAG of a table. Every edge says why it points the way it does, and how surely. */
  discover(data: Data, options?: DiscoverOptions & { stopAfter?: undefined }): Promise<CausalDag>;
  discover(data: Data, options?: DiscoverOptions): Promise<CausalGraph>;
  /** PC's own answer: a mixed graph, in which the edges that independence cannot direct stay undirected. */
  discoverCpdag(data: Data, options?: DiscoverOptions): Promise<CausalGraph>;
  /** Ordered pairs, the likeliest to be cause and effect first. It goes on past the arrows that a graph would accept. */
  rankEdges(data: Data, options?: RankOptions): Promise<RankedEdge[]>;
  /** `orient` as a stream of events. */
  orient$(graph: GraphInput, data: Data, options?: OrientOptions): Observable<DiscoveryEvent>;
  /** Directs a graph's undirected edges. The result is a new graph, with the same attributes and the same arrows. */
  orient<Node extends Attributes, Edge extends Attributes, Whole extends Attributes>(
    graph: AbstractGraph<Node, Edge, Whole> | Partial<SerializedGraph<Node, Edge, Whole>>,
    data: Data,
    options?: OrientOptions,
  ): Promise<Oriented<Node, Edge, Whole>>;
}

/** The searches, run on this host. */
export function discoveryOn(host: Host): Discovery {
  const observe = (data: Data, settings: Settings, given?: GivenGraph): Observable<DiscoveryEvent> =>
    observeRun(settings, async (control) => {
      const study = await prepareStudy(data, settings, host, given);
      const graph = toGraph(await runStages(STAGES, study, host, control));
      return given ? dressAsGiven(graph, given) : graph;
    });
  const discover$: Discovery["discover$"] = (data, options) =>
    defer(() => observe(data, parseOptions(discoverOptions, options)));
  const orient$: Discovery["orient$"] = (graph, data, options) =>
    defer(() => {
      const settings = parseOptions(orientOptions, options);
      return observe(data, settings, graphToDirect(graph, settings.skeleton));
    });
  return {
    discover$,
    orient$,
    rankEdges: (data, options) => rankOn(host, data, options),
    discover: (data: Data, options?: DiscoverOptions) => resultOf(discover$(data, options)) as Promise<CausalDag>,
    discoverCpdag: (data, options) => resultOf(discover$(data, { ...options, stopAfter: "cpdag" })),
    orient: (graph, data, options) => resultOf(orient$(graph, data, options)) as Promise<never>,
  };
}
