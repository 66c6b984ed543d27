import { once } from "node:events";
import { counted } from "@causeflow/core";
import { startWorker } from "@causeflow/runtime-node";
import { workerOptionsShape } from "@causeflow/stage";
import type { Invocation } from "../catalogue/entry.js";
import { EXIT } from "../exit-codes.js";
import { pick } from "../flags.js";
import { interruption } from "../interrupt.js";

export async function run({ flags, log }: Invocation): Promise<number> {
  const worker = await startWorker({ ...pick(workerOptionsShape, flags), log });
  const interrupted = once(interruption(), "abort");
  log(`Taking tasks from ${worker.address} on ${counted(worker.threads, "thread")}. Ctrl-C stops.`);
  await interrupted;
  await worker.close();
  return EXIT.interrupted;
}
