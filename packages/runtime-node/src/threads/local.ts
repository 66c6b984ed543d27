import { inCallingThread } from "@causeflow/pipeline";
import type { Executor, Staffing } from "@causeflow/stage";
import { AsyncSubject, defer, finalize, merge, mergeMap, take } from "rxjs";
import { claimJobs, shareBatch, withdrawBatch } from "./batch.js";
import type { Pool } from "./pool.js";

/** Runs jobs in the calling thread, in a pool, or in both: the pool joins in as soon as it is up. */
export async function openLocalExecutor({ workers, callerComputes, soloMs }: Staffing): Promise<Executor> {
  const here = inCallingThread();
  if (workers === 1) return here;

  const started = new AsyncSubject<Pool>();
  let hired: Promise<Pool> | undefined;
  const hire = async (): Promise<void> => {
    // The threads' code is large, and a run that ends alone never loads it.
    hired = import("./pool.js").then(({ Pool }) => new Pool(callerComputes ? workers - 1 : workers));
    await hired.then(
      (pool) => {
        started.next(pool);
        started.complete();
      },
      (error) => started.error(error),
    );
  };
  const hiring = callerComputes && soloMs > 0 ? setTimeout(hire, soloMs) : undefined;
  if (!hiring) await hire();
  return {
    threads: workers,
    run: (workload, jobs) =>
      defer(() => {
        // A lone job is done soonest where its caches are warmest, with no message either way.
        if (callerComputes && jobs.length === 1) return here.run(workload, jobs);
        const batch = shareBatch(jobs);
        const pooled = started.pipe(mergeMap((pool) => pool.offer(workload, batch)));
        return (callerComputes ? merge(pooled, here.work(workload, claimJobs(batch))) : pooled).pipe(
          take(jobs.length),
          finalize(() => withdrawBatch(batch)),
        );
      }),
    async close() {
      clearTimeout(hiring);
      await here.close();
      await (await hired?.catch(() => undefined))?.close();
    },
  };
}
