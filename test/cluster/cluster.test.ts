// Runs against a real redis-server and real worker processes: `npm run test:cluster`.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { inspect } from "node:util";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { lastValueFrom, tap } from "rxjs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { freePort, LocalCluster, type Started } from "../../bench/speed/local-cluster.js";
import { discover, discover$, InputError, simulate } from "../../dist/index.js";
import { version } from "../../package.json";

const PASSWORD = "s3cret/p@ss";
const PATIENT = { timeout: 60_000, interval: 10 };
const small = simulate({ variables: 8, rows: 300, seed: 1 }).columns;
const large = simulate({ variables: 30, rows: 600, seed: 2 }).columns;

let cluster: LocalCluster;
let server: Started;
let redis: Redis;
const bytes = (graph) => JSON.stringify(graph.export());
const locally = async (data, options) => bytes(await discover(data, { ...options, workers: 1 }));
const onCluster = async (data, options) => bytes(await discover(data, { ...options, redis: cluster.url }));
/** The keys that belong to some run: all of them hold its id. */
const runKeys = async () => (await redis.keys("*")).filter((key) => /[0-9a-f]{8}-[0-9a-f]{4}/.test(key));
const activeTickets = () => redis.llen(`causeflow:tasks-${version}:active`);
const failureOf = (run) =>
  run.then(
    () => expect.unreachable("the run should fail"),
    (error) => error,
  );

function expectRefusal(error, message) {
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(inspect(error, { depth: 9 })).not.toContain("s3cret");
}

beforeEach(async () => {
  cluster = new LocalCluster(await freePort(), PASSWORD);
  server = await cluster.startRedis();
  redis = new Redis(cluster.url).on("error", () => {});
});

afterEach(async () => {
  redis.disconnect();
  await cluster.stop();
});

test("two runs share a cluster, give the local bytes, and leave nothing of theirs", async () => {
  const workers = await Promise.all([cluster.startWorker(), cluster.startWorker()]);
  const options = { resamples: 3, forbid: [Object.keys(small).slice(0, 2)] };
  const results = await Promise.all([onCluster(large), onCluster(small, options)]);
  expect(results).toEqual([await locally(large), await locally(small, options)]);
  expect(await runKeys()).toEqual([]);
  for (const worker of workers) {
    await expect.poll(worker.output, PATIENT).toMatch(/Left run/);
    const joined = worker.output().match(/Joined run \S+/g);
    expect(joined).toEqual([...new Set(joined)]);
    expect(worker.output()).not.toContain("s3cret");
  }
});

test.each(["SIGKILL", "SIGTERM"])(
  "a worker that gets %s in the middle of a task costs only a retry",
  async (signal) => {
    const victim = await cluster.startWorker();
    const options = { resamples: 3 };
    let resampling = false;
    const events = discover$(large, { ...options, redis: cluster.url }).pipe(
      tap((event) => {
        resampling ||= event.stage === "resample";
      }),
    );
    const run = lastValueFrom(events);
    await expect.poll(async () => resampling && (await activeTickets()) > 0, PATIENT).toBe(true);
    victim.process.kill(signal);
    await Promise.all([once(victim.process, "exit"), cluster.startWorker()]);
    expect(bytes((await run).graph)).toBe(await locally(large, options));
    expect(await runKeys()).toEqual([]);
  },
);

test("a stopped run gives its graph so far, and frees Redis and the workers", async () => {
  const worker = await cluster.startWorker();
  const stopping = new AbortController();
  const run = discover(small, { redis: cluster.url, resamples: 500, stop: stopping.signal });
  await expect.poll(async () => (await runKeys()).length, PATIENT).toBeGreaterThan(100);
  stopping.abort();
  expect((await run).getAttribute("complete")).toBe(false);
  await expect.poll(worker.output, PATIENT).toMatch(/Left run/);
  await expect.poll(runKeys, PATIENT).toEqual([]);
});

test("all that an abandoned run leaves in Redis expires", async () => {
  const worker = await cluster.startWorker();
  const script = `import { discover, simulate } from "./dist/index.js";
    await discover(simulate({ variables: 8, rows: 300 }).columns, { resamples: 500, redis: process.argv[1] });`;
  const run = spawn(process.execPath, ["--input-type=module", "-e", script, cluster.url]);
  try {
    await expect.poll(async () => (await runKeys()).length, PATIENT).toBeGreaterThan(100);
    worker.process.kill("SIGKILL");
    const lasting = async () => {
      const keys = await redis.keys("*");
      const lives = await Promise.all(keys.map((key) => redis.ttl(key)));
      return keys.filter((_, at) => lives[at] === -1);
    };
    await expect.poll(lasting, PATIENT).toEqual([]);
  } finally {
    run.kill("SIGKILL");
  }
});

test("a task that is not one of ours is refused, and the worker carries on", async () => {
  await cluster.startWorker();
  const run = randomUUID();
  await redis.hset(`causeflow:run:${run}`, "parcel:0", JSON.stringify([{ kind: "script", code: "1 + 1" }]));
  const queue = new Queue(`tasks-${version}`, { connection: redis, prefix: "causeflow" });
  await queue.addBulk([
    { name: "parcel", data: "nonsense" },
    { name: "parcel", data: { run, parcel: 0 } },
  ]);
  await queue.close();
  const [, reply] = await redis.blpop(`causeflow:run:${run}:replies`, 30);
  expect(JSON.parse(reply).failure.message).toMatch(/kind/);
  expect(await onCluster(small)).toBe(await locally(small));
});

test("no workers", async () => {
  expectRefusal(await failureOf(onCluster(small)), /No workers .* Start `causeflow worker/);
  expect(await redis.keys("*")).toEqual([]);
});

test("workers of another version are named, and left out", async () => {
  await redis.zadd("causeflow:workers", "+inf", JSON.stringify({ id: "old", version: "0.0.1", threads: 4 }));
  expectRefusal(await failureOf(onCluster(small)), /version 0\.0\.1 .* Install the same version/);
  await cluster.startWorker();
  const codes = [];
  await lastValueFrom(discover$(small, { redis: cluster.url }).pipe(tap((event) => codes.push(event.notice?.code))));
  expect(codes).toContain("other-version");
});

test("a wrong password", async () => {
  const url = `redis://:s3cret-but-wrong@127.0.0.1:${cluster.port}`;
  expectRefusal(
    await failureOf(discover(small, { redis: url })),
    /Cannot use Redis at redis:\/\/127.0.0.1:\d+: .*WRONGPASS/,
  );
});

test("a Redis that is out of memory", async () => {
  await cluster.startWorker();
  const used = Number(/used_memory:(\d+)/.exec(await redis.info("memory"))[1]);
  await redis.config("SET", "maxmemory", used - 100_000);
  expectRefusal(await failureOf(onCluster(small)), /Cannot use Redis .*OOM/);
});

test.each([
  ["comes back empty", true, /no longer has this run's data/],
  ["never comes back", false, /has stopped answering/],
])("a Redis that dies and %s is an error, not a hang", async (_, restart, message) => {
  await cluster.startWorker();
  const failure = failureOf(onCluster(small, { resamples: 500 }));
  await expect.poll(async () => (await runKeys()).length, PATIENT).toBeGreaterThan(100);
  server.process.kill("SIGKILL");
  await once(server.process, "exit");
  if (restart) await cluster.startRedis();
  expectRefusal(await failure, message);
});
