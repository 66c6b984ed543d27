import { AsyncSubject, defer, finalize, merge, mergeMap, Observable, take } from "rxjs";
import { createPause } from "../pause.js";
import { claimJobs, shareBatch, withdrawBatch } from "./batch.js";
import type { Executor, Finished, Job, Workload } from "./executor.js";
import type { Pool } from "./pool.js";
import { createJobRunner } from "./runner.js";

export interface Staffing {
  /** Threads that compute. */
  workers: number;
  /** Whether the calling thread is one of them. It is if it is the only one. */
  callerComputes: boolean;
  /** How long the calling thread works alone before it starts the others. */
  soloMs: number;
}

/** Runs jobs in the calling thread, in a pool, or in both: the pool joins in as soon as it is up. */
export async function openLocalExecutor(
  workload: Workload,
  { workers, callerComputes, soloMs }: Staffing,
): Promise<Executor> {
  const closing = new AbortController();
  const runJob = createJobRunner(workload, createPause(closing.signal));
  const runHere = (jobs: Iterable<[number, Job]>): Observable<Finished> =>
    new Observable((subscriber) => {
      const work = async (): Promise<void> => {
        for (const [index, job] of jobs) {
          subscriber.next({ index, result: await runJob(job) });
          if (subscriber.closed) return;
        }
        subscriber.complete();
      };
      work().catch((error) => subscriber.error(error));
    });
  if (workers === 1) return { run: (jobs) => runHere(jobs.entries()), close: async () => closing.abort() };

  const { startPool } = await import("./pool.js");
  const started = new AsyncSubject<Pool>();
  let pool: Pool | undefined;
  const hire = (): void => {
    try {
      pool = startPool(workload, callerComputes ? workers - 1 : workers);
      started.next(pool);
      started.complete();
    } catch (error) {
      started.error(error);
    }
  };
  const hiring = setTimeout(hire, soloMs);
  return {
    run: (jobs) =>
      defer(() => {
        const batch = shareBatch(jobs);
        const pooled = started.pipe(mergeMap((threads) => threads.offer(batch)));
        return (callerComputes ? merge(pooled, runHere(claimJobs(batch))) : pooled).pipe(
          take(jobs.length),
          finalize(() => withdrawBatch(batch)),
        );
      }),
    async close() {
      clearTimeout(hiring);
      closing.abort();
      await pool?.close();
    },
  };
}
