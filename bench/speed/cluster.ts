// How far a run can spread: its serial share, the cost of a trip through Redis, and the speed-up that those project.
// `npm run bench:cluster`

import { createJobRunner, discoveryOn } from "@causeflow/pipeline";
import { NODE_HOST } from "@causeflow/runtime-node";
import { simulate } from "@causeflow/simulation";
import { type Executor, forLatest, type Job, type Workload } from "@causeflow/stage";
import { defer, lastValueFrom, mergeAll } from "rxjs";
import { openClusterExecutor } from "../../packages/runtime-node/src/cluster/executor.js";
import { ParcelSizer } from "../../packages/runtime-node/src/cluster/sizer.js";
import { printTable } from "../table.js";
import { freePort, LocalCluster } from "./local-cluster.js";

const SHAPES = [
  { variables: 100, edges: 150, rows: 2000 },
  { variables: 1000, edges: 1000, rows: 500 },
];
const CORES = [16, 128];
const RESAMPLES = 100;
const TRIPS = 500;
const EMPTY_TASK: Job = { kind: "tests", input: { given: [], pairs: [] } };

/** One run on one thread. All times here are in milliseconds. */
interface Profile {
  /** Preparation, and the planning between batches. */
  serial: number;
  /** `encoding` is the time to write a batch's tasks, and read its results, as JSON. */
  batches: { kind: string; tasks: number[]; encoding: number }[];
  subsample: number;
  /** The first that the run sent. */
  workload: Workload;
}

interface RedisCost {
  /** One parcel's way there and back, for which its thread is taken to be idle. */
  trip: number;
  /** The run's own CPU time for one parcel. */
  sending: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

async function timed<Result>(work: () => Result): Promise<[number, Awaited<Result>]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function profile(shape: (typeof SHAPES)[number]): Promise<Profile> {
  const { columns } = simulate(shape);
  const runnerOf = forLatest((workload: Workload) => createJobRunner(workload));
  const batches: Profile["batches"] = [];
  let first: Workload | undefined;
  let inBatches = 0;
  const run: Executor["run"] = (workload, jobs) =>
    defer(async () => {
      first ??= workload;
      const start = performance.now();
      const done: [number, unknown][] = [];
      for (const job of jobs) done.push(await timed(() => runnerOf(workload)(job)));
      const replies = JSON.stringify(done.map(([, result]) => result));
      const [encoding] = await timed(() => JSON.stringify(jobs) && JSON.parse(replies));
      batches.push({ kind: jobs[0].kind, tasks: done.map(([time]) => time), encoding });
      inBatches += performance.now() - start;
      return done.map(([, result], index) => ({ index, result }));
    }).pipe(mergeAll());
  const timing = discoveryOn({ ...NODE_HOST, openExecutor: async () => ({ threads: 1, run, close: async () => {} }) });
  const [whole] = await timed(() => timing.discover(columns, { resamples: 1 }));
  return {
    serial: whole - inBatches,
    batches: batches.filter(({ kind }) => kind !== "subsample"),
    subsample: sum(batches.flatMap(({ kind, tasks }) => (kind === "subsample" ? tasks : []))),
    workload: first as Workload,
  };
}

async function measureRedis(): Promise<RedisCost> {
  const cluster = new LocalCluster(await freePort(), "bench");
  try {
    await cluster.startRedis();
    await cluster.startWorker(["--import", "tsx", "packages/cli/src/cli.ts"]);
    const { workload } = await profile({ variables: 3, edges: 2, rows: 100 });
    const executor = await openClusterExecutor(cluster.url, {
      signal: new AbortController().signal,
      notify: () => {},
    });
    const oneByOne = async (): Promise<void> => {
      for (let trip = 0; trip < TRIPS; trip++) await lastValueFrom(executor.run(workload, [EMPTY_TASK]));
    };
    await oneByOne();
    const before = process.cpuUsage();
    const [trips] = await timed(oneByOne);
    const { user, system } = process.cpuUsage(before);
    await executor.close();
    return { trip: trips / TRIPS, sending: (user + system) / 1000 / TRIPS };
  } finally {
    await cluster.stop();
  }
}

/** Replays a batch: the run sends parcels one after another, and each goes to the core that is free first. */
function batchTime(
  { kind, tasks, encoding }: Profile["batches"][number],
  sizer: ParcelSizer,
  cores: number,
  { trip, sending }: RedisCost,
): number {
  const size = sizer.sizeFor(kind, tasks.length, cores);
  sizer.record(kind, tasks.length, sum(tasks));
  const free = new Array<number>(cores).fill(0);
  for (let start = 0; start < tasks.length; start += size) {
    const core = free.indexOf(Math.min(...free));
    free[core] = Math.max(free[core], (start / size) * sending) + trip + sum(tasks.slice(start, start + size));
  }
  return encoding + Math.max(...free);
}

function projectedRow(
  name: string,
  { serial, batches, subsample }: Profile,
  resamples: number,
  cost: RedisCost,
): (string | number)[] {
  const alone = serial + sum(batches.map(({ tasks }) => sum(tasks))) + resamples * subsample;
  const spread = (cores: number): number => {
    const sizer = new ParcelSizer();
    const searching = sum(batches.map((batch) => batchTime(batch, sizer, cores, cost)));
    return serial + searching + Math.ceil(resamples / cores) * subsample;
  };
  return [
    resamples > 0 ? `${name}, ${resamples} resamples` : name,
    alone / 1000,
    `${((100 * serial) / alone).toPrecision(2)}%`,
    ...CORES.map((cores) => alone / spread(cores)),
  ];
}

async function project(): Promise<void> {
  const cost = await measureRedis();
  printTable(
    "Redis on loopback, milliseconds",
    ["Round trip of a parcel of one empty task", "Of which the run's own CPU time"],
    [[cost.trip, cost.sending]],
    3,
  );
  const rows: (string | number)[][] = [];
  for (const shape of SHAPES) {
    const measured = await profile(shape);
    rows.push(
      ...[0, RESAMPLES].map((resamples) =>
        projectedRow(`${shape.variables} x ${shape.rows}`, measured, resamples, cost),
      ),
    );
  }
  printTable(
    "Projected speed-up",
    ["Variables x rows", "Seconds on one core", "Serial share", ...CORES.map((cores) => `${cores} cores`)],
    rows,
    1,
  );
}

await project();
