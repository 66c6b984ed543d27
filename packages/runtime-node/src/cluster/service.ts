// One worker's service of one run.

import { parseJob } from "@causeflow/pipeline";
import type { Job, Workload } from "@causeflow/stage";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import { lastValueFrom, ReplaySubject, take, takeUntil, toArray } from "rxjs";
import { shareBatch } from "../threads/batch.js";
import { toFailure } from "../threads/failure.js";
import type { Pool } from "../threads/pool.js";
import { type Answer, parcelSchema, queueOptions, type Reply } from "./protocol.js";
import { WorkloadReader } from "./workloads.js";

/** A dead worker's parcels go to another after about this long. Only threads compute, so locks are renewed on time. */
const LOCK_MS = 4000;
/** A parcel that is lost once more than this is itself what kills the workers. */
const MAX_LOSSES = 4;

export interface Post {
  redis: Redis;
  threads: number;
  /** The worker's one pool, which all runs share. */
  pool(): Pool;
  report(error: unknown): void;
}

/** Answers the parcels in a run's queue, until the function that it returns is called. */
export function serveRun(run: string, { redis, threads, pool, report }: Post): () => Promise<void> {
  const workloads = new WorkloadReader(redis, run);
  const left = new ReplaySubject<void>();
  let hasLeft = false;

  const compute = async (workload: Workload, jobs: Job[]): Promise<Answer> => {
    const start = performance.now();
    const offered = pool().offer(workload, shareBatch(jobs), run);
    const finished = await lastValueFrom(offered.pipe(take(jobs.length), takeUntil(left), toArray()));
    const results = finished.sort((a, b) => a.index - b.index).map(({ result }) => result);
    return { results, milliseconds: performance.now() - start };
  };
  const answer = async (data: unknown): Promise<Reply | undefined> => {
    const parcel = parcelSchema.parse(data);
    const jobs = parcel.jobs.map(parseJob);
    const workload = await workloads.read(parcel.workload);
    return hasLeft ? undefined : compute(workload, jobs);
  };
  const reply = async ({ data }: { data: unknown }): Promise<Reply | undefined> => {
    const outcome = await answer(data).catch((error) => ({ failure: toFailure(error) }));
    // Work cut short by leaving has no reply. Its lock lapses, and BullMQ hands the parcel to another worker.
    return hasLeft ? new Promise(() => {}) : outcome;
  };

  const worker = new Worker(run, reply, {
    ...queueOptions(redis),
    concurrency: threads,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 2,
    maxStalledCount: MAX_LOSSES,
  }).on("error", (error) => hasLeft || report(error));
  return () => {
    hasLeft = true;
    left.next();
    return worker.close(true);
  };
}
