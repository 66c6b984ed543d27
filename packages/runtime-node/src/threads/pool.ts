import { Worker } from "node:worker_threads";
import type { Finished, Workload } from "@causeflow/stage";
import { Observable, type Subscriber } from "rxjs";
import { threadsWithin } from "../address-space.js";
import { type SharedBatch, withdrawBatch } from "./batch.js";
import { fromFailure, toFailure } from "./failure.js";
import type { Order, Report } from "./messages.js";
import { THREAD_SCRIPT } from "./script.js";
import { createSharer } from "./shared-columns.js";

/** An optional package, such as TensorFlow, is looked for beside the library and not in the working folder. */
const LAUNCHER = `const { script, home } = require("node:worker_threads").workerData;
  const start = require("node:vm").compileFunction(script, ["require"], { filename: "causeflow-thread.js" });
  start(require("node:module").createRequire(home));`;

/** Threads that each hear of every batch, busy or not, and claim jobs from it when they are free. */
export class Pool {
  private readonly threads: Worker[];
  private readonly offers = new Map<number, Subscriber<Finished>>();
  /** What the threads hold for each run. */
  private readonly workloads = new Map<string, Workload>();
  private readonly share = createSharer();
  private nextOffer = 0;
  private fault?: Error;

  constructor(threads: number) {
    // A caller's CommonJS bundle has a file name in place of a URL.
    const workerData = { script: THREAD_SCRIPT, home: import.meta.url ?? __filename };
    this.threads = Array.from({ length: threadsWithin(threads) }, (_, at) =>
      // The caller's own flags, such as --input-type, need not be valid in a thread.
      new Worker(LAUNCHER, { eval: true, workerData: { ...workerData, fromEnd: at % 2 === 0 }, execArgv: [] })
        .on("message", (report: Report) => this.hear(report))
        .on("error", (error) => this.fail(fromFailure(toFailure(error))))
        .on("exit", (code) => this.fail(fromFailure(toFailure(`its thread exited with code ${code}`)))),
    );
  }

  /** True once a thread has died, or the pool is closed. Every offer then errs. */
  get isBroken(): boolean {
    return this.fault !== undefined;
  }

  /** Emits the results of the jobs that the threads claim, and never completes. Unsubscribing withdraws the batch. */
  offer(workload: Workload, batch: SharedBatch, run = ""): Observable<Finished> {
    return new Observable((subscriber) => {
      if (this.fault) throw this.fault;
      const id = this.nextOffer++;
      const isHeld = this.workloads.get(run) === workload;
      this.tell({
        id,
        run,
        batch,
        ...(!isHeld && { workload: { ...workload, dataset: this.share(workload.dataset) } }),
      });
      this.workloads.set(run, workload);
      this.offers.set(id, subscriber);
      return () => {
        this.offers.delete(id);
        withdrawBatch(batch);
      };
    });
  }

  /** Frees a run's data and caches in every thread. */
  forget(run: string): void {
    if (this.workloads.delete(run)) this.tell({ forget: run });
  }

  async close(): Promise<void> {
    this.fail(new Error("The pool is closed."));
    await Promise.all(this.threads.map((thread) => thread.terminate()));
  }

  private tell(order: Order): void {
    for (const thread of this.threads) thread.postMessage(order);
  }

  private hear(report: Report): void {
    const subscriber = this.offers.get(report.id);
    if ("failure" in report) subscriber?.error(fromFailure(report.failure));
    else for (const finished of report.finished) subscriber?.next(finished);
  }

  private fail(error: Error): void {
    this.fault ??= error;
    for (const subscriber of this.offers.values()) subscriber.error(this.fault);
  }
}
