import type { Variable } from "@causeflow/core";
import { deriveSeed } from "@causeflow/numerics/random";
import { compileKnowledge, type KnowledgeOptions, type TimedNode } from "@causeflow/pc";
import { subsetRows } from "@causeflow/table";
import type { Workload } from "../executors/executor.js";
import type { SearchSettings } from "../options.js";
import { toRequest } from "../request.js";
import { settle } from "../result/settle.js";
import { createSearch } from "../search/index.js";
import { createTaskRunner, type Task, type TaskResult } from "../search/tasks.js";
import { drawRows } from "./rows.js";

/** All that a worker needs, beside the data, to repeat the search. Plain JSON. */
export interface Resampling {
  search: SearchSettings;
  knowledge: KnowledgeOptions;
  nodes: readonly TimedNode[];
  /** The rows from oldest to newest, if they are dated. */
  timeOrder?: readonly number[];
}

/** A whole search is one job, so that subsamples run side by side with no serial part between them. */
export interface SubsampleJob {
  kind: "subsample";
  index: number;
}

export type SubsampleEdges = [source: string, target: string, undirected: boolean][];

/** A column with a few rare values can be constant in a subsample. */
function varies({ values }: Variable): boolean {
  const first = values.find((value) => !Number.isNaN(value));
  return values.some((value) => value !== first && !Number.isNaN(value));
}

export async function searchSubsample(
  { dataset: whole, settings, resampling }: Workload,
  { index }: SubsampleJob,
  pause?: () => Promise<void>,
): Promise<SubsampleEdges> {
  if (!resampling) throw new Error("This run has no subsamples.");
  const { search, knowledge, nodes, timeOrder } = resampling;
  const drawn = subsetRows(whole, drawRows(whole.rows, deriveSeed(settings.seed, "subsample", index), timeOrder));
  const dataset = { ...drawn, variables: drawn.variables.filter(varies) };
  const premises = { dataset, nodes, knowledge: compileKnowledge(knowledge, nodes) };
  const runTask = createTaskRunner(dataset, settings);
  const run = async <Kind extends Task>(tasks: readonly Kind[]): Promise<TaskResult<Kind>[]> => {
    const results: TaskResult<Kind>[] = [];
    for (const task of tasks) {
      await pause?.();
      results.push((await runTask(task)) as TaskResult<Kind>);
    }
    return results;
  };
  const findings = await createSearch(
    { ...toRequest(premises), ...search, settings },
    { run, emit: () => {} },
  ).finish();
  return settle(findings, premises).edges.map(({ source, target, undirected }) => [source, target, undirected]);
}
