import type { Dataset, Notice } from "@causeflow/core";
import type { Executor } from "@causeflow/stage";
import { concat, defer, from, map, tap } from "rxjs";
import { RELEASE } from "../build.js";
import { createDataDigester } from "./digest.js";
import { openCheckpoint } from "./store.js";

/** Answers from the checkpoint in `folder` what it has, and saves there each other result as `executor` gives it. */
export async function withCheckpoint(
  executor: Executor,
  folder: string,
  { dataset, options }: { dataset: Dataset; options: Record<string, unknown> },
  notify: (notice: Notice) => void,
): Promise<Executor> {
  const digestOf = createDataDigester();
  const store = await openCheckpoint(folder, { release: RELEASE, data: digestOf(dataset), options });
  const message = store.isStale
    ? "Resuming from a checkpoint of another release. Its answers may differ from this one's, so they are computed again."
    : `Resuming from a checkpoint of ${store.inherited} finished tasks.`;
  if (store.isStale || store.inherited > 0) notify({ code: "resumed", message, columns: [] });
  return {
    threads: executor.threads,
    run: (workload, tasks) =>
      defer(() => {
        const about = digestOf(workload.dataset);
        const jobs = tasks.map((task) => [about, task]);
        const lookups = jobs.map((job, index) => ({ index, result: store.load(job) }));
        const missing = lookups.filter(({ result }) => result === undefined).map(({ index }) => index);
        const computed = executor
          .run(
            workload,
            missing.map((index) => tasks[index]),
          )
          .pipe(
            map(({ index, result }) => ({ index: missing[index], result })),
            tap(({ index, result }) => store.save(jobs[index], result)),
          );
        return concat(from(lookups.filter(({ result }) => result !== undefined)), computed);
      }),
    close: () => executor.close().finally(() => store.close()),
  };
}
