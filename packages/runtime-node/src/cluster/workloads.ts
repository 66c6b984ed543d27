// A run's workloads on their way through Redis. Each column is a field of its own: Redis bounds the size of one value,
// and a column that the next workload keeps is then neither written nor read again.
import { packDataset, unpackDataset } from "@causeflow/core";
import { taskSettingsShape, type Workload } from "@causeflow/stage";
import type { Redis } from "ioredis";
import * as z from "zod";
import { copyToSharedMemory } from "../threads/shared-columns.js";
import { commit } from "./connection.js";
import { RUN_LEASE_SECONDS, runKey } from "./protocol.js";
import { dataLost } from "./runs.js";

const workloadField = (id: number): string => `workload:${id}`;
const storedSchema = z.strictObject({
  outline: z.string(),
  /** The fields that hold them. */
  columns: z.array(z.string()),
  settings: z.strictObject(taskSettingsShape),
});

interface Written {
  id: number;
  columns: Float64Array[];
  batches: number;
  ready: Promise<void>;
}

/** The run's side. Redis holds the latest workload, and any other for as long as a batch is about it. */
export class WorkloadWriter {
  private readonly written = new Map<Workload, Written>();
  private readonly fields = new Map<Float64Array, string>();
  private nextId = 0;

  constructor(
    private readonly redis: Redis,
    private readonly run: string,
  ) {}

  /** Keeps `workload` in Redis, under the id that is promised, until `release` is called. */
  hold(workload: Workload): { id: Promise<number>; release(): void } {
    const entry = this.written.get(workload) ?? this.write(workload);
    entry.batches++;
    return { id: entry.ready.then(() => entry.id), release: () => entry.batches-- };
  }

  private write(workload: Workload): Written {
    const { outline, columns } = packDataset(workload.dataset);
    const [id, key] = [this.nextId++, runKey(this.run)];
    const commands = this.redis.multi();
    for (const field of this.dropIdle(columns)) commands.hdel(key, field);
    for (const [at, column] of columns.entries()) {
      if (this.fields.has(column)) continue;
      const field = `column:${id}:${at}`;
      this.fields.set(column, field);
      commands.hset(key, field, Buffer.from(column.buffer, column.byteOffset, column.byteLength));
    }
    const stored = { outline, columns: columns.map((column) => this.fields.get(column)), settings: workload.settings };
    commands.hset(key, workloadField(id), JSON.stringify(stored)).expire(key, RUN_LEASE_SECONDS);
    const entry = { id, columns, batches: 0, ready: commit(commands) };
    this.written.set(workload, entry);
    return entry;
  }

  /** Forgets the workloads that no batch is about, and the columns that nothing else has. Gives their fields. */
  private dropIdle(wanted: readonly Float64Array[]): string[] {
    const idle = [...this.written].filter(([, { batches }]) => batches === 0);
    for (const [workload] of idle) this.written.delete(workload);
    const kept = new Set([...wanted, ...[...this.written.values()].flatMap(({ columns }) => columns)]);
    const unused = [...this.fields].filter(([column]) => !kept.has(column));
    for (const [column] of unused) this.fields.delete(column);
    return [...idle.map(([, { id }]) => workloadField(id)), ...unused.map(([, field]) => field)];
  }
}

/** A worker's side. It keeps the latest workload, in memory that its threads share. */
export class WorkloadReader {
  private columns = new Map<string, Float64Array>();
  private latest?: { id: number; workload: Promise<Workload> };

  constructor(
    private readonly redis: Redis,
    private readonly run: string,
  ) {}

  read(id: number): Promise<Workload> {
    if (this.latest?.id !== id) this.latest = { id, workload: this.fetch(id) };
    return this.latest.workload;
  }

  private async fetch(id: number): Promise<Workload> {
    const {
      outline,
      columns: fields,
      settings,
    } = storedSchema.parse(JSON.parse(`${await this.get(workloadField(id))}`));
    const known = new Map(this.columns);
    const missing = fields.filter((field) => !known.has(field));
    const fetched = missing.map(async (field) => new Float64Array(new Uint8Array(await this.get(field)).buffer));
    for (const [at, column] of copyToSharedMemory(await Promise.all(fetched)).entries()) known.set(missing[at], column);
    const columns = fields.map((field) => known.get(field) as Float64Array);
    this.columns = new Map(fields.map((field, at) => [field, columns[at]]));
    return { dataset: unpackDataset({ outline, columns }), settings };
  }

  private async get(field: string): Promise<Buffer> {
    const bytes = await this.redis.hgetBuffer(runKey(this.run), field);
    if (!bytes) throw dataLost();
    return bytes;
  }
}
