import { availableParallelism, totalmem } from "node:os";
import { type Executor, type ExecutorRequest, type Host, repeatableOptions } from "@causeflow/stage";
import { addressSpace, threadsWithin } from "./address-space.js";
import { readText } from "./files/index.js";
import { openLocalExecutor } from "./threads/local.js";

async function openExecutor({ settings, dataset, staffing, signal, notify }: ExecutorRequest): Promise<Executor> {
  const executor =
    settings.redis === undefined
      ? await openLocalExecutor(staffing)
      : await (await import("./cluster/executor.js")).openClusterExecutor(settings.redis, { signal, notify });
  if (settings.checkpoint === undefined) return executor;
  const { withCheckpoint } = await import("./checkpoint/executor.js");
  // More subsamples, or another threshold, make use of the same results.
  const options = repeatableOptions({ ...settings, resamples: undefined, minStability: undefined });
  return withCheckpoint(executor, settings.checkpoint, { dataset, options }, notify).catch(async (error) => {
    await executor.close();
    throw error;
  });
}

export const NODE_HOST: Host = {
  machine: () => ({
    cores: threadsWithin(availableParallelism()),
    bytes: Math.min(totalmem(), process.constrainedMemory() || Infinity, addressSpace()),
  }),
  readText,
  openExecutor,
};
