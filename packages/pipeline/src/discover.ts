//   table -> prepare -> skeleton -> CPDAG -> orient -> refine -> resample -> graph
//            study.ts   '------------- search/ -------------'   resampling/  result/
// Each stage hands batches of tasks to the scheduler, which has them run here, on threads or on a cluster.
import { type CausalDag, type CausalGraph, parseOptions } from "@causeflow/core";
import type { Data } from "@causeflow/table";
import { defer, type Observable } from "rxjs";
import { type Control, observeRun, resultOf } from "./control.js";
import type { DiscoveryEvent } from "./events.js";
import { type GivenGraph, type GraphInput, readGivenGraph } from "./given-graph.js";
import { type DiscoverOptions, discoverOptions, type OrientOptions, orientOptions, type Settings } from "./options.js";
import { resample } from "./resampling/resample.js";
import { toGraph } from "./result/graph.js";
import { dressAsGiven } from "./result/oriented.js";
import { Scheduler } from "./scheduler.js";
import { runSearch } from "./searching.js";
import { prepareStudy } from "./study.js";

async function run(data: Data, settings: Settings, control: Control, given?: GivenGraph): Promise<CausalGraph> {
  const study = await prepareStudy(data, settings, given);
  control.emit({ type: "read", rows: study.dataset.rows, variables: study.nodes.map((node) => node.name) });
  for (const notice of study.notices) control.emit({ type: "notice", notice });

  const scheduler = new Scheduler(control);
  try {
    const found = await runSearch(study, scheduler, control);
    const outcome = settings.resamples && !found.stoppedIn ? await resample(found, settings, scheduler) : found;
    const graph = toGraph(study, outcome);
    return given ? dressAsGiven(graph, given) : graph;
  } finally {
    await scheduler.close();
  }
}

/** Discovery as a stream of events, the last of which holds the graph. Unsubscribing stops the work. */
export function discover$(data: Data, options?: DiscoverOptions): Observable<DiscoveryEvent> {
  return defer(() => {
    const settings = parseOptions(discoverOptions, options);
    return observeRun(settings, (control) => run(data, settings, control));
  });
}

/** Finds the causal DAG of a table. Every edge says why it points the way it does, and how surely. */
export function discover(data: Data, options?: DiscoverOptions & { stopAfter?: undefined }): Promise<CausalDag>;
export function discover(data: Data, options?: DiscoverOptions): Promise<CausalGraph>;
export function discover(data: Data, options?: DiscoverOptions): Promise<CausalGraph> {
  return resultOf(discover$(data, options));
}

/** PC's own answer: a mixed graph, in which the edges that independence cannot direct stay undirected. */
export function discoverCpdag(data: Data, options?: DiscoverOptions): Promise<CausalGraph> {
  return discover(data, { ...options, stopAfter: "cpdag" });
}

/** `orient` as a stream of events. */
export function orient$(graph: GraphInput, data: Data, options?: OrientOptions): Observable<DiscoveryEvent> {
  return defer(() => {
    const settings = parseOptions(orientOptions, options);
    const given = readGivenGraph(graph, settings.skeleton);
    return observeRun(settings, (control) => run(data, settings, control, given));
  });
}

/** Directs a graph's undirected edges. The result is a new graph, with the same attributes and the same arrows. */
export async function orient(graph: GraphInput, data: Data, options?: OrientOptions): Promise<CausalDag> {
  return (await resultOf(orient$(graph, data, options))) as CausalDag;
}
