// The entry of a pool thread. What it imports is paid for at every thread's start.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { createJobRunner } from "@causeflow/pipeline";
import type { Finished } from "@causeflow/stage";
import { claimJobs, isWithdrawn, type SharedBatch } from "./batch.js";
import { toFailure } from "./failure.js";
import type { Offer, Order, Report } from "./messages.js";

/** Quick jobs' results travel together, since each message costs both threads more than a small test does. */
const GATHER_MS = 10;

const port = parentPort as MessagePort;
const runners = new Map<string, ReturnType<typeof createJobRunner>>();
let inHand: SharedBatch;

async function giveUpIfWithdrawn(): Promise<void> {
  if (isWithdrawn(inHand)) throw new Error("The batch was withdrawn.");
}

async function work({ id, run, batch, workload }: Offer): Promise<void> {
  if (workload) runners.set(run, createJobRunner(workload, giveUpIfWithdrawn));
  const runJob = runners.get(run) as ReturnType<typeof createJobRunner>;
  inHand = batch;
  const finished: Finished[] = [];
  let sentAt = performance.now();
  const send = (): void => {
    port.postMessage({ id, finished: finished.splice(0) } satisfies Report);
    sentAt = performance.now();
  };
  for (const [index, job] of claimJobs(batch, workerData.fromEnd)) {
    finished.push({ index, result: await runJob(job) });
    if (performance.now() - sentAt >= GATHER_MS) send();
  }
  if (finished.length > 0) send();
}

async function obey(order: Order): Promise<void> {
  if ("forget" in order) runners.delete(order.forget);
  else
    await work(order).catch((error) => port.postMessage({ id: order.id, failure: toFailure(error) } satisfies Report));
}

// Orders are taken one at a time, so that a busy thread claims nothing that an idle one could.
let previous = Promise.resolve();
port.on("message", (order: Order) => {
  previous = previous.then(() => obey(order));
});
