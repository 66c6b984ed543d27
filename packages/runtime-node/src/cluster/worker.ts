import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { parseOptions } from "@causeflow/core";
import { type WorkerOptions, workerOptions } from "@causeflow/stage";
import { exhaustMap, interval, merge } from "rxjs";
import { RELEASE } from "../build.js";
import { Pool } from "../threads/pool.js";
import { createServer } from "./connection.js";
import { HEARTBEAT_MS, runKey } from "./protocol.js";
import { enrol, resign } from "./roster.js";
import { listRuns, removeRun } from "./runs.js";
import { serveRun } from "./service.js";

/** How often a worker looks for runs that have begun or ended. A run waits up to this long for its first answer. */
const LOOK_MS = 200;

export interface ClusterWorker {
  /** The Redis URL without its credentials. */
  readonly address: string;
  readonly threads: number;
  /** Leaves the cluster at once. Other workers take over what this one had begun. */
  close(): Promise<void>;
}

export async function joinCluster(options: WorkerOptions): Promise<ClusterWorker> {
  const {
    redis: url,
    workers: threads = availableParallelism(),
    log = () => {},
  } = parseOptions(workerOptions, options);
  const server = createServer(url);
  const redis = await server.connect();
  const member = { id: randomUUID(), version: RELEASE, threads };
  await enrol(redis, member).catch(async (error) => {
    await server.disconnect();
    throw server.explain(error);
  });

  const services = new Map<string, () => Promise<void>>();
  let pool: Pool | undefined;
  let leaving = false;
  let lastFault = "";
  const report = (error: unknown): void => {
    const { message } = server.explain(error);
    if (!leaving && message !== lastFault) log(message);
    lastFault = message;
  };
  const livePool = (): Pool => {
    if (pool?.isBroken) void pool.close();
    if (!pool || pool.isBroken) pool = new Pool(threads);
    return pool;
  };
  const join = (run: string): void => {
    // BullMQ complains of each parcel that an ending run deletes under it.
    const reportIfLive = (error: unknown): unknown =>
      redis.exists(runKey(run)).then((isLive) => isLive && report(error), report);
    services.set(run, serveRun(run, { redis, threads, pool: livePool, report: reportIfLive }));
    log(`Joined run ${run}.`);
  };
  const leave = async (run: string): Promise<void> => {
    const closed = services.get(run)?.();
    services.delete(run);
    pool?.forget(run);
    // WebAssembly memory never shrinks, so an idle worker holds no threads.
    await Promise.all([closed, services.size === 0 && pool?.close()]);
    log(`Left run ${run}.`);
  };
  const followRuns = async (): Promise<void> => {
    const { live, ended } = await listRuns(redis);
    for (const run of live) if (!services.has(run) && !leaving) join(run);
    const over = [...services.keys()].filter((run) => !live.includes(run));
    await Promise.all(over.map(leave));
    // A run that was killed leaves its queue behind, and this worker may have touched one after its run deleted it.
    for (const run of new Set([...ended, ...over])) await removeRun(redis, run);
  };
  const chores = merge(
    interval(HEARTBEAT_MS).pipe(exhaustMap(() => enrol(redis, member).catch(report))),
    interval(LOOK_MS).pipe(exhaustMap(() => followRuns().catch(report))),
  ).subscribe();

  return {
    address: server.address,
    threads,
    async close() {
      leaving = true;
      chores.unsubscribe();
      await server.disconnect(Promise.all([...[...services.keys()].map(leave), resign(redis, member)]));
    },
  };
}
