import { InputError, type Notice } from "@causeflow/core";
import {
  exhaustMap,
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
import type { Executor, Finished, Job, Workload } from "../executors/executor.js";
import { whenAborted } from "../pause.js";
import { createServer } from "./connection.js";
import { Courier } from "./courier.js";
import { HEARTBEAT_MS, writeWorkload } from "./protocol.js";
import { watchServer, watchWorkers } from "./watch.js";

/** Parcels in flight for each thread: enough to even out their lengths, too few to keep another run waiting. */
const PARCELS_PER_THREAD = 4;
/** Spreads the cost of a trip through Redis, yet loses under a second's work with a worker. */
const MAX_PARCEL_JOBS = 32;

interface Surroundings {
  signal: AbortSignal;
  notify(notice: Notice): void;
}

/** Runs jobs on the machines that `causeflow worker` has joined to a Redis server. */
export async function openClusterExecutor(
  workload: Workload,
  url: string,
  { signal, notify }: Surroundings,
): Promise<Executor & { threads: number }> {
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
    const [redis, inbox] = await attempt(Promise.all([server.connect(), server.connect()]));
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
    const courier = new Courier(redis, fail);
    withdraw = () => courier.withdraw();
    await attempt(writeWorkload(redis, courier.run, workload));
    courier.receive(inbox).catch(fail);
    keepUp(interval(HEARTBEAT_MS).pipe(exhaustMap(() => courier.renew())));
    return { threads, run: (jobs) => inParcels(jobs, threads, courier).pipe(takeUntil(ended)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** How many of a batch's tasks travel together. */
export function parcelSize(tasks: number, threads: number): number {
  return Math.max(1, Math.min(Math.ceil(tasks / (PARCELS_PER_THREAD * threads)), MAX_PARCEL_JOBS));
}

function inParcels(jobs: readonly Job[], threads: number, courier: Courier): Observable<Finished> {
  const long = jobs[0]?.kind === "subsample";
  const inFlight = PARCELS_PER_THREAD * threads;
  const size = long ? 1 : parcelSize(jobs.length, threads);
  const send = (start: number): Observable<Finished> =>
    courier
      .send(jobs.slice(start, start + size), long)
      .pipe(mergeMap((results) => results.map((result, at) => ({ index: start + at, result }))));
  return range(0, Math.ceil(jobs.length / size)).pipe(
    mergeMap((parcel) => send(parcel * size), long ? Infinity : inFlight),
  );
}
