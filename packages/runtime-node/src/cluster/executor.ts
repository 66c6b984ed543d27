import { randomUUID } from "node:crypto";
import { InputError, type Notice } from "@causeflow/core";
import type { Executor, Finished, Job } from "@causeflow/stage";
import { whenAborted } from "@causeflow/stage";
import {
  defer,
  EMPTY,
  exhaustMap,
  finalize,
  firstValueFrom,
  from,
  interval,
  mergeMap,
  type Observable,
  ReplaySubject,
  range,
  takeUntil,
  tap,
} from "rxjs";
import { createServer } from "./connection.js";
import { Courier, MAX_PARCELS } from "./courier.js";
import { type Answer, HEARTBEAT_MS } from "./protocol.js";
import { announceRun, removeRun, renewRun } from "./runs.js";
import { PARCELS_PER_THREAD, ParcelSizer } from "./sizer.js";
import { watchServer, watchWorkers } from "./watch.js";
import { WorkloadWriter } from "./workloads.js";

interface Surroundings {
  signal: AbortSignal;
  notify(notice: Notice): void;
}

/** Runs jobs on the machines that `causeflow worker` has joined to a Redis server. */
export async function openClusterExecutor(url: string, { signal, notify }: Surroundings): Promise<Executor> {
  const server = createServer(url);
  // A command to a server that has gone is never answered, so everything here waits only until this errs.
  const ended = new ReplaySubject<never>();
  const fail = (error: unknown): void => ended.error(error instanceof InputError ? error : server.explain(error));
  const attempt = <Result>(step: Promise<Result>): Promise<Result> => {
    step.catch(fail);
    return firstValueFrom(from(step).pipe(takeUntil(ended)));
  };
  const keepUp = (watch: Observable<unknown>): unknown => watch.pipe(takeUntil(ended)).subscribe({ error: fail });
  whenAborted(signal).subscribe(() => ended.error(signal.reason));
  let withdraw: (() => Promise<void>) | undefined;
  const close = (): Promise<void> => {
    ended.error(new Error("The run has left the cluster."));
    return server.disconnect(withdraw?.());
  };

  try {
    const redis = await attempt(server.connect());
    keepUp(watchServer(redis, server.address));
    let threads = 0;
    const staffed = new Promise<void>((resolve) => {
      keepUp(
        watchWorkers(redis, server.address).pipe(
          tap((workforce) => {
            if (threads === 0 && workforce.notice) notify(workforce.notice);
            threads = workforce.threads;
            resolve();
          }),
        ),
      );
    });
    await attempt(staffed);
    const id = randomUUID();
    const courier = new Courier(redis, id, fail);
    withdraw = () => courier.close().then(() => removeRun(redis, id));
    await attempt(announceRun(redis, id));
    keepUp(interval(HEARTBEAT_MS).pipe(exhaustMap(() => Promise.all([renewRun(redis, id), courier.checkParcels()]))));
    const workloads = new WorkloadWriter(redis, id);
    const sizer = new ParcelSizer();
    const run: Executor["run"] = (workload, jobs) =>
      defer(() => {
        if (jobs.length === 0) return EMPTY;
        const held = workloads.hold(workload);
        return from(attempt(held.id)).pipe(
          mergeMap((id) => inParcels(jobs, threads, sizer, (some) => courier.send({ workload: id, jobs: some }))),
          finalize(held.release),
          takeUntil(ended),
        );
      });
    return { threads, run, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function inParcels(
  jobs: readonly Job[],
  threads: number,
  sizer: ParcelSizer,
  send: (jobs: Job[]) => Observable<Answer>,
): Observable<Finished> {
  const [{ kind }] = jobs;
  // Subsamples queue far ahead, so that a worker that joins late finds some.
  const long = kind === "subsample";
  const size = long ? 1 : sizer.sizeFor(kind, jobs.length, threads);
  const sendFrom = (start: number): Observable<Finished> =>
    send(jobs.slice(start, start + size)).pipe(
      tap(({ results, milliseconds }) => sizer.record(kind, results.length, milliseconds)),
      mergeMap(({ results }) => results.map((result, at) => ({ index: start + at, result }))),
    );
  return range(0, Math.ceil(jobs.length / size)).pipe(
    mergeMap(
      (parcel) => sendFrom(parcel * size),
      long ? MAX_PARCELS : Math.min(MAX_PARCELS, PARCELS_PER_THREAD * threads),
    ),
  );
}
