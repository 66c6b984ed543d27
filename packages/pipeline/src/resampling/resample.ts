import type { Notice } from "@causeflow/core";
import { EarlyStop } from "../control.js";
import type { Settings } from "../options.js";
import type { Outcome } from "../result/graph.js";
import type { Scheduler } from "../scheduler.js";
import { filterByStability, Tally } from "./stability.js";
import type { SubsampleEdges, SubsampleJob } from "./subsample.js";

/** Repeats the search on subsamples, and gives each edge its frequencies. If stopped, it uses those that finished. */
export async function resample(
  outcome: Outcome,
  { resamples = 0, minStability }: Settings,
  scheduler: Scheduler,
): Promise<Outcome> {
  const tally = new Tally();
  const annotated = (): Outcome["edges"] =>
    outcome.edges.map((edge) => (tally.subsamples > 0 ? tally.annotate(edge) : edge));
  scheduler.enter("resample");
  try {
    const jobs = Array.from({ length: resamples }, (_, index): SubsampleJob => ({ kind: "subsample", index }));
    await scheduler.run<SubsampleEdges>(jobs, (edges) => tally.add(edges));
  } catch (error) {
    if (!(error instanceof EarlyStop)) throw error;
    const unfiltered = minStability === undefined ? "" : ", and --min-stability was not applied";
    const stopped = error.toNotice(
      `The search had finished, but only ${tally.subsamples} of ${resamples} subsamples${unfiltered}.`,
    );
    return { ...outcome, stoppedIn: "resample", edges: annotated(), notices: [...outcome.notices, stopped] };
  }
  if (minStability === undefined) return { ...outcome, edges: annotated() };

  const { kept, dropped } = filterByStability(annotated(), minStability);
  const unstable = dropped.map(({ source, target, attributes }) => ({
    pair: [source, target] as [string, string],
    link: attributes.stability?.link ?? 0,
  }));
  const notice: Notice = {
    code: "unstable-links",
    message: `Dropped ${dropped.length} of ${outcome.edges.length} links, found in a share of the subsamples below ${minStability}.`,
    columns: [...new Set(unstable.flatMap(({ pair }) => pair))].sort(),
  };
  return {
    ...outcome,
    edges: kept,
    unstable,
    notices: dropped.length > 0 ? [...outcome.notices, notice] : outcome.notices,
  };
}
