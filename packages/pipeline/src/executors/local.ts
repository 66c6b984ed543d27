import { AsyncSubject, defer, finalize, merge, mergeMap, Observable, take } from "rxjs";
import { createPause } from "../pause.js";
import { claimJobs, shareBatch, withdrawBatch } from "./batch.js";
import type { Executor, Finished, Job, Workload } from "./executor.js";
import type { Pool } from "./pool.js";
import { createJobRunner } from "./runner.js";

export interface Staffing {
  /** Threads that compute, the calling one included. */
  workers: number;
  /** How long the calling thread works alone before it starts the others. */
  soloMs: number;
}

/** Runs jobs in the calling thread, joined by a pool of `workers - 1` more as soon as they are up. */
export async function openLocalExecutor(workload: Workload, { workers, soloMs }: Staffing): Promise<Executor> {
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
      pool = startPool(workload, workers - 1);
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
        return merge(started.pipe(mergeMap((threads) => threads.offer(batch))), runHere(claimJobs(batch))).pipe(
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
