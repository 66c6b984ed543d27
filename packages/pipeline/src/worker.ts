// The entry of a pool thread. What it imports is paid for at every thread's start.
import { parentPort } from "node:worker_threads";
import { workerData } from "piscina";
import { claimJobs } from "./executors/batch.js";
import { type Failure, toFailure } from "./executors/failure.js";
import type { Offer, Report } from "./executors/pool.js";
import { createJobRunner } from "./executors/runner.js";

const runJob = createJobRunner(workerData);
let lastOffer: Promise<Failure | undefined> = Promise.resolve(undefined);

async function work({ id, batch }: Offer): Promise<undefined> {
  for (const [index, job] of claimJobs(batch)) {
    parentPort?.postMessage({ id, index, result: await runJob(job) } satisfies Report);
  }
}

/** Offers are taken one at a time, so that a busy thread claims nothing that an idle one could. */
export default function takeOffer(offer: Offer): Promise<Failure | undefined> {
  lastOffer = lastOffer.then(() => work(offer)).catch(toFailure);
  return lastOffer;
}
