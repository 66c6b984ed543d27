import { createTaskRunner } from "../search/tasks.js";
import type { Job, Workload } from "./executor.js";

/** Runs jobs in this thread. `pause` is awaited before every task, and rejects to give up. */
export function createJobRunner(workload: Workload, pause?: () => Promise<void>): (job: Job) => Promise<unknown> {
  const runTask = createTaskRunner(workload.dataset, workload.settings);
  return async (job) => {
    await pause?.();
    if (job.kind !== "subsample") return runTask(job);
    // Loaded late, so that a thread with only tasks to run starts sooner.
    const { searchSubsample } = await import("../resampling/subsample.js");
    return searchSubsample(workload, job, pause);
  };
}
