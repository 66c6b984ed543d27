import { createPause } from "@causeflow/core";
import { QUESTION_TASKS } from "@causeflow/questions";
import {
  type Executor,
  type Finished,
  forLatest,
  type Job,
  type TaskKind,
  Workbench,
  type Workload,
} from "@causeflow/stage";
import { lastValueFrom, Observable } from "rxjs";
import * as z from "zod";
import { Scheduler } from "./scheduler.js";
import { RANKING_STAGES, STAGES } from "./stages.js";

function kindOf(name: string): TaskKind {
  const ofStages = [...STAGES, ...RANKING_STAGES].flatMap(({ tasks = [] }) => tasks);
  const kind = [...ofStages, ...QUESTION_TASKS].find((known) => known.name === name);
  if (!kind) throw new Error(`No stage has a task "${name}".`);
  return kind;
}

/** A job that has come from another machine, checked. */
export function parseJob(json: unknown): Job {
  const job = z.strictObject({ kind: z.string(), input: z.looseObject({}) }).parse(json);
  kindOf(job.kind).input.parse(job.input);
  return job;
}

/** Runs jobs in this thread. `pause` is awaited before every task, and rejects to give up. */
export function createJobRunner(
  workload: Workload,
  pause = async (): Promise<void> => {},
): (job: Job) => Promise<unknown> {
  const bench = new Workbench(workload, pause, (start) =>
    lastValueFrom(
      new Scheduler(inCallingThread(pause), workload.settings, new AbortController().signal).run(STAGES, start),
    ),
  );
  const kinds = new Map<string, TaskKind>();
  return async ({ kind: name, input }) => {
    await pause();
    const kind = kinds.get(name) ?? kindOf(name);
    kinds.set(name, kind);
    return kind.run(input as never, bench);
  };
}

export interface CallingThread extends Executor {
  /** Runs the jobs that an iterator hands out, taking each only when the one before is done. */
  work(workload: Workload, jobs: Iterable<[index: number, job: Job]>): Observable<Finished>;
}

/** The executor that needs nothing of its host. */
export function inCallingThread(outerPause?: () => Promise<void>): CallingThread {
  const closing = new AbortController();
  const pause = outerPause ?? createPause(closing.signal);
  const runnerOf = forLatest((workload: Workload) => createJobRunner(workload, pause));
  const work: CallingThread["work"] = (workload, jobs) =>
    new Observable((subscriber) => {
      const runJob = runnerOf(workload);
      const all = async (): Promise<void> => {
        for (const [index, job] of jobs) {
          subscriber.next({ index, result: await runJob(job) });
          if (subscriber.closed) return;
        }
        subscriber.complete();
      };
      all().catch((error) => subscriber.error(error));
    });
  return {
    threads: 1,
    work,
    run: (workload, jobs) => work(workload, jobs.entries()),
    close: async () => closing.abort(),
  };
}
