import type { Dataset } from "@causeflow/core";
import { Piscina } from "piscina";
import { defer, filter, type Observable, Subject } from "rxjs";
import type { SharedBatch } from "./batch.js";
import type { Finished, Workload } from "./executor.js";
import { fromFailure, toFailure } from "./failure.js";

export interface Offer {
  id: number;
  batch: SharedBatch;
}

export interface Report extends Finished {
  /** The offer that the job came from. */
  id: number;
}

export interface Pool {
  /** Emits the results of the jobs that the pool's threads claim. It never completes; it errs if any thread fails. */
  offer(batch: SharedBatch): Observable<Finished>;
  close(): Promise<void>;
}

export function startPool(workload: Workload, threads: number): Pool {
  let offers = 0;
  let turn = 0;
  const piscina = new Piscina({
    filename: new URL("./worker.js", import.meta.url).href,
    workerData: { ...workload, dataset: inSharedMemory(workload.dataset) },
    minThreads: threads,
    maxThreads: threads,
    // Every thread hears of every batch at once, busy or not, and claims jobs from it when it is free.
    loadBalancer: (_, workers) => workers[turn++ % workers.length],
    concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
    atomics: "disabled",
    recordTiming: false,
    // The caller's own flags, such as --input-type, need not be valid in a thread.
    execArgv: [],
  });
  const reports = new Subject<Report>();
  const crash = (error: unknown): void => reports.error(fromFailure(toFailure(error)));
  piscina.on("message", (report: Report) => reports.next(report)).on("error", crash);
  return {
    offer: (batch) =>
      defer(() => {
        const id = offers++;
        for (const thread of piscina.threads) {
          // Reports can arrive after piscina thinks the thread idle, so it holds the process open until `close`.
          thread.ref();
          piscina
            .run({ id, batch } satisfies Offer)
            .then((failure) => failure && reports.error(fromFailure(failure)), crash);
        }
        return reports.pipe(filter((report) => report.id === id));
      }),
    close() {
      reports.error(new Error("The pool is closed."));
      return piscina.destroy();
    },
  };
}

function inSharedMemory({ rows, variables }: Dataset): Dataset {
  const cells = new Float64Array(new SharedArrayBuffer(8 * rows * variables.length));
  return {
    rows,
    variables: variables.map((variable, at) => {
      cells.set(variable.values, at * rows);
      return { ...variable, values: cells.subarray(at * rows, (at + 1) * rows) };
    }),
  };
}
