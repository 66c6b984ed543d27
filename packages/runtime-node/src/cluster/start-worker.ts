import type { WorkerOptions } from "@causeflow/stage";
import type { ClusterWorker } from "./worker.js";

/** Lends this machine's cores to the runs that use the same Redis server, until it is closed. */
export async function startWorker(options: WorkerOptions): Promise<ClusterWorker> {
  // BullMQ is slow to load, and a local run has no need of it.
  const { joinCluster } = await import("./worker.js");
  return joinCluster(options);
}
